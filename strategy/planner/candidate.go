package planner

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brigata-di-cucina/cucina/strategy/planner/bids"
	"github.com/brigata-di-cucina/cucina/strategy/planner/indexed"
	"github.com/brigata-di-cucina/cucina/strategy/planner/supply"
)

// candidate is a menu, the bids for it, and how they are expected to do.
type candidate struct {
	design
	bids []bids.Bid
	service
}

func (c *candidate) profit() float64 { return c.value - c.Spend }

// bestCandidate designs a menu at rough costs and bids for it. If the bids cannot
// keep up with the menu, the menu is shortened for as long as that pays. The
// opening menu is not, since the forecast behind that would be only a guess.
func (p *Planner) bestCandidate() candidate {
	d := p.design(p.auctionResources())
	var best candidate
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
	const fairPart = 0.4
	prices, market := make([]float64, len(p.options)), 0.0
	for i, options := range p.options {
		most := float64(options[len(options)-1].Quantile(0.5))
		at := slices.IndexFunc(options, func(o supply.Option) bool { return float64(o.Quantile(0.2)) >= fairPart*most })
		if at < 0 {
			at = len(options) - 1
		}
		prices[i] = float64(options[at].Price)
		market += prices[i] * most
	}
	r := resources{costs: make([]float64, len(p.catalogue.Dishes)), funds: min(float64(p.budget), 0.7*market), scarce: p.auction.Scarce()}
	for j, d := range p.catalogue.Dishes {
		for _, n := range d.Needs {
			r.costs[j] += prices[n.Ingredient] * float64(n.Quantity)
		}
	}
	return r
}

// provision bids for a menu, and simulates it on the stock likely to be won.
// Each newsvendor takes the other ingredients for granted, which overbuys where
// margins are thin. There the cost is scaled up for as long as that pays.
func (p *Planner) provision(d design) (best candidate, affordable bool) {
	const thinMargin = 0.6 // of revenue spent
	orders := p.outlook.Orders(d.menu)
	problem := bids.New(p.needs(d.menu, orders))
	for multiplier := 1.0; multiplier < 20; multiplier *= 2 {
		tried := candidate{design: d, bids: problem.Solve(p.budget, multiplier)}
		if tried.bids == nil {
			break
		}
		stock, spend := p.likelyStock(tried.bids)
		tried.service = p.simulate(d.menu, orders, stock)
		if tried.Spend = spend; affordable && tried.profit() <= best.profit() {
			break
		}
		if best, affordable = tried, true; spend < thinMargin*tried.Revenue {
			break
		}
	}
	return best, affordable
}

func (p *Planner) likelyStock(list []bids.Bid) (stock indexed.Stock, spend float64) {
	stock = make(indexed.Stock, len(list))
	for i, bid := range list {
		if at := slices.IndexFunc(p.options[i], func(o supply.Option) bool { return o.Price == bid.Price }); at >= 0 {
			stock[i] = min(bid.Quantity, p.options[i][at].Quantile(0.5))
			spend += float64(stock[i] * bid.Price)
		}
	}
	return stock, spend
}

// needs turns a menu's orders into what they ask of each ingredient.
func (p *Planner) needs(menu []indexed.Offer, orders [][]float64) []bids.Need {
	needs := make([]bids.Need, len(p.options))
	for i := range needs {
		needs[i] = bids.Need{Rates: make([]float64, len(orders)), Most: cmp.Or(p.limits.MaxQuantity, math.MaxInt), Options: p.options[i]}
	}
	for j, o := range menu {
		for _, n := range p.catalogue.Dishes[o.Dish].Needs {
			need := &needs[n.Ingredient]
			need.Least = max(need.Least, n.Quantity)
			for s := range orders {
				need.Rates[s] += orders[s][j] * float64(n.Quantity)
				need.Worth += orders[s][j] * float64(o.Price)
			}
		}
	}
	lostSale := p.goodwill.lostSaleCost(revenueOf(menu, orders))
	for i := range needs {
		needs[i].Worth = needs[i].Worth/max(floats.Sum(needs[i].Rates), 1e-9) + lostSale
	}
	return needs
}
