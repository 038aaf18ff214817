package cli

import (
	"errors"
	"runtime/debug"

	"github.com/spf13/cobra"
)

func newRootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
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
  cucina explain                    # why the last turn went as it did`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
		}
		root.AddCommand(commands...)
	}
	group("Play", newDemoCommand(), newDoctorCommand(), newRunCommand())
	group("Steer the running daemon",
		newStatusCommand(), newSetCommand(), newUnsetCommand(), newConfirmCommand(), newSayCommand(), newRetestCommand(), newReloadCommand())
	group("Read a match",
		newExplainCommand(), newReportCommand(), newRivalsCommand(), newTraceCommand(), newAskCommand(), newChatCommand(), newMCPCommand(),
		newExportCommand(), newImportCommand())
	group("Practise and measure",
		newArenaCommand(), newTournamentCommand(), newWorldCommand(), newBacktestCommand(), newScoreCommand(), newReplayCommand())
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
