package cli

import (
	"errors"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is what Main was given.
var version string

// subcommands has one line for each.
func subcommands() []*cobra.Command {
	return []*cobra.Command{
		newArenaCommand(),
		newAskCommand(),
		newBacktestCommand(),
		newChatCommand(),
		newConfirmCommand(),
		newDemoCommand(),
		newDoctorCommand(),
		newExplainCommand(),
		newExportCommand(),
		newImportCommand(),
		newMCPCommand(),
		newReloadCommand(),
		newReplayCommand(),
		newReportCommand(),
		newRetestCommand(),
		newRivalsCommand(),
		newRunCommand(),
		newSayCommand(),
		newScoreCommand(),
		newSetCommand(),
		newStatusCommand(),
		newTournamentCommand(),
		newTraceCommand(),
		newUnsetCommand(),
		newWorldCommand(),
	}
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "cucina",
		Short: "Run a restaurant in the Hackapizza 2.0 game",
		Long: `Cucina plays Hackapizza 2.0: it bids for ingredients, writes the menu, cooks and
serves, turn after turn, with or without a language model.

Settings come from flags, then the environment, then an env file (.env by default).

Exit codes: 0 success, 1 failure, 2 a wrong command line, 78 a setting to fix.`,
		Example: `  cucina demo                       # watch a whole match, sped up
  cucina doctor --env-file my.env   # check the settings, the game, the database and the model
  cucina run --env-file my.env      # play
  cucina report                     # how the last turn went`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(subcommands()...)
	return root
}

// execute runs the command line. An error that comes before the command's own
// work has begun is cobra's, and so a usage error.
func execute() (*cobra.Command, error) {
	root, begun := newRootCommand(), false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		begun = err == nil
		return err
	}
	cmd, err := root.ExecuteC()
	if err != nil && !begun {
		err = usageErrorf("%w", err)
	}
	return cmd, err
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
