package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/config"
)

// addSettingsFlags adds --env-file and --data-dir, and a flag for each further
// setting named: LOG_LEVEL becomes --log-level.
func addSettingsFlags(cmd *cobra.Command, settings ...string) {
	cmd.Flags().String("env-file", "", "read settings from this `file` (default .env, if there is one)")
	for _, name := range slices.Concat([]string{"DATA_DIR"}, settings) {
		cmd.Flags().String(config.FlagName(name), "", "override "+name)
	}
}

func settingsSource(cmd *cobra.Command) config.Source {
	envFile, _ := cmd.Flags().GetString("env-file")
	return config.Source{EnvFile: envFile, Flags: cmd.Flags()}
}

// loadSettings reads the settings for a command that can do without the game,
// and prints any warnings.
func loadSettings(cmd *cobra.Command) (config.Settings, error) {
	loaded, err := config.Load(settingsSource(cmd))
	if err != nil {
		return config.Settings{}, err
	}
	for _, warning := range loaded.Warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), "cucina: warning:", warning)
	}
	cmd.SetContext(context.WithValue(cmd.Context(), redactorKey{}, loaded.Redactor()))
	return loaded.Settings, nil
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
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetEscapeHTML(false)
	return encoder.Encode(object)
}
