package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/operator/doctor"
	"github.com/brigata-di-cucina/cucina/internal/operator/service"
	"github.com/brigata-di-cucina/cucina/internal/platform/table"
)

func newDoctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check all that a match depends on",
		Long: `Doctor tries what a match depends on, and says how to mend what fails: whether the
settings parse, the game accepts the key and offers the tools that we expect, the
policy plans a turn, the database and the blog answer, and the model can write
JSON and call a tool. It only reads, and leaves the event stream alone, so it is
safe beside a running daemon.

It exits 0 when nothing failed, 78 when the settings did, and otherwise 1.`,
		Example: `  cucina doctor
  cucina doctor --verbose   # and every setting, with where it came from
  cucina doctor --notify    # and send a test to NOTIFY_URL
  sudo -u cucina cucina doctor --service`,
		Args: cobra.NoArgs,
	}
	addSettingsFlags(cmd)
	addJSONFlag(cmd)
	verbose := cmd.Flags().BoolP("verbose", "v", false, "list every setting, with secrets masked")
	notify := cmd.Flags().Bool("notify", false, "send a test message to NOTIFY_URL")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		diagnosis := doctor.Examine(cmd.Context(), settingsSource(cmd), *notify)
		if err := show(cmd, diagnosis, diagnosisText(diagnosis, *verbose)); err != nil || diagnosis.OK {
			return err
		}
		exit := service.Exit{Err: errors.New("a check failed"), Code: service.ExitFailure}
		if diagnosis.BadSettings() {
			exit.Code = exitSettings
		}
		return exit
	}
	return cmd
}

func diagnosisText(diagnosis doctor.Report, verbose bool) (text string) {
	var settings, checks table.Table
	if verbose {
		for _, setting := range diagnosis.Settings {
			settings.Add(setting.Name, setting.Value, setting.Origin)
		}
		text = settings.String() + "\n"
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
	return text + checks.String()
}
