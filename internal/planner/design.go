package planner

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// tiers is how many groups the ranked dishes are cut into. A group is on
	// the menu or off it, at one price.
	tiers = 12
	off   = -1
	// costShare of the ingredients' cost counts against a menu. Tuned: where they
	// are dear they are also scarce, and what we buy shortens the rivals' menus.
	costShare = 0.5
)

// resources is what a menu has to live on: credits before the auction, and units of stock after it.
type resources struct {
	costs []float64 // of a portion of each dish; +Inf if it cannot be had
	funds float64
	spent bool // so that using them costs nothing more
}

type tier struct {
	dishes []int
	cost   float64     // of a portion, on average
	units  float64     // in a portion
	appeal [][]float64 // by scenario and taste, of all its dishes together
}

// layout is each tier's rung, or off.
type layout [tiers]int

// designer searches for the menu with the highest expected profit.
type designer struct {
	*Planner
	resources
	tiers []tier

	own           menuModel
	listed        []int // the tier on each dish group
	pulls, orders []float64
}

// design chooses dishes and prices. The best dishes come first.
func (p *Planner) design(m resources) []offer {
	d := &designer{Planner: p, resources: m, pulls: make([]float64, tiers), orders: make([]float64, tiers)}
	if d.cut(p.shortlist(p.rank(m), m.spent)); len(d.tiers) == 0 {
		return nil
	}
	var menu []offer
	for i, rung := range d.search() {
		if rung == off {
			continue
		}
		for _, dish := range d.tiers[i].dishes {
			menu = append(menu, offer{dish, p.price(dish, rung)})
		}
	}
	return menu
}

func (p *Planner) price(dish, rung int) int {
	if p.pricing != nil {
		return p.limits.price(p.pricing(p.catalogue.Recipes()[dish]))
	}
	return p.limits.price(ladder[rung])
}

// rank orders the dishes that can be had by their appeal, and by cost, which
// matters more the tighter the funds.
func (p *Planner) rank(m resources) []int {
	const likelyShare = 0.3 // of all customers
	var ranked []int
	var customers, costs float64
	for j, cost := range m.costs {
		if cost <= m.funds && !p.limits.banned[j] {
			ranked, costs = append(ranked, j), costs+cost
		}
	}
	for i := range p.scenarios {
		customers += p.scenarios[i].Customers / scenarios
	}
	needed := likelyShare * customers * costs / float64(max(len(ranked), 1))
	scores, thrift := p.appeals(), clamp(needed/max(m.funds, 1), 0.25, 2)
	for _, j := range ranked {
		scores[j] /= math.Pow(m.costs[j]+1, thrift)
	}
	slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return ranked
}

// appeals weighs each taste's liking for a dish by the money that it has to spend.
func (p *Planner) appeals() []float64 {
	appeals := make([]float64, len(p.catalogue.dishes))
	for i := range p.scenarios {
		for k := range p.scenarios[i].segments {
			c, spending := &p.scenarios[i].segments[k], 0.0
			for rung, n := range &c.budgets {
				spending += n * float64(ladder[rung])
			}
			floats.AddScaled(appeals, spending/floats.Sum(c.byDish), c.byDish)
		}
	}
	return appeals
}

// cut makes tiers that grow down the ranking, so that the best dishes are priced most finely.
func (d *designer) cut(ranked []int) {
	for from := 0; from < len(ranked); {
		part := float64(len(d.tiers)+1) / tiers
		to := max(from+1, int(math.Round(float64(len(ranked))*part*math.Sqrt(part))))
		c := tier{dishes: ranked[from:to], appeal: make([][]float64, len(d.scenarios))}
		for _, j := range c.dishes {
			c.cost += d.costs[j] / float64(len(c.dishes))
			c.units += float64(d.catalogue.dishes[j].units) / float64(len(c.dishes))
		}
		for i := range d.scenarios {
			c.appeal[i] = make([]float64, len(d.scenarios[i].segments))
			for k := range c.appeal[i] {
				for _, j := range c.dishes {
					c.appeal[i][k] += d.scenarios[i].segments[k].byDish[j]
				}
			}
		}
		d.tiers, from = append(d.tiers, c), to
	}
}

// value estimates a layout's profit, with stock as one pool. A simulation would
// be truer, but takes a hundred times as long.
func (d *designer) value(l *layout) float64 {
	dishes := d.lay(l)
	if dishes == 0 {
		return math.Inf(-1)
	}
	var customers, revenue [scenarios]float64
	var cost, units float64 // on average
	for i := range d.scenarios {
		for at, orders := range d.expect(i) {
			c := &d.tiers[d.listed[at]]
			customers[i], revenue[i] = customers[i]+orders, revenue[i]+orders*d.own.groups[at].price
			cost, units = cost+orders*c.cost/scenarios, units+orders*c.units/scenarios
		}
	}
	if cost == 0 {
		return floats.Sum(revenue[:]) / scenarios
	}
	mean, value := floats.Sum(customers[:])/scenarios, 0.0
	capacity := d.capacity(dishes, cost/mean, units/mean)
	for i := range customers {
		load := customers[i] / capacity
		served := 1 / math.Sqrt(math.Sqrt(1+load*load*load*load)) // min(1, 1/load), rounded off
		value += revenue[i] * served * d.goodwill.factor(served*customers[i], (1-served)*customers[i]) / scenarios
	}
	if !d.spent {
		value -= costShare * min(d.funds, cost)
	}
	return value
}

// expect is the orders from each of our dish groups in scenario i.
func (d *designer) expect(i int) []float64 {
	s, n := &d.scenarios[i], len(d.listed)
	scale, pulls, orders := s.scale(&d.own), d.pulls[:n], d.orders[:n]
	clear(orders)
	for k := range s.segments {
		c := &s.segments[k]
		for at, tier := range d.listed {
			pulls[at] = scale * d.tiers[tier].appeal[i][k] * c.byPrice[d.own.groups[at].rung]
		}
		s.compete(c, d.own.groups, pulls, orders)
	}
	return orders
}

// capacity is how many portions of a given cost and size the funds will serve.
// The more kinds of ingredient a menu calls for, the more of the stock is in the wrong place.
func (d *designer) capacity(dishes, cost, units float64) float64 {
	const misplaced = 0.3
	all := float64(len(d.options))
	kinds, stock := all*(1-math.Exp(-dishes*units/all)), d.funds/cost*units
	return max(stock-misplaced*math.Sqrt(kinds*stock), stock/10) / units
}

// lay sets a layout out as our menu, and counts its dishes.
func (d *designer) lay(l *layout) (dishes float64) {
	d.listed = d.listed[:0]
	for i := range d.tiers {
		if l[i] != off {
			d.listed = append(d.listed, i)
		}
	}
	slices.SortStableFunc(d.listed, func(a, b int) int { return l[a] - l[b] })
	own := &d.own
	own.groups = own.groups[:0]
	for _, i := range d.listed {
		n := float64(len(d.tiers[i].dishes))
		own.groups, dishes = append(own.groups, groupAtRung(l[i], n)), dishes+n
	}
	own.logSize, own.logReputation = math.Log(dishes), logReputation(d.goodwill.reputation)
	return dishes
}
