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
default, and says when the change takes hold.`,
		Example: `  cucina unset MAX_PRICE
  cucina unset PAUSED BANNED_DISHES --service`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: completeSettings(""),
	}
	apply := addEditFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error { return apply(control.Edit{Unset: args}) }
	return cmd
}
