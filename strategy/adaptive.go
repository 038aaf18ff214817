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
	b := a.Belief()
	plan.Belief = &Belief{Customers: b.Customers, Profit: profitRange(plan.Forecast, b.Customers), RecentError: b.RecentError, Experiment: b.Experiment}
	plan.Reasons, plan.Warnings = b.Reasons, b.Warnings
	explain(&plan, a.snapshot.Catalogue, func(limits game.Limits) Plan {
		s := a.snapshot
		s.Limits = limits
		return a.complete(a.Within(limits, s.Budget()).Plan())
	})
	if len(a.snapshot.Proposal) > 0 {
		plan.Proposal = &Verdict{Reason: "The proposed menu does not promise more than the planner's own."}
	}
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

func profitRange(f game.Forecast, customers [2]float64) [2]float64 {
	bill := f.Revenue / max(f.Customers, 1e-9)
	return [2]float64{customers[0]*bill - f.Spend, customers[1]*bill - f.Spend}
}
