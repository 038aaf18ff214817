package planner

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// candidate is a menu, the bids for it, and how they are expected to do.
type candidate struct {
	design
	bids     []bid
	portions float64 // that they are likely to buy
	service
}

func (c *candidate) profit() float64 { return c.value - c.Spend }

// bestCandidate designs a menu at rough costs and bids for it. If the bids cannot
// keep up with the menu, the menu is shortened for as long as that pays. The
// opening menu is not, since the forecast behind that would be only a guess.
func (p *Planner) bestCandidate(d design) candidate {
	best := candidate{design: design{verdict: d.verdict}}
	for len(d.menu) > 0 {
		tried, affordable := p.provision(d)
		if !affordable {
			d.menu = d.menu[:len(d.menu)*2/3]
			continue
		}
		if best.menu != nil && tried.profit() <= best.profit() {
			break
		}
		if best = tried; p.opening || tried.Served >= wellServed*tried.Customers {
			break
		}
		d.menu = p.dropStrained(d.menu, tried.refused, 3*trimShare)
	}
	return best
}

// auctionResources costs each ingredient at the bid that usually wins a fair part of it.
func (p *Planner) auctionResources() resources {
	const (
		fairPart = 0.8
		lean     = 0.25 // the share of auctions in which the bid may win less
		dear     = 1.3  // supply counts as scarce if the mean bid is this many times the least
	)
	prices, market := make([]float64, len(p.options)), 0.0
	for i, options := range p.options {
		most := float64(options[len(options)-1].quantile(lean))
		at := slices.IndexFunc(options, func(o option) bool { return float64(o.quantile(lean)) >= fairPart*most })
		prices[i] = float64(options[at].price)
		market += prices[i] * most
	}
	r := resources{costs: make([]float64, len(p.catalogue.dishes)), funds: min(float64(p.budget), 0.85*market)}
	r.scarce = floats.Sum(prices) > dear*float64(max(p.limits.MinBid, 1)*len(prices))
	for j, d := range p.catalogue.dishes {
		for _, n := range d.needs {
			r.costs[j] += prices[n.ingredient] * float64(n.quantity)
		}
	}
	return r
}

// provision bids for a menu, and simulates it on the stock likely to be won.
// Each newsvendor takes the other ingredients for granted, which overbuys where
// margins are thin. There the cost is scaled up for as long as that pays.
func (p *Planner) provision(d design) (best candidate, affordable bool) {
	const thinMargin = 0.6 // of revenue spent
	orders := p.orders(d.menu)
	problem := newNewsvendors(p.needs(d.menu, orders))
	for multiplier := 1.0; multiplier < 20; multiplier *= 2 {
		tried := candidate{design: d, bids: problem.solve(p.budget, multiplier)}
		if tried.bids == nil {
			break
		}
		held, spend := p.likelyStock(tried.bids)
		tried.service = p.simulate(d.menu, orders, held)
		tried.portions = tried.Served*float64(held.units())/max(float64(held.units())-tried.Waste, 1) + 1e-9
		if tried.Spend = spend; affordable && tried.profit() <= best.profit() {
			break
		}
		if best, affordable = tried, true; spend < thinMargin*tried.Revenue {
			break
		}
	}
	return best, affordable
}

func (p *Planner) likelyStock(list []bid) (held stock, spend float64) {
	held = make(stock, len(list))
	for i, b := range list {
		if at := slices.IndexFunc(p.options[i], func(o option) bool { return o.price == b.price }); at >= 0 {
			held[i] = min(b.quantity, p.options[i][at].quantile(0.5))
			spend += float64(held[i] * b.price)
		}
	}
	return held, spend
}

// needs turns a menu's orders into what they ask of each ingredient.
func (p *Planner) needs(menu []offer, orders [][]float64) []want {
	needs := make([]want, len(p.options))
	for i := range needs {
		needs[i] = want{rates: make([]float64, len(orders)), most: cmp.Or(p.limits.MaxQuantity, math.MaxInt), options: p.options[i]}
	}
	for j, o := range menu {
		for _, n := range p.catalogue.dishes[o.dish].needs {
			need := &needs[n.ingredient]
			need.least = max(need.least, n.quantity)
			for s := range orders {
				need.rates[s] += orders[s][j] * float64(n.quantity)
				need.worth += orders[s][j] * float64(o.price)
			}
		}
	}
	customers, revenue := revenueOf(menu, orders)
	lostSale := unservedPenalty * revenue / max(customers, 1)
	for i := range needs {
		needs[i].worth = needs[i].worth/max(floats.Sum(needs[i].rates), 1e-9) + lostSale
	}
	return needs
}
