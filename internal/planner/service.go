package planner

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

const (
	// rehearsals is how many services each scenario is played out for.
	rehearsals = 2
	// slots is how finely a rehearsal orders its arrivals.
	slots = 24
	// goodwillShare of an average bill is the cost in reputation of a customer left unserved.
	goodwillShare = 0.25
)

// gaps is a fixed run of exponential waiting times. A dish always reads it
// from the same place, so two forecasts differ only by what was changed.
var gaps = func() (gaps [4099]float64) {
	rng := rand.New(rand.NewPCG(1, 1))
	for i := range gaps {
		gaps[i] = rng.ExpFloat64()
	}
	return gaps
}()

// orders is the expected orders of each menu item, in each scenario.
func (p *Planner) orders(menu []offer) [][]float64 {
	type part struct {
		item int
		shelf
	}
	// A price between two rungs is a part of the dish on each, which keeps forecasts smooth.
	var parts []part
	for j, o := range menu {
		rung, above := straddle(o.price)
		if parts = append(parts, part{j, rungShelf(rung, 1-above)}); above > 0 {
			parts = append(parts, part{j, rungShelf(rung+1, above)})
		}
	}
	slices.SortStableFunc(parts, func(a, b part) int { return a.rung - b.rung })
	street := []stall{{logSize: math.Log(float64(max(len(menu), 1))), logFame: p.logFame}}
	for _, part := range parts {
		street[0].shelves = append(street[0].shelves, part.shelf)
	}

	orders := make([][]float64, len(p.scenarios))
	pulls, byPart := make([]float64, len(parts)), make([]float64, len(parts))
	for i := range p.scenarios {
		s := &p.scenarios[i]
		clear(byPart)
		for k := range s.crowds {
			c, scale := &s.crowds[k], s.scale(&street[0])
			for at := range parts {
				part := &parts[at]
				pulls[at] = scale * part.dishes * c.byDish[menu[part.item].dish] * c.byPrice[part.rung]
			}
			s.share(&c.purses, c.rivals, street, pulls, byPart)
		}
		orders[i] = make([]float64, len(menu))
		for at := range parts {
			orders[i][parts[at].item] += byPart[at]
		}
	}
	return orders
}

// takings is the mean number of orders and their value, were all served.
func takings(menu []offer, orders [][]float64) (customers, revenue float64) {
	for _, scenario := range orders {
		for j, n := range scenario {
			customers, revenue = customers+n, revenue+n*float64(menu[j].price)
		}
	}
	return customers / float64(len(orders)), revenue / float64(len(orders))
}

func (p *Planner) goodwill(menu []offer, orders [][]float64) float64 {
	customers, revenue := takings(menu, orders)
	return goodwillShare * revenue / max(customers, 1e-9)
}

// service is how a menu and a stock are expected to do together.
type service struct {
	game.Forecast
	value   float64   // the revenue, less the goodwill lost
	refused []float64 // by ingredient: the share of the orders calling for it that found it gone
}

// rehearse serves sampled customers from the stock, first come first served.
func (p *Planner) rehearse(menu []offer, stock larder) service {
	orders := p.orders(menu)
	r := rehearsal{pantry: p.pantry, menu: menu, asked: make([]float64, len(stock)), refused: make([]float64, len(stock))}
	for i := range rehearsals * len(orders) {
		r.arrive(orders[i%len(orders)], i)
		r.serve(slices.Clone(stock))
	}
	// The samples give only the shares served. The totals are known exactly.
	customers, revenue := takings(menu, orders)
	scale := customers / max(r.ordered.dishes, 1)
	s := service{refused: r.refused, Forecast: game.Forecast{
		Customers: customers,
		Served:    scale * r.served.dishes,
		Revenue:   revenue * r.served.credits / max(r.ordered.credits, 1),
		Waste:     max(0, float64(stock.units())-scale*r.used),
	}}
	s.value = s.Revenue - p.goodwill(menu, orders)*(s.Customers-s.Served)
	for i := range s.refused {
		s.refused[i] /= max(r.asked[i], 1)
	}
	return s
}

type rehearsal struct {
	pantry *pantry
	menu   []offer
	queue  [slots][]int // menu items, by when they are ordered

	ordered, served struct{ dishes, credits float64 }
	used            float64
	asked, refused  []float64
}

// arrive fills the queue with each dish's own Poisson stream.
func (r *rehearsal) arrive(orders []float64, sample int) {
	for slot := range r.queue {
		r.queue[slot] = r.queue[slot][:0]
	}
	for j, rate := range orders {
		at := (r.menu[j].dish*617 + sample*1531) % len(gaps)
		for clock := gaps[at]; clock < rate; clock += gaps[at] {
			slot := min(int(clock/rate*slots), slots-1)
			r.queue[slot], at = append(r.queue[slot], j), (at+1)%len(gaps)
		}
	}
}

func (r *rehearsal) serve(stock larder) {
	for _, slot := range &r.queue {
		for _, j := range slot {
			d, price := &r.pantry.dishes[r.menu[j].dish], float64(r.menu[j].price)
			r.ordered.dishes, r.ordered.credits = r.ordered.dishes+1, r.ordered.credits+price
			covered := stock.covers(d)
			for _, n := range d.needs {
				r.asked[n.ingredient]++
				if covered {
					stock[n.ingredient] -= n.quantity
				} else if stock[n.ingredient] < n.quantity {
					r.refused[n.ingredient]++
				}
			}
			if covered {
				r.served.dishes, r.served.credits, r.used = r.served.dishes+1, r.served.credits+price, r.used+float64(d.units)
			}
		}
	}
}
