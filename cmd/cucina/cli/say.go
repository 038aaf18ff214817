package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/operator/control"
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
	return withDaemon(cmd, func(daemon *control.Client, args []string) error {
		rival, err := parseCount(args[0])
		if err != nil {
			return usageErrorf("ID must be a restaurant's number, as `cucina rivals` lists them")
		}
		var said control.Said
		message := control.Message{Rival: rival, Text: strings.Join(args[1:], " ")}
		if err := daemon.Post(cmd.Context(), "/api/say?via=terminal", message, &said); err != nil {
			return err
		}
		return show(cmd, said, lines("", fmt.Sprintf("Sent to %s (%d): %s", said.RivalName, said.Rival, said.Text)))
	})
}
