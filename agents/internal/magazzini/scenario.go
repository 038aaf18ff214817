package magazzini

import (
	"context"
	"fmt"
	"slices"

	"github.com/brigata-di-cucina/cucina/agents/internal/magazzini/trading"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm/scorecard"
)

// Solve reviews a scenario's deals, and lists those that would be declined.
func Solve(ctx context.Context, o Options, s scorecard.Scenario) (string, game.Source) {
	if !o.Model.EnabledFor(o.Name) {
		return scorecard.Label(), game.FromRules
	}
	var deals []trading.Deal
	for _, deal := range s.Deals {
		deals = append(deals, trading.Deal{Trades: []game.Trade{deal.Trade}, Gain: deal.Gain})
	}
	numbers, err := newShift(&magazzini{Options: o}, 1).askModel(ctx, deals)
	if err != nil {
		return scorecard.Label(), game.FromFallback
	}
	var declined []string
	for i := range deals {
		if slices.Contains(numbers, i+1) {
			declined = append(declined, fmt.Sprint("decline ", i+1))
		}
	}
	return scorecard.Label(declined...), game.FromModel
}
