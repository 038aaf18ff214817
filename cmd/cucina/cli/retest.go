package cli

import (
	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/operator/control"
)

func newRetestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "retest",
		Short: "Test the limits that were learnt from refusals again",
		Long: `Retest sets aside the limits that the daemon has learnt from the game's refusals,
for when you know that a rule has been lifted. The turn is planned again without
them, and one that still holds is learnt again at the next refusal.

Your own bounds stay: 'cucina unset' removes those.`,
		Example: `  cucina retest --service`,
		Args:    cobra.NoArgs,
	}
	return withDaemon(cmd, func(daemon *control.Client, _ []string) error {
		var retest control.Retest
		if err := daemon.Post(cmd.Context(), "/api/limits/retest", struct{}{}, &retest); err != nil {
			return err
		}
		if len(retest.Limits) == 0 {
			return show(cmd, retest, "No limit has been learnt, so there is nothing to test.\n")
		}
		return show(cmd, retest, "These limits are set aside, and come back if the game refuses again:\n"+lines("  ", retest.Limits...))
	})
}
