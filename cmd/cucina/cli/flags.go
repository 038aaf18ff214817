package cli

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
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
	if redactor = loaded.Redactor(); err == nil {
		warn(loaded.Warnings...)
		loaded.Export()
	}
	return loaded.Settings, err
}

// addCountFlag adds a flag for a number of 1 or more. It is 0 if the flag is not given.
func addCountFlag(cmd *cobra.Command, name, usage string) *int {
	count := new(int)
	cmd.Flags().Func(name, usage, func(text string) (err error) {
		*count, err = parseCount(text)
		return err
	})
	return count
}

func parseCount(text string) (int, error) {
	if n, err := strconv.Atoi(strings.TrimSpace(text)); err == nil && n > 0 {
		return n, nil
	}
	return 0, errors.New("write a whole number, 1 or more")
}

// openPath opens the file that a flag or an argument names.
func openPath(text string) (*os.File, error) {
	path, err := config.ReadPath(text)
	if err != nil {
		return nil, err
	}
	return os.Open(path)
}

// openInput is openPath, with - for standard input.
func openInput(text string) (*os.File, error) {
	if text == "-" {
		return os.Stdin, nil
	}
	return openPath(text)
}
