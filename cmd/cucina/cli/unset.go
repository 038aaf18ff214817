package cli

import (
	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/operator/control"
)

func newUnsetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "unset NAME...",
		Short: "Undo what set changed",
		Long: `Unset gives each setting back to its flag, the environment, the env file or its
default, and says when the change takes hold. It also stops following a rule that
the organisers announced about that setting.`,
		Example: `  cucina unset MAX_PRICE
  cucina unset PAUSED BANNED_DISHES --service`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: completeSettings(""),
	}
	addDryRunFlag(cmd)
	return withDaemon(cmd, func(daemon *control.Client, names []string) error {
		return sendEdit(cmd, daemon, control.Edit{Unset: names})
	})
}
