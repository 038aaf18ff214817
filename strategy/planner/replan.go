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
func (p *Planner) replan(held stock) []offer {
	intended := p.candidate.menu
	menu := slices.DeleteFunc(slices.Clone(intended), func(o offer) bool { return !held.covers(&p.catalogue.dishes[o.dish]) })
	asPlanned := len(menu) > 0 && len(menu) == len(intended)
	if asPlanned && p.opening {
		return menu
	}
	menu, s := p.trim(menu, held)
	if !asPlanned || s.Served < wellServed*s.Customers {
		if fresh, other := p.trim(p.design(p.stockResources(held)).menu, held); len(menu) == 0 || other.value > s.value {
			return fresh
		}
	}
	return menu
}

func (p *Planner) stockResources(held stock) resources {
	m := resources{costs: make([]float64, len(p.catalogue.dishes)), funds: float64(held.units()), scarce: p.auctionResources().scarce, spent: true}
	for j := range p.catalogue.dishes {
		if m.costs[j] = math.Inf(1); held.covers(&p.catalogue.dishes[j]) {
			m.costs[j] = float64(p.catalogue.dishes[j].units)
		}
	}
	return m
}

// trim drops dishes for as long as the customers spared are worth more than those lost.
func (p *Planner) trim(menu []offer, held stock) ([]offer, service) {
	s := p.simulate(menu, p.orders(menu), held)
	best, bestService := menu, s
	for round, misses := 0, 0; round < trimRounds && misses < 3 && len(menu) > 1 && s.Served < wellServed*s.Customers; round++ {
		menu = p.dropStrained(menu, s.refused, trimShare)
		if s, misses = p.simulate(menu, p.orders(menu), held), misses+1; s.value > bestService.value {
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
