package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

// withDaemon completes a command that asks the running daemon. It passes over the
// env file's bad lines, since a daemon that refused them plays on, and must still be reached.
func withDaemon(cmd *cobra.Command, run func(daemon *control.Client, args []string) error) *cobra.Command {
	addSettingsFlags(cmd, "HTTP_ADDR")
	addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		loaded, err := config.Load(settingsSource(cmd))
		problems := config.Problems(err)
		if redactor = loaded.Redactor(); slices.ContainsFunc(problems, misdirects) {
			return err
		}
		if cmd.Name() != "reload" {
			warn(problems...)
		} else if !control.SocketAnswers(cmd.Context(), loaded.Settings) {
			loaded.Game.TeamID = 0 // any game will do, since the edit may be to TEAM_ID or GAME_BASE_URL
		}
		daemon, err := findDaemon(cmd, loaded.Settings)
		if err != nil {
			return err
		}
		return run(daemon, args)
	}
	return cmd
}

// misdirects reports whether passing over a problem could lead to another
// daemon than the one meant: the env file was not read, or a flag is bad.
func misdirects(p config.Problem) bool {
	return p.Setting+p.Origin == "" || strings.HasPrefix(p.Origin, "--")
}

func findDaemon(cmd *cobra.Command, settings config.Settings) (*control.Client, error) {
	if cmd.Flags().Changed("http-addr") {
		settings.Game.TeamID = 0 // whichever team plays there is the one meant
		return control.AtAddress(settings), nil
	}
	return control.Find(cmd.Context(), settings)
}
