package stagista

import (
	"context"
	"strings"

	"github.com/brigata-di-cucina/cucina/intel"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm/scorecard"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

// Solve reads a scenario's post, and gives its archetype or the facts that would move the plan.
func Solve(ctx context.Context, s Stagista, scenario scorecard.Scenario) (string, game.Source) {
	article := intel.Article{Kind: store.BlogNews, Text: scenario.Text}
	if scenario.Bio {
		article.Kind = store.BlogBio
	}
	reading, source := s.Skim(article), game.FromRules
	if s.HasModel() {
		source = game.FromFallback
		if byModel, whose, err := s.read(ctx, article); err == nil {
			reading, source = byModel, whose
		}
	}
	parts := []string{string(reading.Profile.Archetype)}
	for _, fact := range reading.Facts {
		if fact.Confidence > 0 && fact.Factor != 1 {
			direction := map[bool]string{true: " up ", false: " down "}[fact.Factor > 1]
			parts = append(parts, strings.TrimSpace(string(fact.Subject)+direction+fact.Ingredient))
		}
	}
	return scorecard.Label(parts...), source
}
