package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/operator/report/live"
	"github.com/brigata-di-cucina/cucina/internal/operator/report/toolbox"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

func newStatusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show how the running daemon stands",
		Long: `Status asks the running daemon for one screen: the turn and phase, balance, rank,
health, the limits in force with their sources, what was changed with
'cucina set', and the organisers' latest announcements. It ends with the dashboard's
link, which holds the secret that a change there needs.

It exits 0 whenever the daemon answers, whatever its health.`,
		Example: `  cucina status
  cucina status --service --json | jq .health.status`,
		Args: cobra.NoArgs,
	}
	addDaemonFlags(cmd)
	asJSON := addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		daemon, err := findDaemon(cmd)
		if err != nil {
			return err
		}
		status, err := readStatus(cmd.Context(), daemon)
		if errors.Is(err, control.ErrNoDaemon) {
			return fmt.Errorf("%w\nWithout one, 'cucina explain', 'cucina rivals' and 'cucina report' read what was stored", err)
		} else if err != nil {
			return err
		}
		if err := printReport(cmd, status, *asJSON); err != nil || *asJSON {
			return err
		}
		if link := daemon.Link(cmd.Context()); link != "" {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), "\nDashboard:", link)
		}
		return err
	}
	return cmd
}

func readStatus(ctx context.Context, daemon *control.Client) (status live.Status, err error) {
	err = daemon.Get(ctx, "/api/status", &status)
	return status, err
}

// statusTool offers the status to a model. It looks for the daemon at each call.
func statusTool(cmd *cobra.Command, settings config.Settings) toolbox.Tool {
	return toolbox.Now(func(ctx context.Context) (live.Status, error) {
		daemon, err := daemonAt(cmd, settings)
		if err != nil {
			return live.Status{}, err
		}
		return readStatus(ctx, daemon)
	})
}
