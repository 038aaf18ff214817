package report

import (
	"slices"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// nearlyAll is the share of a limit on spending from which the bids count as held by it.
const nearlyAll = 0.9

// bindingLimit is a limit that the turn ran up against.
type bindingLimit struct {
	rule   string // as Limits.Describe words it
	effect string
}

// bindingLimits leaves out the limits that made no difference that can be seen.
func (e evidence) bindingLimits() []bindingLimit {
	var binding []bindingLimit
	for _, bound := range game.Bounds {
		alone := game.Limits{Sources: e.limits.Sources}
		value := *bound.Of(&e.limits)
		*bound.Of(&alone) = value
		if effect := e.effectOf(bound.Name, value); value > 0 && effect != "" {
			binding = append(binding, bindingLimit{alone.Describe()[0], effect})
		}
	}
	bans := game.Limits{Sources: e.limits.Sources, BannedDishes: e.limits.BannedDishes, BannedIngredients: e.limits.BannedIngredients}
	for _, rule := range bans.Describe() {
		binding = append(binding, bindingLimit{rule, "The plan did without it."})
	}
	return binding
}

// effectOf says how a bound held the turn back, or nothing if it did not.
func (e evidence) effectOf(bound string, value int) string {
	atBound := func(values []int, noun string) string {
		all := len(values)
		if n := len(slices.DeleteFunc(values, func(v int) bool { return v != value })); n > 0 {
			return sprintf("That limit held %d of %s.", n, count(all, noun))
		}
		return ""
	}
	switch {
	case bound == "max_price" && value >= game.MaxPrice, strings.HasPrefix(bound, "min_") && value <= 1:
		return "" // the game's own rules, under which every turn is played
	case bound == "min_price", bound == "max_price":
		return atBound(e.menu.Prices(), "dish")
	case bound == "min_bid", bound == "max_bid":
		return atBound(mapped(e.bids, func(b game.Bid) int { return b.Price }), "bid")
	case bound == "max_quantity":
		return atBound(mapped(e.bids, func(b game.Bid) int { return b.Quantity }), "bid")
	case bound == "max_menu_size" && len(e.menu) >= value:
		return "The menu was as long as that allows."
	case bound == "max_bid_rows" && len(e.bids) >= value, bound == "max_spend" && float64(game.BidCost(e.bids)) >= nearlyAll*float64(value):
		return "The bids went as far as that allows."
	case bound == "price_step" && value > 1 && len(e.menu) > 0, bound == "lot_size" && value > 1 && len(e.bids) > 0:
		return "The plan was rounded to fit."
	case bound == "max_cooking" && e.report != nil:
		if late := e.report.Failures[game.CustomerLeft] + e.report.Failures[game.ServiceEnded]; late > 0 {
			return sprintf("Orders had to queue, and %d could not be served in time.", late)
		}
	}
	return ""
}

// limitReasons names the limits that bound, and what a turn earned without them.
func (e evidence) limitReasons() []string {
	sentences := mapped(e.bindingLimits(), func(b bindingLimit) string { return b.rule + " " + b.effect })
	if then, now := e.unlimited, e.report; then != nil {
		which := map[bool]string{true: "that limit", false: "those limits"}[len(sentences) == 1]
		sentences = append(sentences, sprintf(
			"%s, the last without %s, made a profit of %d: it sold %s at %d on average and spent %d, against %d at %d and %d here.",
			turnName(then.Turn), which, then.Profit, count(then.Served, "dish"), meanPrice(then), then.Costs, now.Served, meanPrice(now), now.Costs))
	}
	return sentences
}
