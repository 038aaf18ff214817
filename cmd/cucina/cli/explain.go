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
		Short: "Say why a turn or a whole match went as it did",
		Long: `Explain sets a turn's profit against an earlier turn's, and gives the causes of
the difference, largest first, in at most six sentences. With --verbose it adds
every cause, the forecast beside the outcome, the limits, who changed the plan
and why orders were lost.

With --all it tells the whole match: its turning points, what each limit and
outage cost, and which rivals gained on us.

It reads the database, so it works for any stored turn, the one in play
included, whether or not the daemon runs.`,
		Example: `  cucina explain             # the last finished turn
  cucina explain --turn 12 --verbose
  cucina explain --all
  cucina explain --json | jq -r '.reasons[]'`,
		Args: cobra.NoArgs,
	}
	turn := addCountFlag(cmd, "turn", "explain turn `N` (default: the last finished)")
	all := cmd.Flags().Bool("all", false, "explain the whole match")
	verbose := cmd.Flags().BoolP("verbose", "v", false, "show all that is known of the turn")
	cmd.MarkFlagsMutuallyExclusive("turn", "all")
	return withReport(cmd, func(q store.Query, _ []string) (texter, error) {
		if *all {
			return report.ExplainMatch(cmd.Context(), q)
		}
		explanation, err := report.Explain(cmd.Context(), q, *turn)
		if err != nil || wantsJSON(cmd) {
			return explanation, err
		}
		text := explanation.Text() + "\nFor the rest, add --verbose.\n"
		if *verbose {
			text = explanation.FullText()
		}
		overview, err := q.Overview(cmd.Context())
		if *turn == 0 && overview.Turn > explanation.Turn {
			text += fmt.Sprintf("Turn %[1]d has begun. For its plan, add --turn %[1]d.\n", overview.Turn)
		}
		return plainText(text), err
	})
}

type plainText string

func (t plainText) Text() string { return string(t) }
