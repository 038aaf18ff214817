package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/tally"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

const (
	// noticeable is the share of the forecast revenue that a cause must move to be named.
	noticeable = 0.05
	// badMiss is the relative error beyond which a forecast with no range of its own was wrong.
	badMiss = 0.3
)

// revision tells of a forecast that had moved far from the plan's before service began.
func (e evidence) revision() []string {
	if e.plan == nil || e.report == nil {
		return nil
	}
	planned, final := e.plan.Forecast, e.report.Forecast
	if final == (game.Forecast{}) || math.Abs(final.Profit()-planned.Profit()) <= 2*noticeable*planned.Revenue {
		return nil
	}
	return []string{sprintf("The plan expected a profit of %d from %s. For the stock that we won and the menu that we saved, that became %d from %d.",
		round(planned.Profit()), count(round(planned.Customers), "customer"), round(final.Profit()), round(final.Customers))}
}

// cause is one part of the gap between the forecast profit and the real one.
type cause struct {
	credits float64
	what    string
	context []string // sentences that follow it
}

// causes splits that gap into parts that add up to it, and names the large
// ones, largest first. Each of the first three holds the factors after it at
// their forecast: revenue is customers, times the share served, times the price.
func (e evidence) causes() []string {
	if e.report == nil || e.report.Forecast.Served <= 0 || e.report.Forecast.Customers <= 0 {
		return nil
	}
	f, o, accounts := e.report.Forecast, tally.Outcome(e.report.Summary), e.report.Accounts
	price, share := f.Revenue/f.Served, f.Served/f.Customers
	parts := []cause{
		{(o.Customers - f.Customers) * share * price, e.customersCause(f, o), e.field.shifts()},
		{(o.Served - o.Customers*share) * price, e.serviceCause(share), nil},
		{o.Revenue - o.Served*price, sprintf("A dish sold for %d on average, where the forecast had %d", meanPrice(e.report), round(price)), nil},
		{f.Spend - o.Spend, sprintf("The auction cost %d, where the forecast had %d", round(o.Spend), round(f.Spend)), nil},
		{float64(accounts.MarketRevenue - accounts.MarketCost - accounts.Fees), sprintf(
			"On the market we sold for %d and paid %d", accounts.MarketRevenue, accounts.MarketCost+accounts.Fees), nil},
	}
	slices.SortStableFunc(parts, func(a, b cause) int { return cmp.Compare(math.Abs(b.credits), math.Abs(a.credits)) })
	var sentences []string
	for _, part := range parts {
		if size := math.Abs(part.credits); size >= max(noticeable*f.Revenue, 1) {
			verb := map[bool]string{true: "cost", false: "gained"}[part.credits < 0]
			sentences = append(sentences, sprintf("%s. That %s about %d.", part.what, verb, round(size)))
			sentences = append(sentences, part.context...)
		}
	}
	if len(sentences) == 0 {
		return []string{"The forecast held: customers, service, prices and costs were each close to it."}
	}
	return sentences
}

func (e evidence) customersCause(f, o game.Forecast) string {
	what := sprintf("%s came, where the forecast had %d", count(e.report.Orders, "customer"), round(f.Customers))
	low, high := f.Customers*(1-badMiss), f.Customers*(1+badMiss)
	if e.plan != nil && e.plan.Belief != nil && e.plan.Forecast.Customers > 0 {
		scale := f.Customers / e.plan.Forecast.Customers // the range was drawn for the planned menu, not the final one
		low, high = e.plan.Belief.Customers[0]*scale, e.plan.Belief.Customers[1]*scale
		what += sprintf(" (80%% range %d to %d)", round(low), round(high))
	}
	switch {
	case !e.open() && o.Customers == 0:
	case o.Customers < math.Round(low):
		return "The forecast was too high: " + what
	case o.Customers > math.Round(high):
		return "The forecast was too low: " + what
	}
	return what
}

func (e evidence) serviceCause(share float64) string {
	what := sprintf("We served %d of %s, where the forecast had %d%%", e.report.Served, count(e.report.Orders, "order"), round(100*share))
	if lost := losses(e.report.Failures); len(lost) > 0 {
		what += sprintf(", and lost %d because %s", lost[0].Orders, lost[0].Why)
	}
	return what
}

func meanPrice(r *store.Report) int { return r.Accounts.DishRevenue / max(r.Served, 1) }
