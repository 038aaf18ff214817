package strategy_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy"
)

const self = 1

// catalogue has the real one's shape: 5 to 11 ingredients a dish, prestige 23 to 100.
func catalogue(recipes, ingredients int) *game.Catalogue {
	rng := rand.New(rand.NewPCG(1, 2))
	all := make([]game.Recipe, recipes)
	for i := range all {
		needs := game.Stock{}
		for _, k := range rng.Perm(ingredients)[:5+min(rng.IntN(7), rng.IntN(7))] {
			needs[fmt.Sprintf("Spice %d", k)] = 1
		}
		all[i] = game.Recipe{
			Name: fmt.Sprintf("Dish %04d", i), Ingredients: needs,
			Prestige: 23 + rng.IntN(78), PreparationTimeMs: 3000 + rng.IntN(12000),
		}
	}
	return game.NewCatalogue(all)
}

func firstTurn(c *game.Catalogue) strategy.Snapshot {
	return strategy.Snapshot{Self: self, Turn: 1, Balance: 2000, MaxAuctionShare: 0.2, Seed: 1, Catalogue: c}
}

func fit(tb testing.TB, name string, s strategy.Snapshot) strategy.Policy {
	tb.Helper()
	policy, err := strategy.Fit(name, s)
	if err != nil {
		tb.Fatal(err)
	}
	return policy
}

// served is n customers who got the dish at position dish of the catalogue.
func served(c *game.Catalogue, dish, n int) []game.Meal {
	meals := make([]game.Meal, n)
	for i := range meals {
		meals[i] = game.Meal{Request: c.Recipes()[dish].Name, Status: game.MealServed, ServedDishID: dish + 1}
	}
	return meals
}
