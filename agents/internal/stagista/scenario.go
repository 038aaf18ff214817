package stagista

import (
	"context"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm/scorecard"
)

// Solve reads a scenario's post, and gives the facts that would move the plan.
func Solve(ctx context.Context, s Stagista, scenario scorecard.Scenario) (string, game.Source) {
	facts, source := skimNews(scenario.Text, s.Board.View().Catalogue), game.FromRules
	if read, err := s.askModel(ctx, scenario.Text); err == nil {
		facts, source = read, game.FromModel
	} else if s.HasModel() {
		source = game.FromFallback
	}
	var parts []string
	for _, fact := range facts {
		if fact.Confidence > 0 && fact.Factor != 1 {
			direction := map[bool]string{true: " up ", false: " down "}[fact.Factor > 1]
			parts = append(parts, strings.TrimSpace(string(fact.Subject)+direction+fact.Ingredient))
		}
	}
	return scorecard.Label(parts...), source
}
