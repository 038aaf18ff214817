package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/platform/table"
)

func newSayCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "say ID TEXT",
		Short: "Send a message to a rival",
		Long: `Say has the running daemon send TEXT to the restaurant numbered ID, through the
guard. That rival's flagged messages then show as answered. 'cucina rivals' lists
the numbers. The game takes no messages between turns.`,
		Example: `  cucina say 7 "No deal, thank you."`,
		Args:    cobra.MinimumNArgs(2),
	}
	addDaemonFlags(cmd)
	asJSON := addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		rival, err := strconv.Atoi(strings.TrimSpace(args[0]))
		if err != nil {
			return usageErrorf("ID must be a restaurant's number, as `cucina rivals` lists them")
		}
		daemon, err := findDaemon(cmd)
		if err != nil {
			return err
		}
		var said control.Said
		message := control.Message{Rival: rival, Text: strings.Join(args[1:], " ")}
		if err := daemon.Post(cmd.Context(), "/api/say?via=terminal", message, &said); err != nil {
			return err
		}
		if *asJSON {
			return printJSON(cmd, said)
		}
		_, err = fmt.Fprintln(cmd.OutOrStdout(), table.Line(fmt.Sprintf("Sent to %s (%d): %s", said.RivalName, said.Rival, said.Text)))
		return err
	}
	return cmd
}
