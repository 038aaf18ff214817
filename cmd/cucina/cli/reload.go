package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/operator/control"
)

func newReloadCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reload",
		Short: "Have the running daemon read its env file again",
		Long: `Reload has the daemon read its env file and its prompts again, waits, and says what
changed and what needs a restart. One bad line refuses the whole edit: the daemon
plays on as it was, and reload says why and exits 78.

It is what 'systemctl reload cucina' runs. SIGHUP does the same, without the report.`,
		Example: `  cucina reload --env-file my.env
  sudo -u cucina cucina reload --service`,
		Args: cobra.NoArgs,
	}
	addDaemonFlags(cmd)
	asJSON := addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		settings, _, err := daemonSettings(cmd) // the daemon will name the bad lines
		if err != nil {
			return err
		}
		if !control.SocketAnswers(cmd.Context(), settings) {
			settings.Game.TeamID = 0 // any game will do, since the edit may be to TEAM_ID or GAME_BASE_URL
		}
		daemon, err := daemonAt(cmd, settings)
		if err != nil {
			return err
		}
		var result control.Result
		if err := daemon.Post(cmd.Context(), "/api/reload", struct{}{}, &result); err != nil {
			return fmt.Errorf("nothing was reloaded: %w", err)
		}
		return printResult(cmd, result, *asJSON)
	}
	return cmd
}
