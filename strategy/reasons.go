package strategy

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// unlimited is the snapshot without its limits.
func (s Snapshot) unlimited() Snapshot {
	s.Limits = game.Limits{}
	return s
}

// explain gives the reasons that any plan has: its menu, its bids, its forecast
// and the limits that shaped it. Unlimited makes the plan again with no limits.
func (s Snapshot) explain(plan Plan, unlimited func() Plan) []string {
	reasons := []string{
		fmt.Sprintf("No dish is planned, because a budget of %d buys no portion of any dish that is allowed.", plan.MaxAuctionBudget),
		"Nothing is bid for.",
		"No customers are expected.",
	}
	if bids, f := plan.Bids(), plan.Forecast; len(plan.RecipePool) > 0 && len(bids) > 0 {
		reasons = []string{
			fmt.Sprintf("The menu has %s at %s.", english.Plural(len(plan.RecipePool), "dish", ""), span(plan.RecipePool.Prices())),
			fmt.Sprintf("The bids are for %s of %s at %s a unit, and take at most %d of a budget of %d.",
				english.Plural(plan.IngredientNeeds.Units(), "unit", ""), english.Plural(len(bids), "ingredient", ""),
				span(slices.Collect(maps.Values(plan.BidPrices))), game.BidCost(bids), plan.MaxAuctionBudget),
			fmt.Sprintf("About %.0f customers are expected and %.0f should be served, for a profit of about %.0f.", f.Customers, f.Served, f.Profit()),
		}
	}
	if !restrictive(s.Limits) {
		return reasons
	}
	free := unlimited()
	bound := s.broken(free).Describe()
	if len(bound) == 0 {
		return append(reasons, "No limit changed the plan.")
	}
	for _, limit := range bound {
		reasons = append(reasons, strings.TrimSuffix(limit, ".")+", and the plan was changed to keep to that.")
	}
	if cost := free.Forecast.Profit() - plan.Forecast.Profit(); cost >= 1 {
		return append(reasons, fmt.Sprintf("The limits probably cost about %.0f of this turn's profit.", cost))
	}
	return append(reasons, "The limits probably cost nothing in this turn.")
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

// broken is those of the limits that a plan does not keep to.
func (s Snapshot) broken(plan Plan) game.Limits {
	broken, bids := game.Limits{Sources: s.Limits.Sources}, plan.Bids()
	keeps := func(l game.Limits) bool {
		return slices.Equal(l.FitMenu(plan.RecipePool, s.Catalogue), plan.RecipePool) && slices.Equal(l.FitBids(bids, game.BidCost(bids)), bids)
	}
	for _, bound := range game.Bounds {
		var alone game.Limits
		if *bound.Of(&alone) = *bound.Of(&s.Limits); !keeps(alone) {
			*bound.Of(&broken) = *bound.Of(&alone)
		}
	}
	for _, name := range s.Limits.BannedDishes {
		if !keeps(game.Limits{BannedDishes: []string{name}}) {
			broken.BannedDishes = append(broken.BannedDishes, name)
		}
	}
	for _, name := range s.Limits.BannedIngredients {
		if !keeps(game.Limits{BannedIngredients: []string{name}}) {
			broken.BannedIngredients = append(broken.BannedIngredients, name)
		}
	}
	return broken
}
