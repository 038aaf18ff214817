package strategy

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// explain adds the reasons that any plan has, and what its limits cost. Within
// makes the same policy's plan again inside other limits.
func explain(plan *Plan, catalogue *game.Catalogue, within func(game.Limits) Plan) {
	reasons := summary(*plan)
	if restrictive(plan.Limits) {
		free := within(game.Limits{})
		plan.Unlimited, plan.LimitCosts = &free.Forecast, limitCosts(*plan, free, catalogue, within)
		if len(plan.LimitCosts) == 0 {
			reasons = append(reasons, "No limit changed the plan.")
		}
	}
	for _, limit := range plan.LimitCosts {
		for _, sentence := range limit.Limits.Describe() {
			reasons = append(reasons, strings.TrimSuffix(sentence, ".")+", and the plan was changed to keep to that.")
		}
	}
	plan.Reasons = append(reasons, plan.Reasons...)
}

// summary describes a plan's menu, bids and forecast.
func summary(plan Plan) []string {
	bids, f := plan.Bids(), plan.Forecast
	if len(plan.RecipePool) == 0 || len(bids) == 0 {
		return []string{
			fmt.Sprintf("No dish is planned, because a budget of %d buys no portion of any dish that is allowed.", plan.MaxAuctionBudget),
			"Nothing is bid for.",
			"No customers are expected.",
		}
	}
	return []string{
		fmt.Sprintf("The menu has %s at %s.", english.Plural(len(plan.RecipePool), "dish", ""), span(plan.RecipePool.Prices())),
		fmt.Sprintf("The bids are for %s of %s at %s a unit, and take at most %d of a budget of %d.",
			english.Plural(plan.IngredientNeeds.Units(), "unit", ""), english.Plural(len(bids), "ingredient", ""),
			span(slices.Collect(maps.Values(plan.BidPrices))), game.BidCost(bids), plan.MaxAuctionBudget),
		fmt.Sprintf("About %.0f customers are expected and %.0f should be served, for a profit of about %.0f.", f.Customers, f.Served, f.Profit()),
	}
}

func span(values []int) string {
	least, most := slices.Min(values), slices.Max(values)
	if least == most {
		return fmt.Sprint(least)
	}
	return fmt.Sprintf("%d to %d", least, most)
}

// restrictive reports whether the limits ask for more than the recorded game
// did, so that a second plan is not made for nothing.
func restrictive(l game.Limits) bool {
	least, most := l.PriceRange()
	return least > 1 || most < game.MaxPrice || l.MinBid > 1 ||
		max(l.MaxMenuSize, l.MaxBid, l.MaxQuantity, l.MaxBidRows, l.MaxSpend, len(l.BannedDishes), len(l.BannedIngredients)) > 0
}

// limitCosts plans again without each limit that the free plan breaks.
func limitCosts(plan, free Plan, catalogue *game.Catalogue, within func(game.Limits) Plan) (costs []LimitCost) {
	bids := free.Bids()
	keeps := func(l game.Limits) bool {
		return slices.Equal(l.FitMenu(free.RecipePool, catalogue), free.RecipePool) && slices.Equal(l.FitBids(bids, game.BidCost(bids)), bids)
	}
	weigh := func(alone, others game.Limits) {
		if keeps(alone) {
			return
		}
		lifted := free
		if restrictive(others) {
			lifted = within(others)
		}
		costs = append(costs, LimitCost{Limits: alone, Cost: lifted.Forecast.Profit() - plan.Forecast.Profit()})
	}
	for _, bound := range game.Bounds {
		alone, others := game.Limits{Sources: plan.Limits.Sources}, plan.Limits
		*bound.Of(&alone), *bound.Of(&others) = *bound.Of(&others), 0
		weigh(alone, others)
	}
	bans, others := game.Limits{Sources: plan.Limits.Sources}, plan.Limits
	bans.BannedDishes, others.BannedDishes = others.BannedDishes, nil
	bans.BannedIngredients, others.BannedIngredients = others.BannedIngredients, nil
	weigh(bans, others)
	slices.SortStableFunc(costs, func(a, b LimitCost) int { return cmp.Compare(b.Cost, a.Cost) })
	return costs
}
