package cli

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm/scorecard"
	"github.com/brigata-di-cucina/cucina/internal/operator/report"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

func newTraceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "trace [NUMBER]",
		Short: "Show what an agent asked the model, and what came of it",
		Long: `Trace shows one stored conversation with the model: each prompt, reply and tool
call, its tokens and time, and whether play used the answer or fell back on the
rules. It then lists the turn's other conversations, which NUMBER picks from.

It reads the database, and needs neither the daemon nor a collector.`,
		Example: `  cucina trace                    # the Chef's, in the latest turn that asked the model
  cucina trace --agent maitre
  cucina trace --turn 12 3        # the third conversation of turn 12
  cucina trace --json | jq '.conversations[] | select(.used == "no")'`,
		Args: cobra.MaximumNArgs(1),
	}
	query, asJSON := addQueryFlags(cmd), addJSONFlag(cmd)
	turn := cmd.Flags().Int("turn", 0, "show turn `N` (default: the latest that asked the model)")
	agent := cmd.Flags().String("agent", "", "show only this agent's, by `name`")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		filter := report.TraceFilter{Turn: *turn, Agent: game.Agent(game.Fold(*agent))}
		if err := checkTurnFlag(cmd, *turn); err != nil {
			return err
		}
		if filter.Agent != "" && !slices.Contains(scorecard.Agents, filter.Agent) {
			return usageErrorf("--agent must be one of %v, not %q", scorecard.Agents, *agent)
		}
		if len(args) > 0 {
			if filter.Number, err = strconv.Atoi(strings.TrimSpace(args[0])); err != nil || filter.Number < 1 {
				return usageErrorf("NUMBER must be 1 or more, not %q; for an agent, give --agent", args[0])
			}
		}
		return query.read(cmd, func(_ *store.Store, q store.Query) error {
			trace, err := report.ReadTrace(cmd.Context(), q, filter)
			if err != nil {
				return err
			}
			return printReport(cmd, trace, *asJSON)
		})
	}
	return cmd
}
