package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/platform/table"
)

func newRetestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "retest",
		Short: "Have the limits that were learnt from refusals tested again now",
		Long: `Retest sets aside the limits that the daemon has learnt from the game's refusals,
for when you know that a rule has been lifted. The turn is planned again without
them, and one that still holds is learnt again at the next refusal.

Your own bounds stay: 'cucina unset' removes those.`,
		Example: `  cucina retest --service`,
		Args:    cobra.NoArgs,
	}
	addDaemonFlags(cmd)
	asJSON := addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		daemon, err := findDaemon(cmd)
		if err != nil {
			return err
		}
		var retest control.Retest
		if err := daemon.Post(cmd.Context(), "/api/limits/retest", struct{}{}, &retest); err != nil {
			return err
		}
		if *asJSON {
			return printJSON(cmd, retest)
		}
		text := "No limit has been learnt, so there is nothing to test.\n"
		if len(retest.Limits) > 0 {
			text = "These limits are set aside, and come back if the game refuses again:\n"
		}
		for _, limit := range retest.Limits {
			text += "  " + table.Line(limit) + "\n"
		}
		_, err = fmt.Fprint(cmd.OutOrStdout(), text)
		return err
	}
	return cmd
}
