package report

import (
	"slices"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/strategy"
)

const (
	// nearlyAll is the share of a limit on spending from which the bids count as held by it.
	nearlyAll = 0.9
	// heavyShare is the share of the forecast profit from which a limit's cost weighs on a turn.
	heavyShare = 0.1
)

// bindingLimit is a limit that the turn ran up against.
type bindingLimit struct {
	*influence
	// priced means that the plan says what the limit cost. Plans of older releases do
	// not, nor does one that was made before the limit came.
	priced    bool
	cost      float64
	heavy     bool               // it cost much, or it held most of the dishes or bids
	inKitchen bool               // it holds up service, and leaves the plan as it is
	heldIn    func(*played) bool // whether another turn was played under it too
}

// bindingLimits leaves out the limits that made no difference that can be seen.
func (e evidence) bindingLimits() []bindingLimit {
	var binding []bindingLimit
	for _, bound := range game.Bounds {
		alone := game.Limits{Sources: e.limits.Sources}
		value := *bound.Of(&e.limits)
		*bound.Of(&alone) = value
		if effect, heavy := e.effectOf(bound.Name, value); value > 0 {
			if limit := e.newLimit(alone, effect, heavy); effect != "" || limit.priced {
				limit.over, limit.inKitchen = e.partsHeldBy(bound.Name, alone, heavy), bound.Name == "max_cooking"
				binding = append(binding, limit)
			}
		}
	}
	bans := game.Limits{Sources: e.limits.Sources, BannedDishes: e.limits.BannedDishes, BannedIngredients: e.limits.BannedIngredients}
	if !bans.IsZero() {
		binding = append(binding, e.newLimit(bans, "", false))
	}
	return append(binding, e.cutBudget()...)
}

func (e evidence) newLimit(alone game.Limits, effect string, heavy bool) bindingLimit {
	rules := alone.Describe()
	rule := strings.TrimSuffix(rules[0], ".")
	if len(rules) > 1 {
		rule += sprintf(", with %s", count(len(rules)-1, "other name"))
	}
	limit := bindingLimit{
		influence: &influence{kind: ByLimit, limit: rule, clause: rule}, heavy: heavy,
		heldIn: func(p *played) bool { return p.limits.Merge(alone).Equal(p.limits) },
	}
	if effect != "" {
		limit.clause += ", and that limit " + effect
	}
	if e.plan == nil || e.plan.Unlimited == nil {
		return limit
	}
	if i := slices.IndexFunc(e.plan.LimitCosts, func(c strategy.LimitCost) bool { return c.Limits.Equal(alone) }); i >= 0 {
		limit.priced, limit.cost = true, e.plan.LimitCosts[i].Cost
		limit.heavy = heavy || limit.cost > heavyShare*e.plan.Unlimited.Profit()
	}
	return limit
}

// effectOf says how a bound held the turn back, or nothing if it did not, and whether that was heavily.
func (e evidence) effectOf(bound string, value int) (effect string, heavy bool) {
	atBound := func(values []int, noun string) (string, bool) {
		all := len(values)
		if n := len(slices.DeleteFunc(values, func(v int) bool { return v != value })); n > 0 {
			return sprintf("held %d of %s", n, count(all, noun)), 2*n >= all
		}
		return "", false
	}
	switch {
	case bound == "max_price" && value >= game.MaxPrice, strings.HasPrefix(bound, "min_") && value <= 1:
		// These are the game's own rules, under which every turn is played.
	case bound == "min_price", bound == "max_price":
		return atBound(e.menu.Prices(), "dish")
	case bound == "min_bid", bound == "max_bid":
		return atBound(mapped(e.bids, func(b game.Bid) int { return b.Price }), "bid")
	case bound == "max_quantity":
		return atBound(mapped(e.bids, func(b game.Bid) int { return b.Quantity }), "bid")
	case bound == "max_menu_size" && len(e.menu) >= value:
		return "cut the menu short", true
	case bound == "max_bid_rows" && len(e.bids) >= value, bound == "max_spend" && float64(game.BidCost(e.bids)) >= nearlyAll*float64(value):
		return "cut the bids short", true
	case bound == "max_cooking" && e.report != nil:
		if late := e.report.Failures[game.CustomerLeft] + e.report.Failures[game.ServiceEnded]; late > 0 {
			return "made orders queue", 2*late >= e.report.Failed
		}
	}
	return "", false
}

// partsHeldBy lists the parts after the plan that a bound can bring about. A plan
// can misjudge a limit: it expects customers at a forced price, or stock for a capped bid.
func (e evidence) partsHeldBy(bound string, alone game.Limits, heavy bool) []Kind {
	if !heavy {
		return nil
	}
	held := map[string][]Kind{
		"min_price": {ByCustomers}, "max_menu_size": {ByCustomers}, "max_price": {ByPrice},
		"max_bid": {ByStock}, "max_quantity": {ByService}, "max_spend": {ByService}, "max_cooking": {ByService},
	}[bound]
	if e.plan != nil && e.firstPlan.Forecast == e.plan.Forecast && !e.firstPlan.Limits.Merge(alone).Equal(e.firstPlan.Limits) {
		held = append(held, ByStock) // it came after the auction, so only the last forecast knew of it
	}
	return held
}

// cutBudget is the auction's budget, if the bids took most of it and it was less than earlier turns spent.
func (e evidence) cutBudget() []bindingLimit {
	if e.plan == nil || e.plan.MaxAuctionBudget == e.limits.MaxSpend {
		return nil
	}
	budget := float64(e.plan.MaxAuctionBudget)
	spentMore := func(costs int) bool { return nearlyAll*float64(costs) > budget }
	if len(e.bids) > 0 && float64(game.BidCost(e.bids)) < budget/2 || !slices.ContainsFunc(e.earlier, func(l store.TurnLine) bool { return spentMore(l.Costs) }) {
		return nil
	}
	const rule = "The bids may take only MAX_AUCTION_SHARE of the balance"
	return []bindingLimit{{
		influence: &influence{kind: ByLimit, limit: rule, clause: rule + sprintf(", and that limit left a budget of %d", e.plan.MaxAuctionBudget)},
		heavy:     true, heldIn: func(p *played) bool { return p.report == nil || !spentMore(p.report.Costs) },
	}}
}

// withoutLimits is the forecast of the plan without its limits, and those that make
// the difference. If that is not on record, it is the plan's own, and no limits.
func (e evidence) withoutLimits() (game.Forecast, []bindingLimit) {
	priced := slices.DeleteFunc(slices.Clone(e.binding), func(b bindingLimit) bool { return !b.priced })
	for _, limit := range e.binding {
		// A limit that came in mid-turn has the turn's first plan to show what it cost.
		if first := (&played{limits: e.firstPlan.Limits}); limit.heavy && !limit.priced && !limit.inKitchen && !limit.heldIn(first) {
			return e.firstPlan.Forecast, []bindingLimit{limit}
		}
	}
	if len(priced) == 0 || e.plan.Unlimited.Profit() <= e.plan.Forecast.Profit() ||
		e.unpricedLimit() != nil && !slices.ContainsFunc(priced, func(b bindingLimit) bool { return b.heavy }) {
		return e.plan.Forecast, nil
	}
	return *e.plan.Unlimited, priced
}

// unpricedLimit is a limit that weighed on the plan, which does not say by how much.
// The turn without it then stands in for the plan without it.
func (e evidence) unpricedLimit() *influence {
	for _, limit := range e.binding {
		if limit.heavy && !limit.priced && !limit.inKitchen {
			return limit.influence
		}
	}
	return nil
}
