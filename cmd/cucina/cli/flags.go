package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/platform/table"
)

// addSettingsFlags adds --env-file, --service and --data-dir, and a flag for
// each further setting named: LOG_LEVEL becomes --log-level.
func addSettingsFlags(cmd *cobra.Command, settings ...string) {
	cmd.Flags().Var(config.PathValue(new(string)), "env-file", "read settings from this `file` (default .env, if there is one)")
	cmd.Flags().Bool("service", false, "use the installed service's settings and data folder, and not the environment")
	for _, name := range slices.Concat([]string{"DATA_DIR"}, settings) {
		cmd.Flags().String(config.FlagName(name), "", "override "+name)
	}
}

func settingsSource(cmd *cobra.Command) config.Source {
	source := config.Source{Flags: cmd.Flags(), Strategy: control.CheckStrategy}
	source.EnvFile = cmd.Flag("env-file").Value.String()
	if source.Service, _ = cmd.Flags().GetBool("service"); source.Service && source.EnvFile == "" {
		source.EnvFile = serviceEnvFile()
	}
	if cmd.Flags().Lookup("strategy") == nil && cmd.Name() != "doctor" {
		// A command that does not play may run where the policy's program is not found.
		source.Strategy = func(text string) (string, error) {
			if strings.HasPrefix(text, "exec:") {
				return text, nil
			}
			return control.CheckStrategy(text)
		}
	}
	return source
}

// serviceEnvFile is where configs/install.sh put the settings for this binary.
func serviceEnvFile() string {
	const file = "/etc/cucina/cucina.env"
	binary, _ := os.Executable()
	underPrefix := filepath.Join(filepath.Dir(binary), "..", file)
	if _, err := os.Stat(underPrefix); err == nil {
		return underPrefix
	}
	return file
}

// loadSettings reads the settings for a command that can do without the game,
// and prints any warnings.
func loadSettings(cmd *cobra.Command) (config.Settings, error) {
	loaded, err := config.Load(settingsSource(cmd))
	if err != nil {
		return config.Settings{}, err
	}
	warn(cmd, loaded.Warnings)
	redactWith(cmd, loaded.Settings)
	return loaded.Settings, loaded.Export()
}

// addDaemonFlags adds what findDaemon reads.
func addDaemonFlags(cmd *cobra.Command) { addSettingsFlags(cmd, "HTTP_ADDR") }

// findDaemon returns a client of the daemon that runs from the command's settings.
func findDaemon(cmd *cobra.Command) (*control.Client, error) {
	settings, problems, err := daemonSettings(cmd)
	if err != nil {
		return nil, err
	}
	warn(cmd, problems)
	return daemonAt(cmd, settings)
}

// daemonSettings passes over the env file's bad lines, since a daemon that
// refused them plays on, and must still be reached.
func daemonSettings(cmd *cobra.Command) (config.Settings, []config.Problem, error) {
	loaded, err := config.Load(settingsSource(cmd))
	var problems []config.Problem
	if invalid, ok := errors.AsType[*config.Error](err); ok && !slices.ContainsFunc(invalid.Problems, misdirects) {
		loaded, problems, err = invalid.Partial, invalid.Problems, nil
	}
	if err != nil {
		return config.Settings{}, nil, err
	}
	redactWith(cmd, loaded.Settings)
	return loaded.Settings, problems, nil
}

// misdirects reports whether passing over a problem could lead to another
// daemon than the one meant: the env file was not read, or a flag is bad.
func misdirects(p config.Problem) bool {
	return p.Setting+p.Origin == "" || strings.HasPrefix(p.Origin, "--")
}

func daemonAt(cmd *cobra.Command, settings config.Settings) (*control.Client, error) {
	if cmd.Flags().Changed("http-addr") {
		settings.Game.TeamID = 0 // whichever team plays there is the one meant
		return control.AtAddress(settings), nil
	}
	return control.Find(cmd.Context(), settings)
}

func warn(cmd *cobra.Command, problems []config.Problem) {
	for _, problem := range problems {
		fmt.Fprintln(cmd.ErrOrStderr(), "cucina: warning:", problem)
	}
}

func redactWith(cmd *cobra.Command, settings config.Settings) {
	cmd.SetContext(context.WithValue(cmd.Context(), redactorKey{}, settings.Redactor()))
}

type redactorKey struct{}

// redact takes the secrets out of text, if the command has loaded any.
func redact(cmd *cobra.Command, text string) string {
	if ctx := cmd.Context(); ctx != nil {
		if redactor, ok := ctx.Value(redactorKey{}).(*strings.Replacer); ok {
			return redactor.Replace(text)
		}
	}
	return text
}

// addJSONFlag adds --json.
func addJSONFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("json", false, "print one JSON object on standard output")
}

// printJSON prints the one object that --json promises.
func printJSON(cmd *cobra.Command, object any) error {
	return table.WriteJSON(cmd.OutOrStdout(), object)
}
