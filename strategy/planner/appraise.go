package planner

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/brigata-di-cucina/cucina/strategy/planner/demand"
	"github.com/brigata-di-cucina/cucina/strategy/planner/ladder"
)

// These make the trust region: a menu unlike any seen must promise more. The
// first four multiply the models' recent error, so it widens while they predict well.
const (
	noveltyPenalty = 0.6
	spreadPenalty  = 0.25 // for very uneven prices, on which the models disagree most
	changePenalty  = 0.2
	// inertia favours the very menu of the last turn. Customers may resent a
	// change, and near the best price a small one gains nothing.
	inertia = 0.1
	// leapPenalty is for each unit by which the logarithm of the mean price lies
	// more than freeLeap beyond those that we have played. It is in full from turn 6.
	leapPenalty = 1
	freeLeap    = 0.3
	// skewPenalty is against a few dear dishes among many cheap ones. Such a menu
	// gains only if customers judge it in just the way that a model says.
	skewPenalty = 1.2
	freeSkew    = 0.1
)

// How much of the ingredients' cost counts against a menu.
const (
	// plentyCost allows for the safety stock, which is wasted.
	plentyCost = 1.4
	// scarceCost is lower, because what we buy then shortens the rivals' menus.
	scarceCost = 0.35
)

// appraisal is what a menu is worth.
type appraisal struct {
	profits   [demand.Scenarios]float64
	value     float64 // the sure profit that would be as good
	risk      float64 // see demand.Response
	customers float64
}

type pricedTier struct {
	tier
	rung int
}

// appraise estimates a menu's profit, with stock as one pool. A simulation would
// be truer, but takes a hundred times as long.
func (d *designer) appraise(menu []pricedTier) appraisal {
	orders := d.orders(menu)
	var customers, revenue [demand.Scenarios]float64
	var dishes, cost, units float64 // the last two are means over the scenarios
	for at, t := range menu {
		price := float64(d.limits.price(ladder.Prices[t.rung]))
		dishes += float64(len(t.Members))
		for i := range orders {
			n := orders[i][at]
			customers[i], revenue[i] = customers[i]+n, revenue[i]+n*price
			cost, units = cost+n*t.cost/demand.Scenarios, units+n*t.units/demand.Scenarios
		}
	}
	a := appraisal{profits: revenue, risk: d.response.Risk, customers: stat.Mean(customers[:], nil)}
	if cost > 0 {
		capacity := d.capacity(dishes, cost/a.customers, units/a.customers)
		for i := range customers {
			load := customers[i] / capacity
			served := 1 / math.Sqrt(math.Sqrt(1+load*load*load*load)) // min(1, 1/load), rounded off
			a.profits[i] *= served * d.goodwill.factor(served*customers[i], (1-served)*customers[i])
		}
	}
	spend := d.spend(cost)
	a.value = certaintyEquivalent(a.profits[:])*math.Exp(-d.penalty(&d.response)) - spend
	for i := range a.profits {
		a.profits[i] -= spend
	}
	return a
}

// orders sorts the menu by price, and gives each tier's orders in each scenario.
func (d *designer) orders(menu []pricedTier) [][]float64 {
	slices.SortStableFunc(menu, func(a, b pricedTier) int { return a.rung - b.rung })
	d.listings = d.listings[:0]
	for _, t := range menu {
		d.listings = append(d.listings, demand.Listing{Dishes: t.Dishes, Rung: t.rung, Part: 1})
	}
	d.outlook.Settled(d.listings, &d.response)
	return d.response.Orders
}

func (p *Planner) penalty(r *demand.Response) float64 {
	maturity := clamp(float64(p.turnsSeen-1)/4, 0, 1)
	venture := min(1, 0.4+r.Leap/freeLeap) // a price between two that were played is the safer guess
	return noveltyPenalty*venture*r.Risk + spreadPenalty*r.Spread + changePenalty*r.Change +
		leapPenalty*maturity*max(0, r.Leap-freeLeap) + skewPenalty*max(0, r.Skew-freeSkew)
}

func (r *resources) spend(cost float64) float64 {
	switch {
	case r.spent:
		return 0
	case r.scarce:
		return scarceCost * min(r.funds, cost)
	}
	return min(r.funds, plentyCost*cost)
}

// certaintyEquivalent is the sure revenue that is as good as the scenarios',
// under a logarithmic utility. So one hopeful model cannot outvote the rest.
func certaintyEquivalent(revenues []float64) float64 {
	const cushion = 0.4 // of the mean, so that a scenario with no customer is no veto
	mean := stat.Mean(revenues, nil) + 1e-9
	product := 1.0
	for _, revenue := range revenues {
		product *= revenue/mean + cushion
	}
	return mean * (math.Pow(product, 1/float64(len(revenues))) - cushion)
}

// capacity is how many portions of a given cost and size the funds will serve.
// The more kinds of ingredient a menu calls for, the more of the stock is in the wrong place.
func (d *designer) capacity(dishes, cost, units float64) float64 {
	const misplaced = 0.3
	all := float64(len(d.options))
	kinds, stock := all*(1-math.Exp(-dishes*units/all)), d.funds/cost*units
	return max(stock-misplaced*math.Sqrt(kinds*stock), stock/10) / units
}
