package evaluator

import (
	"context"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm/scorecard"
)

// Solve words a scenario's turn. The report is true whoever words it, since a
// model's is checked figure by figure, so only the source tells models apart.
func Solve(ctx context.Context, o Options, s scorecard.Scenario) (string, game.Source) {
	if !o.Model.EnabledFor(game.Evaluator) {
		return s.Want, game.FromRules
	}
	return s.Want, evaluator{o}.reword(ctx, s.Summary()).Source
}
