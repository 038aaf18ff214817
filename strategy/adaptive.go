package strategy

import (
	"math"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy/planner"
)

// adaptive learns the game that it is in. Its reasoning is in package planner.
type adaptive struct {
	*planner.Planner
	snapshot Snapshot
}

func fitAdaptive(s Snapshot) Policy {
	situation := planner.Situation{Self: s.Self, Turn: s.Turn, Budget: s.Budget(), Seed: s.Seed, Catalogue: s.Catalogue, Facts: s.Facts, Profiles: s.Profiles, Limits: s.Limits}
	for _, turn := range s.History {
		situation.History = append(situation.History, planner.Turn(turn))
	}
	return adaptive{planner.New(situation, planner.Options{}), s}
}

func (a adaptive) Plan() Plan {
	plan := a.complete(a.Planner.Plan())
	plan.Reasons = a.snapshot.explain(plan, func() Plan { return a.complete(a.Unlimited(a.snapshot.unlimited().Budget())) })
	b := a.Belief()
	plan.Belief = &Belief{Customers: b.Customers, RecentError: b.RecentError, Weights: b.Weights, Experiment: b.Experiment}
	plan.Reasons, plan.Warnings = append(plan.Reasons, b.Reasons...), b.Warnings
	return plan
}

func (a adaptive) complete(decided planner.Plan) Plan {
	plan := Plan{
		Policy:           "adaptive",
		RecipePool:       decided.Menu,
		BidPrices:        map[string]int{},
		IngredientNeeds:  game.Stock{},
		NRecipes:         len(decided.Menu),
		MaxAuctionBudget: a.snapshot.Budget(),
		Limits:           a.snapshot.Limits,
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
