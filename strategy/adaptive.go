package strategy

import (
	"math"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/planner"
)

// adaptive learns the game that it is in. Its reasoning is in package planner.
type adaptive struct {
	*planner.Planner
	snapshot Snapshot
}

func fitAdaptive(s Snapshot) Policy {
	situation := planner.Situation{Self: s.Self, Turn: s.Turn, Budget: s.budget(), Seed: s.Seed, Catalogue: s.Catalogue, Facts: s.Facts}
	for _, turn := range s.History {
		situation.History = append(situation.History, planner.Turn(turn))
	}
	return adaptive{planner.New(situation, planner.Options{}), s}
}

func (a adaptive) Plan() Plan {
	decided := a.Planner.Plan()
	plan := Plan{
		Policy:           "adaptive",
		RecipePool:       decided.Menu,
		BidPrices:        map[string]int{},
		IngredientNeeds:  game.Stock{},
		NRecipes:         len(decided.Menu),
		MaxAuctionBudget: a.snapshot.budget(),
		CompetitiveIntel: a.snapshot.intel(a.snapshot.orders()),
		Forecast:         decided.Forecast,
	}
	for _, bid := range decided.Bids {
		plan.BidPrices[bid.Ingredient], plan.IngredientNeeds[bid.Ingredient] = bid.Price, bid.Quantity
	}
	if plan.NRecipes > 0 {
		// Dishes share their stock, so this is only an average.
		plan.ServingsPerRecipe = max(1, int(math.Ceil(plan.Forecast.Served/float64(plan.NRecipes))))
	}
	return plan
}
