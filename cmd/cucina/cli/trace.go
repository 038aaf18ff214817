package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/game"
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
	turn := addCountFlag(cmd, "turn", "show turn `N` (default: the latest that asked the model)")
	var agent game.Agent
	cmd.Flags().Func("agent", "show only this agent's, by `name`", func(name string) error {
		if agent = game.Agent(game.Fold(name)); agent != "chat" && !slices.Contains(game.Crew, agent) {
			return fmt.Errorf("write one of %v, or chat", game.Crew)
		}
		return nil
	})
	return withReport(cmd, func(q store.Query, args []string) (_ texter, err error) {
		filter := report.TraceFilter{Turn: *turn, Agent: agent}
		if len(args) > 0 {
			if filter.Number, err = parseCount(args[0]); err != nil {
				return nil, usageErrorf("NUMBER must be 1 or more, not %q; for an agent, give --agent", args[0])
			}
		}
		return report.ReadTrace(cmd.Context(), q, filter)
	})
}
