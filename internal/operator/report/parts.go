package report

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/tally"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// newPrice is the change in the mean price, as a share of it, from which it is named.
const newPrice = 0.15

// walkPlan goes to the plan's forecast, by way of what it would have expected without
// the given limits. Its first part leads there.
func (p *played) walkPlan(w *walk, reference *played, limits []limit) {
	if limits = slices.DeleteFunc(slices.Clone(limits), func(l limit) bool { return l.cost < 1 }); len(limits) == 0 {
		p.walkOutlook(w, reference, cmp.Or(p.plan, &strategy.Plan{Forecast: p.forecast()}).Forecast, "")
		return
	}
	planned, alone := p.plan.Forecast.Profit(), 0.0
	for _, limit := range limits {
		alone += limit.cost
	}
	free := *p.plan.Unlimited
	if slices.ContainsFunc(p.binding, func(l limit) bool { return l.cost >= 1 && l.shared(reference) }) {
		free = game.Forecast{Revenue: planned + alone}
	}
	p.walkOutlook(w, reference, free, pick(len(limits) > 1, "without the limits, ", "without the limit, "))
	// Limits overlap, so what they cost together is shared out by what each costs alone.
	at := free.Profit()
	for _, limit := range limits {
		at -= (free.Profit() - planned) * limit.cost / alone
		w.to(at, ByLimit, "", pick(len(limits) > 1, "that is its share, as the plan expected %d with the limits and %d without", "the plan expected %d with it and %d without"),
			round(planned), round(free.Profit())).behind = limit.influence
	}
}

// walkOutlook goes from what the reference turn made to what a plan expected.
func (p *played) walkOutlook(w *walk, reference *played, f game.Forecast, without string) {
	if reference == nil {
		w.to(f.Profit(), ByPlan, "", "")
		return
	}
	subject, then := "The plan's outlook", reference.report
	if was, is, changed := priceChange(reference, f); changed && without == "" { // a price that was never asked is not named
		subject = sprintf("%s the mean price from %d to %d", pick(is > was, "Raising", "Lowering"), was, is)
	}
	if reference.plan != nil && p.plan != nil && reference.plan.Policy != p.plan.Policy {
		subject += sprintf(", with the policy %s in place of %s,", p.plan.Policy, reference.plan.Policy)
	}
	w.to(f.Profit(), ByPlan, subject, "%sthe plan expected %d%s, where %s had made %d from %s", without, round(f.Profit()),
		pick(f.Served > 0, " from "+count(round(f.Served), "dish"), ""), turnName(then.Turn), then.Profit, count(then.Served, "dish"))
}

// priceChange compares a forecast's mean price with the one that the reference turn got.
func priceChange(reference *played, f game.Forecast) (was, is int, changed bool) {
	if reference == nil || reference.report.Served == 0 || f.Served <= 0 {
		return 0, 0, false
	}
	was, is = round(meanPrice(tally.Outcome(reference.report.Summary))), round(meanPrice(f))
	return was, is, math.Abs(float64(is-was)) > newPrice*float64(was)
}

func meanPrice(f game.Forecast) float64 { return pick(f.Served > 0, f.Revenue/f.Served, 0) }

// walkMenu goes from the plan's forecast to that of the engine's menu after the auction, and on to the last one.
func (p *played) walkMenu(w *walk, engines float64) {
	const moved = "the forecast went from %d to %d"
	if wanted, won := p.unitsBidFor(); won < wanted {
		w.to(engines, ByStock, "The stock", "once we had won %d of the %s that we bid for, "+moved, won, count(wanted, "unit"), w.at, round(engines))
	} else {
		w.to(engines, ByStock, "The final menu", "after the auction "+moved, w.at, round(engines))
	}
	w.to(p.forecast().Profit(), ByModel, "The Chef's model", "with its changes to the menu "+moved, w.at, round(p.forecast().Profit()))
}

// walkOutcome goes from the plan's forecast to the profit.
func (p *played) walkOutcome(w *walk, reference *played) {
	r, f, o := p.report, p.forecast(), tally.Outcome(p.report.Summary)
	engines := f
	if i := slices.IndexFunc(r.Edits, func(edit game.Edit) bool { return edit.Tool == game.ToolSaveMenu }); i >= 0 {
		engines = r.Edits[i].Before
	}
	p.walkMenu(w, engines.Profit())
	if price := meanPrice(f); price > 0 && f.Customers > 0 {
		// The stock was bought for the forecast, so customers beyond it count only if we served
		// them. Otherwise they would show as a large gain, and their orders as an equal loss.
		due := max(o.Served, min(o.Customers*f.Served/f.Customers, f.Served))
		w.to(due*price-f.Spend, ByCustomers, pick(due < f.Served, "Fewer customers", "More sales"), "%s", p.customersClause(reference, f, due))
		w.to(o.Served*price-f.Spend, ByService, "Lost orders", "we served %d of %s, where %s could be expected%s", r.Served, count(r.Orders, "order"), about(due), p.commonestLoss())
		w.to(o.Revenue-f.Spend, ByPrice, "The mix of dishes", "they sold for %d on average, where the forecast had %d", round(meanPrice(o)), round(price))
	} else {
		w.to(o.Revenue-f.Spend, ByCustomers, "Sales", "we sold %s, where the forecast had none", count(r.Served, "dish"))
	}
	w.to(o.Profit(), ByAuction, "The bids", "the auction took %d, where the forecast had %d", r.Accounts.AuctionCost, round(f.Spend))
	w.to(float64(r.Profit), ByMarket, "The market", "we sold for %d there and paid %d", r.Accounts.MarketRevenue, r.Accounts.MarketCost+r.Accounts.Fees)
}

// about keeps a decimal in a small forecast, where a fraction of a customer is a large part of the profit.
func about(forecast float64) string {
	return pick(forecast < 10, strings.TrimSuffix(sprintf("%.1f", forecast), ".0"), sprintf("%d", round(forecast)))
}

func (p *played) customersClause(reference *played, f game.Forecast, due float64) string {
	r := p.report
	clause := sprintf("%s came, where the forecast had %s", count(r.Orders, "customer"), pick(round(f.Customers) == r.Orders, sprintf("%.1f", f.Customers), about(f.Customers)))
	if r.Served > 0 && due == float64(r.Served) && about(due/f.Served*f.Customers) != about(float64(r.Orders)) {
		clause = sprintf("%s came and we served %d, where the forecast had %s and %s", count(r.Orders, "customer"), r.Served, about(f.Customers), about(f.Served))
	}
	if was, is, changed := priceChange(reference, f); changed {
		return sprintf("at a mean price of %d, against %d in %s, %s", is, was, turnName(reference.turn), clause)
	}
	return clause
}

func (p *played) commonestLoss() string {
	if lost := losses(p.report.Failures); len(lost) > 0 {
		return " (most often " + lost[0].Why + ")"
	}
	return ""
}

func (p *played) unitsBidFor() (wanted, won int) {
	for _, line := range cmp.Or(p.report, &store.Report{}).Auction {
		wanted, won = wanted+line.Wanted, won+line.Won
	}
	return wanted, won
}
