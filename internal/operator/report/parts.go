package report

import (
	"math"
	"slices"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/tally"
)

// newPrice is the change in the mean price, as a share of it, from which it is named.
const newPrice = 0.15

// walkPlan goes to the plan's forecast, by way of what it would have expected
// without its limits and its trial. Its first part leads to that.
func (e evidence) walkPlan(w *walk) {
	if e.plan == nil {
		w.to(e.forecast().Profit(), ByPlan, e.outlook(e.forecast(), e.forecast().Profit(), ""))
		return
	}
	planned, usual := e.plan.Forecast, e.plan.Forecast
	var without []string
	if belief := e.plan.Belief; belief != nil && belief.Usual != nil {
		usual, without = *belief.Usual, append(without, "its trial")
	}
	free, limits := e.withoutLimits()
	basis, first := usual, usual.Profit()+free.Profit()-planned.Profit()
	if limits != nil {
		basis, without = free, append(without, "its limits")
	}
	if outlook := w.to(first, ByPlan, e.outlook(basis, first, strings.Join(without, " and "))); limits == nil && outlook.credits < 0 {
		outlook.behind = e.unpricedLimit()
	}
	e.walkLimits(w, limits, free.Profit())
	w.to(planned.Profit(), ByTrial, sprintf("it expected %d, where its usual menu had %d", round(planned.Profit()), round(usual.Profit())))
}

// walkLimits shares out what the limits cost together, in proportion to what each costs alone.
func (e evidence) walkLimits(w *walk, limits []bindingLimit, free float64) {
	planned, start, whole := e.plan.Forecast.Profit(), float64(w.at), 0.0
	clause := sprintf("the plan expected %d with it and %d without", round(planned), round(free))
	if len(limits) > 1 {
		clause = sprintf("the plan expected %d with all its limits and %d without", round(planned), round(free))
	}
	for _, limit := range limits {
		whole += max(limit.cost, 1)
	}
	for _, limit := range limits {
		start -= (free - planned) * max(limit.cost, 1) / whole
		w.to(start, ByLimit, clause).behind = limit.influence
	}
}

// outlook sets what a plan expected against what the reference turn made.
func (e evidence) outlook(f game.Forecast, profit float64, without string) string {
	if e.reference == nil {
		return ""
	}
	then := e.reference.report
	expected := sprintf("expected %d from %s, where %s had made %d from %d", round(profit), count(round(f.Served), "dish"), turnName(then.Turn), then.Profit, then.Served)
	if was, is, changed := e.priceChange(f); changed {
		verb := map[bool]string{true: "raised", false: "lowered"}[is > was]
		expected = sprintf("%s the mean price from %d to %d and %s", verb, was, is, expected)
	}
	switch old := e.reference.plan; {
	case without != "":
		return "before " + without + ", the plan " + expected
	case old != nil && e.plan != nil && old.Policy != e.plan.Policy:
		return sprintf("with the policy %s in place of %s, the plan %s", e.plan.Policy, old.Policy, expected)
	case !e.limits.Merge(e.reference.limits).Equal(e.limits):
		return "with a limit lifted, the plan " + expected
	}
	return "the plan " + expected
}

// priceChange compares a forecast's mean price with the one that the reference turn got.
func (e evidence) priceChange(f game.Forecast) (was, is int, changed bool) {
	if e.reference == nil || f.Served <= 0 {
		return 0, 0, false
	}
	was, is = round(meanPrice(tally.Outcome(e.reference.report.Summary))), round(meanPrice(f))
	return was, is, math.Abs(float64(is-was)) > newPrice*float64(was)
}

func meanPrice(f game.Forecast) float64 {
	if f.Served <= 0 {
		return 0
	}
	return f.Revenue / f.Served
}

// walkOutcome goes from the plan's forecast to the last one, and from there to the profit.
func (e evidence) walkOutcome(w *walk) {
	f, o, accounts := e.forecast(), tally.Outcome(e.report.Summary), e.report.Accounts
	engines := f.Profit()
	if i := slices.IndexFunc(e.report.Edits, func(edit game.Edit) bool { return edit.Tool == game.ToolSaveMenu }); i >= 0 {
		engines = e.report.Edits[i].Before.Profit()
	}
	w.to(engines, ByStock, sprintf("%s, the forecast went from %d to %d", e.stockClause(), w.at, round(engines)))
	w.to(f.Profit(), ByModel, sprintf("the Chef's model changed the menu, and the forecast went from %d to %d", w.at, round(f.Profit())))

	if price := meanPrice(f); price > 0 && f.Customers > 0 {
		due := dueToBeServed(f, o)
		w.to(due*price-f.Spend, ByCustomers, e.customersClause(f, due))
		w.to(o.Served*price-f.Spend, ByService, e.serviceClause(due))
		w.to(o.Revenue-f.Spend, ByPrice, sprintf("a dish sold for %d on average, where the forecast had %d", round(meanPrice(o)), round(price)))
	} else {
		w.to(o.Revenue-f.Spend, ByCustomers, sprintf("we sold %s, where the forecast had none", count(e.report.Served, "dish")))
	}
	w.to(o.Profit(), ByAuction, sprintf("the auction took %d, where the forecast had %d", accounts.AuctionCost, round(f.Spend)))
	w.to(float64(e.report.Profit), ByMarket, sprintf("on the market we sold for %d and paid %d", accounts.MarketRevenue, accounts.MarketCost+accounts.Fees))
}

func (e evidence) stockClause() string {
	switch wanted, won := unitsBidFor(e.report.Auction); {
	case wanted == 0:
		return "with nothing bid for"
	case won < wanted:
		return sprintf("once we had won %d of the %s that we bid for", won, count(wanted, "unit"))
	}
	return "for the menu that we saved after the auction"
}

// dueToBeServed is how many of the customers who came should have been served. The
// stock was bought for the forecast, so more than that count only if we did serve
// them. Otherwise they would show as a large gain, and their orders as an equal loss.
func dueToBeServed(f, o game.Forecast) float64 {
	return max(o.Served, min(o.Customers*f.Served/f.Customers, f.Served))
}

// about keeps a decimal in a small forecast, where a fraction of a customer is a large part of the profit.
func about(forecast float64) string {
	if forecast < 10 {
		return strings.TrimSuffix(sprintf("%.1f", forecast), ".0")
	}
	return sprintf("%d", round(forecast))
}

func (e evidence) customersClause(f game.Forecast, due float64) string {
	clause := sprintf("%s came, where the forecast had %s", count(e.report.Orders, "customer"), about(f.Customers))
	if served := e.report.Served; served > 0 && due == float64(served) && about(due/f.Served*f.Customers) != about(float64(e.report.Orders)) {
		clause = sprintf("%s came and we served %d, where the forecast had %s and %s", count(e.report.Orders, "customer"), served, about(f.Customers), about(f.Served))
	}
	if was, is, changed := e.priceChange(f); changed && e.open() {
		return sprintf("at a mean price of %d, against %d in %s, %s", is, was, turnName(e.reference.turn), clause)
	}
	return clause
}

func (e evidence) serviceClause(due float64) string {
	clause := sprintf("we served %d of %s, where %s could be expected", e.report.Served, count(e.report.Orders, "order"), about(due))
	if lost := losses(e.report.Failures); len(lost) > 0 {
		clause += " (most often " + lost[0].Why + ")"
	}
	return clause
}

func unitsBidFor(lines []game.AuctionLine) (wanted, won int) {
	for _, line := range lines {
		wanted, won = wanted+line.Wanted, won+line.Won
	}
	return wanted, won
}
