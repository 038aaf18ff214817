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
func (p *Planner) replan(stock larder) []offer {
	intended := p.intent.menu
	menu := slices.DeleteFunc(slices.Clone(intended), func(o offer) bool { return !stock.covers(&p.pantry.dishes[o.dish]) })
	asPlanned := len(menu) > 0 && len(menu) == len(intended)
	menu, s := p.trim(menu, stock)
	if !asPlanned || s.Served < wellServed*s.Customers {
		if fresh, other := p.trim(p.design(p.stockMeans(stock)), stock); len(menu) == 0 || other.value > s.value {
			menu, s = fresh, other
		}
	}
	return p.explore(menu, stock, s.value)
}

func (p *Planner) stockMeans(stock larder) means {
	m := means{costs: make([]float64, len(p.pantry.dishes)), funds: float64(stock.units()), spent: true}
	for j := range p.pantry.dishes {
		if m.costs[j] = math.Inf(1); stock.covers(&p.pantry.dishes[j]) {
			m.costs[j] = float64(p.pantry.dishes[j].units)
		}
	}
	return m
}

// trim drops dishes for as long as the customers spared are worth more than those lost.
func (p *Planner) trim(menu []offer, stock larder) ([]offer, service) {
	s := p.rehearse(menu, stock)
	best, bestService := menu, s
	for round, misses := 0, 0; round < trimRounds && misses < 3 && len(menu) > 1 && s.Served < wellServed*s.Customers; round++ {
		menu = p.relieve(menu, s.refused, trimShare)
		if s, misses = p.rehearse(menu, stock), misses+1; s.value > bestService.value {
			best, bestService, misses = menu, s, 0
		}
	}
	return best, bestService
}

// relieve drops a share of the menu: the dishes that lean most on ingredients
// that run out. It drops one at least.
func (p *Planner) relieve(menu []offer, refused []float64, share float64) []offer {
	strain, order := make([]float64, len(menu)), make([]int, len(menu))
	for j, o := range menu {
		for _, n := range p.pantry.dishes[o.dish].needs {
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
