package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/operator/report/live"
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
	return withDaemon(cmd, func(daemon *control.Client, _ []string) error {
		var status live.Status
		if err := daemon.Get(cmd.Context(), "/api/status", &status); errors.Is(err, control.ErrNoDaemon) {
			return fmt.Errorf("%w\nWithout one, 'cucina explain', 'cucina rivals' and 'cucina report' read what was stored", err)
		} else if err != nil {
			return err
		}
		text := status.Text()
		if link := daemon.Link(cmd.Context()); link != "" {
			text += "\nDashboard: " + link + "\n"
		}
		return show(cmd, status, text)
	})
}
