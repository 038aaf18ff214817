package cli

import (
	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/operator/service"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

func newRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Play a match: the daemon",
		Long: `Run plays the game at GAME_BASE_URL as restaurant TEAM_ID, with TEAM_API_KEY,
until it is stopped. It logs to standard error: JSON lines, or columns on a terminal.

'cucina set' changes a live setting, and 'cucina reload' or SIGHUP reads the env file
again, and reopens the file of --record. After a crash, a bad env file gives way to
the last good settings.

SIGTERM or Ctrl-C serves what is cooking and exits 0; a second one exits at once.
If another daemon already plays for this team, run stands by to take over.`,
		Example: `  cucina run --env-file my.env
  cucina run --record stream.log   # keep the events, for cucina replay
  cucina run --dry-run --log-level debug`,
		Args: cobra.NoArgs,
	}
	addSettingsFlags(cmd, "STRATEGY", "HTTP_ADDR", "LOG_LEVEL", "LOG_FORMAT")
	var o service.Options
	cmd.Flags().Var(config.PathValue(&o.Record), "record", "append the event stream to this `file`, in the form that replay reads")
	cmd.Flags().BoolVar(&o.DryRun, "dry-run", false, "decide and log, but call no tool")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		o.Source, o.Version = settingsSource(cmd), buildVersion()
		return service.Run(cmd.Context(), o)
	}
	return cmd
}
