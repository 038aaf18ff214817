package planner

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy/planner/demand"
)

// resources is what a menu has to live on: credits before the auction, and units of stock after it.
type resources struct {
	costs  []float64 // of a portion of each dish; +Inf if it cannot be had
	funds  float64
	scarce bool // the least bids would not win enough
	spent  bool // so that using them costs nothing more
}

// design is a menu, best dishes first, and why it was chosen.
type design struct {
	menu       []offer
	experiment string
	usual      []offer // the menu that the experiment replaces
	verdict    *Verdict
}

// designer searches for the menu with the highest value.
type designer struct {
	*Planner
	resources
	ranked []int // the dishes that can be listed, best first
	sizes  []int // the lengths of menu that are weighed
	tried  []*trial
	known  map[shape]*trial
}

// trial is a menu that has been appraised.
type trial struct {
	shape                     shape
	menu                      []offer
	customers, bills, profits [demand.Scenarios]float64
	view                      *demand.Menu
	value                     float64 // the sure profit that would be as good
	risk                      float64 // how far that lies below the mean profit
}

// design chooses dishes and prices.
func (p *Planner) design(r resources) design {
	d := &designer{Planner: p, resources: r, ranked: p.shortlist(p.rank(r), r.spent), known: map[shape]*trial{}}
	switch {
	case len(d.ranked) == 0:
		return design{verdict: p.declined("No dish can be listed.")}
	case p.opening:
		return design{menu: p.openingMenu(d.ranked), verdict: p.declined("No turn has been seen, so there is nothing to weigh it by.")}
	}
	best := d.search()
	for _, menu := range p.seen.bestSellers(p.snapshot.Self, p.since) {
		if menu = d.listable(menu); len(menu) > 0 {
			t := d.appraise(menu)
			if p.seen.played(p.snapshot.Self, t.view) {
				t.value += inertia * math.Abs(t.value)
			}
			if t.value > best.value {
				best = t
			}
		}
	}
	if r.spent { // an experiment needs stock that was bought for it
		return design{menu: best.menu}
	}
	return d.explore(best)
}

// inertia favours a menu that has sold well for us. Customers may resent a change,
// and near the best price a small one gains nothing.
const inertia = 0.02

// listable is as much of a menu as the limits and the resources allow.
func (d *designer) listable(menu []offer) []offer {
	allowed := make([]bool, len(d.costs))
	for _, dish := range d.ranked {
		allowed[dish] = true
	}
	var kept []offer
	for _, o := range menu {
		if allowed[o.dish] {
			kept, allowed[o.dish] = append(kept, offer{o.dish, d.price(o.dish, o.price)}), false
		}
	}
	return kept
}

// price is the nearest that is allowed, unless a baseline's rule sets it.
func (p *Planner) price(dish, price int) int {
	if p.baseline.Pricing != nil {
		price = p.baseline.Pricing(p.catalogue.Recipes()[dish])
	}
	if p.limits.MinPrice == 0 && p.limits.MaxPrice == 0 && p.limits.PriceStep == 0 {
		return clamp(price, 1, game.MaxPrice)
	}
	least, most := p.limits.PriceRange()
	return clamp(price-price%max(p.limits.PriceStep, 1), least, most)
}

// A price that crosses a threshold loses the whole turn, and shows little of where
// the threshold lies. So a long step beyond the prices that were paid is discounted.
const freeLeap, leapPenalty = 0.36, 2

// appraise estimates a menu's profit, with stock as one pool. A simulation would
// be truer, but takes a hundred times as long.
func (d *designer) appraise(menu []offer) *trial {
	var cost, units float64 // of a mean portion
	for _, o := range menu {
		cost, units = cost+d.costs[o.dish], units+float64(d.catalogue.dishes[o.dish].units)
	}
	n := float64(len(menu))
	cost, units = cost/n, units/n
	view := d.catalogue.view(menu)
	r, capacity := d.respond(menu, view), d.capacity(n, cost, units)
	t := &trial{menu: menu, view: view, customers: r.Customers, bills: r.Bill}
	reached := math.Exp(-leapPenalty * max(0, r.Leap-freeLeap))
	for i, customers := range r.Customers {
		served := customers * servedShare(customers/capacity)
		t.profits[i] = reached * served * r.Bill[i] * courtesy(served, customers-served)
	}
	spend := d.spend(cost * stat.Mean(r.Customers[:], nil))
	sure := certaintyEquivalent(t.profits[:])
	t.value, t.risk = sure-spend, stat.Mean(t.profits[:], nil)-sure
	for i := range t.profits {
		t.profits[i] -= spend
	}
	d.tried = append(d.tried, t)
	return t
}

// servedShare is min(1, 1/load), rounded off.
func servedShare(load float64) float64 { return 1 / math.Sqrt(math.Sqrt(1+load*load*load*load)) }

// spend is how much of the ingredients' cost counts against a menu. Scarce ones count
// for nothing, because what we buy then shortens the rivals' menus.
func (r *resources) spend(cost float64) float64 {
	const withSafetyStock = 1.4
	if r.spent || r.scarce {
		return 0
	}
	return min(r.funds, withSafetyStock*cost)
}

// certaintyEquivalent is the sure revenue that is as good as the scenarios',
// under a logarithmic utility. So a few hopeful scenarios cannot outvote the
// rest, and the cushion keeps one with no customer from being a veto.
func certaintyEquivalent(revenues []float64) float64 {
	const cushion = 0.6
	mean, product := stat.Mean(revenues, nil)+1e-9, 1.0
	for _, revenue := range revenues {
		product *= revenue/mean + cushion
	}
	return mean * (math.Pow(product, 1/float64(len(revenues))) - cushion)
}

// capacity is how many portions of a given cost and size the funds will serve.
// The more kinds of ingredient a menu calls for, the more of the stock is in the wrong place.
func (d *designer) capacity(dishes, cost, units float64) float64 {
	const misplaced = 0.3
	if cost == 0 {
		return math.Inf(1)
	}
	all := float64(len(d.options))
	kinds, stock := all*(1-math.Exp(-dishes*units/all)), d.funds/cost*units
	return max(stock-misplaced*math.Sqrt(kinds*stock), stock/10) / units
}
