package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/platform/logging"
)

func newReloadCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reload",
		Short: "Have the running daemon read its env file again",
		Long: `Reload has the daemon read its env file and its prompts again, and says what changed
and what needs a restart. A policy whose file was edited is started again. One bad
line refuses the whole edit: the daemon plays on as it was, and reload exits 78.

It is what 'systemctl reload cucina' runs. SIGHUP does the same, without the report.`,
		Example: `  cucina reload --env-file my.env
  sudo -u cucina cucina reload --service`,
		Args: cobra.NoArgs,
	}
	return withDaemon(cmd, func(daemon *control.Client, _ []string) error {
		var result control.Result
		if err := daemon.Post(cmd.Context(), "/api/reload", struct{}{}, &result); err != nil {
			return fmt.Errorf("nothing was reloaded: %w", err)
		}
		// The unit runs reload, and files a line that has no priority as an error.
		return show(cmd, result, lines(logging.Priorities(os.Stdout)[zap.InfoLevel], result.Sentences()...))
	})
}
