package planner

import (
	"cmp"
	"math"
	"slices"
)

const (
	// wellServed is the share of customers above which a menu is left alone.
	wellServed = 0.97
	trimRounds = 12
	trimShare  = 0.08
)

// replan takes the better of the intended menu and one designed for this
// stock, each without the dishes that would run out early.
func (p *Planner) replan(stock indexedStock) []offer {
	intended := p.candidate.menu
	menu := slices.DeleteFunc(slices.Clone(intended), func(o offer) bool { return !stock.covers(&p.catalogue.dishes[o.dish]) })
	asPlanned := len(menu) > 0 && len(menu) == len(intended)
	menu, s := p.trim(menu, stock)
	if !asPlanned || s.Served < wellServed*s.Customers {
		if fresh, other := p.trim(p.design(p.stockResources(stock)), stock); len(menu) == 0 || other.value > s.value {
			menu, s = fresh, other
		}
	}
	return p.explore(menu, stock, s.value)
}

func (p *Planner) stockResources(stock indexedStock) resources {
	m := resources{costs: make([]float64, len(p.catalogue.dishes)), funds: float64(stock.units()), spent: true}
	for j := range p.catalogue.dishes {
		if m.costs[j] = math.Inf(1); stock.covers(&p.catalogue.dishes[j]) {
			m.costs[j] = float64(p.catalogue.dishes[j].units)
		}
	}
	return m
}

// trim drops dishes for as long as the customers spared are worth more than those lost.
func (p *Planner) trim(menu []offer, stock indexedStock) ([]offer, service) {
	s := p.simulate(menu, stock)
	best, bestService := menu, s
	for round, misses := 0, 0; round < trimRounds && misses < 3 && len(menu) > 1 && s.Served < wellServed*s.Customers; round++ {
		menu = p.dropStrained(menu, s.refused, trimShare)
		if s, misses = p.simulate(menu, stock), misses+1; s.value > bestService.value {
			best, bestService, misses = menu, s, 0
		}
	}
	return best, bestService
}

// dropStrained drops a share of the menu: the dishes that lean most on ingredients
// that run out. It drops one at least.
func (p *Planner) dropStrained(menu []offer, refused []float64, share float64) []offer {
	strain, order := make([]float64, len(menu)), make([]int, len(menu))
	for j, o := range menu {
		for _, n := range p.catalogue.dishes[o.dish].needs {
			strain[j] += refused[n.ingredient]
		}
		order[j] = j
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(strain[a], strain[b]) })
	kept := order[:len(order)-max(1, int(share*float64(len(order))))]
	slices.Sort(kept)
	shorter := make([]offer, len(kept))
	for at, j := range kept {
		shorter[at] = menu[j]
	}
	return shorter
}
