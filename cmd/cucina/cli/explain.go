package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/operator/report"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

func newExplainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain",
		Short: "Say why a turn went as it did",
		Long: `Explain gives the reasons for a turn's plan and for its result, in plain
sentences: the limits in force, the forecast beside what happened, who changed
the plan, why orders were lost, and what the organisers announced.

It reads the database, so it works for any stored turn, the one in play
included, whether or not the daemon runs.`,
		Example: `  cucina explain             # the last finished turn
  cucina explain --turn 12
  cucina explain --json | jq -r '.reasons[]'`,
		Args: cobra.NoArgs,
	}
	query, asJSON := addQueryFlags(cmd), addJSONFlag(cmd)
	turn := cmd.Flags().Int("turn", 0, "explain turn `N` (default: the last finished)")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := checkTurnFlag(cmd, *turn); err != nil {
			return err
		}
		return query.read(cmd, func(_ *store.Store, q store.Query) error {
			explanation, err := report.Explain(cmd.Context(), q, *turn)
			if err != nil {
				return err
			}
			if err := printReport(cmd, explanation, *asJSON); err != nil || *asJSON || *turn != 0 {
				return err
			}
			overview, err := q.Overview(cmd.Context())
			if overview.Turn > explanation.Turn {
				fmt.Fprintf(cmd.OutOrStdout(), "\nTurn %[1]d has begun. For its plan, add --turn %[1]d.\n", overview.Turn)
			}
			return err
		})
	}
	return cmd
}
