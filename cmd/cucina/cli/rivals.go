package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/operator/report"
	"github.com/brigata-di-cucina/cucina/internal/platform/table"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

func newRivalsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rivals [ID]",
		Short: "Compare the rivals with us",
		Long: `Rivals lists every restaurant with its balance and trend, the size and prices of
its menu, and what it won at the latest auction. The server does not show the
bids that lost.

With a rival's id, or a part of its name, it lists that rival's menu and bids
beside ours. It reads the database, whether or not the daemon runs.`,
		Example: `  cucina rivals
  cucina rivals 7
  cucina rivals --json | jq '.rivals[0]'`,
		Args: cobra.MaximumNArgs(1),
	}
	return withReport(cmd, func(q store.Query, args []string) (texter, error) {
		if len(args) == 0 {
			return report.ReadRivals(cmd.Context(), q)
		}
		one, err := report.Compare(cmd.Context(), q, args[0])
		if name, ok := errors.AsType[*store.NameError](err); ok && len(name.Choices) > 0 {
			var choices []string
			for _, choice := range name.Choices {
				choices = append(choices, fmt.Sprintf("  id %-3d  %s", choice.ID, table.Line(choice.Name)))
			}
			err = fmt.Errorf("%w. Choose one of these:\n%s", err, strings.Join(choices, "\n"))
		}
		return one, err
	})
}
