package doctor

import (
	"context"
	"fmt"
	"strings"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/strategy/policy"
)

// checkPolicy starts the policy, and asks for a first turn's plan and menu.
func checkPolicy(ctx context.Context, settings config.Settings) Check {
	const fix = "mend the policy, or choose another STRATEGY; " + policy.Default + " would play each turn in which it fails"
	recipes, whose := madeUpRecipes(), "made-up"
	askGame(ctx, settings.Game, func(ctx context.Context, client *gameapi.Client) (Check, error) {
		if served, err := client.Recipes(ctx); err == nil { // the game's own check reports a failure
			recipes, whose = served, "the game's"
		}
		return Check{}, nil
	})
	snapshot := control.FirstTurn(settings, game.NewCatalogue(recipes))

	runner := policy.NewRunner(zap.NewNop())
	defer runner.Close()
	fitted, err := runner.FitStrict(ctx, settings.Strategy, snapshot, policy.Deadline)
	if err != nil {
		return failed(err, fix)
	}
	plan := fitted.Plan()
	menu := fitted.Menu(plan.IngredientNeeds)
	if err := fitted.Err(); err != nil {
		return failed(err, fix)
	}
	check := passed("%s plans a first turn with %s recipes: bids for %d, and a menu of %d", settings.Strategy, whose, game.BidCost(plan.Bids()), len(menu))
	if warnings := fitted.Warnings(); len(warnings) > 0 || len(menu) == 0 {
		check.Status, check.Detail = Warning, check.Detail+". "+strings.Join(warnings[:min(len(warnings), 3)], " ")
	}
	return check
}

// madeUpRecipes lets a policy be tried before there is a game.
func madeUpRecipes() []game.Recipe {
	recipes := make([]game.Recipe, 60)
	for i := range recipes {
		recipes[i] = game.Recipe{Name: fmt.Sprint("Dish ", i+1), Prestige: 30 + i, PreparationTimeMs: 5000, Ingredients: game.Stock{}}
		for k := range 5 {
			recipes[i].Ingredients[fmt.Sprint("Ingredient ", (i+k*(1+i/20))%20+1)] = 1
		}
	}
	return recipes
}
