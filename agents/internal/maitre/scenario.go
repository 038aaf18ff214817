package maitre

import (
	"context"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm/scorecard"
)

// Solve reads a scenario's order, and names the dish that would be cooked.
func Solve(ctx context.Context, o Options, s scorecard.Scenario) (string, game.Source) {
	reading := maitre{Options: o}.readFreeOrder(ctx, game.Ticket{Order: s.Text})
	recipe, _ := o.Board.View().Catalogue.Recipe(reading.Dish)
	if slices.ContainsFunc(reading.Intolerances, func(name string) bool { return recipe.Ingredients[name] > 0 }) {
		return scorecard.Label(), reading.Source
	}
	return scorecard.Label(reading.Dish), reading.Source
}
