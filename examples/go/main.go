// Mycucina is cucina with one more policy, named simple:
//
//	go run . tournament --policy simple --baselines classic,adaptive
//	STRATEGY=simple go run . run
package main

import (
	"cmp"
	"slices"

	"github.com/brigata-di-cucina/cucina/cmd/cucina/cli"
	"github.com/brigata-di-cucina/cucina/strategy"
)

const (
	unitBid = 2
	markup  = 4 // the price of a point of prestige
)

func main() {
	strategy.Register("simple", fit)
	cli.Main("example")
}

// simple buys one portion of as many dishes as the budget allows, the shortest
// recipes first, and lists every dish that the stock can make.
type simple struct {
	snapshot strategy.Snapshot
	recipes  []strategy.Recipe
}

// fit is called at the start of each turn.
func fit(s strategy.Snapshot) strategy.Policy {
	recipes := slices.DeleteFunc(slices.Clone(s.Catalogue.Recipes()), func(r strategy.Recipe) bool { return !s.Limits.AllowsRecipe(r) })
	slices.SortStableFunc(recipes, func(a, b strategy.Recipe) int { return cmp.Compare(len(a.Ingredients), len(b.Ingredients)) })
	return simple{s, recipes}
}

func (p simple) Plan() strategy.Plan {
	needs, prices := strategy.Stock{}, map[string]int{}
	bid := max(unitBid, p.snapshot.Limits.MinBid)
	for _, recipe := range p.recipes {
		if (needs.Units()+recipe.Ingredients.Units())*bid > p.snapshot.Budget() {
			break
		}
		needs.Add(recipe.Ingredients, 1)
	}
	for name := range needs {
		prices[name] = bid
	}
	return strategy.Plan{IngredientNeeds: needs, BidPrices: prices, RecipePool: p.Menu(needs)}
}

func (p simple) Menu(stock strategy.Stock) strategy.Menu {
	var menu strategy.Menu
	for _, recipe := range p.recipes {
		if stock.Covers(recipe.Ingredients) {
			menu = append(menu, strategy.MenuItem{Name: recipe.Name, Price: markup * (recipe.Prestige + 1)})
		}
	}
	return menu
}

// Forecast is zero, so the daemon uses adaptive's.
func (simple) Forecast(strategy.Menu, strategy.Stock) strategy.Forecast { return strategy.Forecast{} }
