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
	query, asJSON := addQueryFlags(cmd), addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return query.read(cmd, func(_ *store.Store, q store.Query) error {
			if len(args) == 0 {
				all, err := report.ReadRivals(cmd.Context(), q)
				if err != nil {
					return err
				}
				return printReport(cmd, all, *asJSON)
			}
			one, err := report.Compare(cmd.Context(), q, args[0])
			if name, ok := errors.AsType[*store.NameError](err); ok && len(name.Choices) > 0 {
				return fmt.Errorf("%w. Choose one of these:\n%s", err, strings.TrimRight(listChoices(name), "\n"))
			} else if err != nil {
				return err
			}
			return printReport(cmd, one, *asJSON)
		})
	}
	return cmd
}

func listChoices(name *store.NameError) string {
	var list strings.Builder
	for _, choice := range name.Choices {
		if choice.ID != 0 {
			fmt.Fprintf(&list, "  id %-3d", choice.ID)
		}
		fmt.Fprintf(&list, "  %s\n", table.Line(choice.Name))
	}
	return list.String()
}
