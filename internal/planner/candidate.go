package planner

import (
	"math"
	"slices"
)

// candidate is a menu, the shopping for it, and how they are expected to do.
type candidate struct {
	menu []offer
	list []purchase
	service
}

// bestCandidate designs a menu at rough costs and shops for it. If the shopping cannot
// keep up with the menu, the menu is shortened for as long as that pays.
func (p *Planner) bestCandidate() candidate {
	menu := p.design(p.auctionResources())
	var best candidate
	for len(menu) > 0 {
		tried, affordable := p.provision(menu)
		if !affordable {
			menu = menu[:len(menu)*2/3]
			continue
		}
		if best.menu != nil && tried.value-tried.Spend <= best.value-best.Spend {
			break
		}
		if best = tried; tried.Served >= wellServed*tried.Customers {
			break
		}
		menu = p.dropStrained(menu, tried.refused, 3*trimShare)
	}
	return best
}

// auctionResources costs each ingredient at the bid that usually wins a fair part of it.
func (p *Planner) auctionResources() resources {
	const fairPart = 0.4
	prices, market := make([]float64, len(p.options)), 0.0
	for i, bids := range p.options {
		most := median(bids[len(bids)-1].left)
		at := slices.IndexFunc(bids, func(o option) bool { return float64(lowQuartile(o.left)) >= fairPart*float64(most) })
		if at < 0 {
			at = len(bids) - 1
		}
		prices[i] = float64(bids[at].price)
		market += prices[i] * float64(most)
	}
	m := resources{costs: make([]float64, len(p.catalogue.dishes)), funds: math.Min(float64(p.budget), 0.7*market)}
	for j, d := range p.catalogue.dishes {
		for _, n := range d.needs {
			m.costs[j] += prices[n.ingredient] * float64(n.quantity)
		}
	}
	return m
}

// provision shops for a menu, and simulates it on the stock likely to be won.
func (p *Planner) provision(menu []offer) (candidate, bool) {
	list := chooseBids(p.requirements(menu, p.orders(menu)), p.budget)
	if list == nil {
		return candidate{}, false
	}
	stock, spend := make(indexedStock, len(list)), 0
	for i, buy := range list {
		if at := slices.IndexFunc(p.options[i], func(o option) bool { return o.price == buy.price }); at >= 0 {
			stock[i] = min(buy.quantity, median(p.options[i][at].left))
			spend += stock[i] * buy.price
		}
	}
	it := candidate{menu, list, p.simulate(menu, stock)}
	it.Spend = float64(spend)
	return it, true
}

func median(values []int) int { return slices.Sorted(slices.Values(values))[len(values)/2] }

func lowQuartile(values []int) int { return slices.Sorted(slices.Values(values))[len(values)/4-1] }
