package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/operator/doctor"
	"github.com/brigata-di-cucina/cucina/internal/platform/table"
)

func newDoctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the settings, the game, the policy, the database, the blog and the model",
		Long: `Doctor tries what a match depends on, and says how to mend what fails: whether the
settings parse, the game accepts the key and offers the tools that we expect, the
policy plans a turn, the database and the blog answer, and the model can write
JSON and call a tool. It only reads, and leaves the event stream alone, so it is
safe beside a running daemon.

It exits 0 when nothing failed, 78 when the settings did, and otherwise 1.`,
		Example: `  cucina doctor
  cucina doctor --verbose   # and every setting, with where it came from
  cucina doctor --notify    # and send a test to NOTIFY_URL
  sudo -u cucina cucina doctor --env-file /etc/cucina/cucina.env --data-dir /var/lib/cucina`,
		Args: cobra.NoArgs,
	}
	addSettingsFlags(cmd)
	asJSON := addJSONFlag(cmd)
	verbose := cmd.Flags().BoolP("verbose", "v", false, "list every setting, with secrets masked")
	notify := cmd.Flags().Bool("notify", false, "send a test message to NOTIFY_URL")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		diagnosis := doctor.Examine(cmd.Context(), settingsSource(cmd), *notify)
		var err error
		if *asJSON {
			err = printJSON(cmd, diagnosis)
		} else {
			err = printDiagnosis(cmd.OutOrStdout(), diagnosis, *verbose)
		}
		if err != nil || diagnosis.OK {
			return err
		}
		exit := &exitError{error: errors.New("a check failed"), code: exitFailure, reported: true}
		if diagnosis.BadSettings() {
			exit.code = exitSettings
		}
		return exit
	}
	return cmd
}

func printDiagnosis(out io.Writer, diagnosis doctor.Report, verbose bool) error {
	var settings, checks table.Table
	if verbose {
		for _, setting := range diagnosis.Settings {
			settings.Add(setting.Name, setting.Value, setting.Origin)
		}
		fmt.Fprintln(out, settings)
	}
	for _, check := range diagnosis.Checks {
		lines := strings.Split(strings.TrimSpace(check.Detail), "\n")
		checks.Add(check.Status, check.Name, lines[0])
		for _, line := range lines[1:] {
			checks.Add("", "", line)
		}
		if check.Fix != "" {
			checks.Add("", "", "fix: "+check.Fix)
		}
	}
	_, err := fmt.Fprint(out, checks)
	return err
}
