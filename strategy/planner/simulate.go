package planner

import (
	"math/rand/v2"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

const (
	// simulations is how many services each scenario is played out for.
	simulations = 2
	// slots is how finely a simulation orders its arrivals.
	slots = 24
)

// arrivalGaps is a fixed run of exponential waiting times. A dish always reads it
// from the same place, so two forecasts differ only by what was changed.
var arrivalGaps = func() (arrivalGaps [4099]float64) {
	rng := rand.New(rand.NewPCG(1, 1))
	for i := range arrivalGaps {
		arrivalGaps[i] = rng.ExpFloat64()
	}
	return arrivalGaps
}()

// revenueOf is the mean number of orders and their value, were all served.
func revenueOf(menu []offer, orders [][]float64) (customers, revenue float64) {
	for _, scenario := range orders {
		for j, n := range scenario {
			customers, revenue = customers+n, revenue+n*float64(menu[j].price)
		}
	}
	return customers / float64(len(orders)), revenue / float64(len(orders))
}

// unservedPenalty is the share of a bill that a customer left unserved costs in reputation.
const unservedPenalty = 0.35

// courtesy is what a service is worth for each credit that it takes.
func courtesy(served, unserved float64) float64 {
	return 1 - unservedPenalty*unserved/max(served+unserved, 1)
}

// service is how a menu and a stock are expected to do together.
type service struct {
	game.Forecast
	value   float64   // the revenue, less what the unserved cost
	refused []float64 // by ingredient: the share of the orders calling for it that found it gone
}

// simulate serves sampled customers from the stock, first come first served.
func (p *Planner) simulate(menu []offer, orders [][]float64, held stock) service {
	r := simulation{catalogue: p.catalogue, menu: menu, asked: make([]float64, len(held)), refused: make([]float64, len(held))}
	var total outcome
	value := 0.0
	for i := range simulations * len(orders) {
		r.arrive(orders[i%len(orders)], i)
		o := r.serve(slices.Clone(held))
		total.add(o)
		value += o.revenue * courtesy(o.served, o.unserved)
	}
	for i := range r.refused {
		r.refused[i] /= max(r.asked[i], 1)
	}
	// The samples give only the shares served. The totals are known exactly.
	customers, revenue := revenueOf(menu, orders)
	perCustomer, perCredit := customers/max(total.customers, 1), revenue/max(total.ordered, 1)
	return service{value: perCredit * value, refused: r.refused, Forecast: game.Forecast{
		Customers: customers,
		Served:    perCustomer * total.served,
		Revenue:   perCredit * total.revenue,
		Waste:     max(0, float64(held.units())-perCustomer*total.used),
	}}
}

type simulation struct {
	catalogue      *catalogue
	menu           []offer
	queue          [slots][]int // menu items, by when they are ordered
	asked, refused []float64    // by ingredient
}

// outcome is one simulated service, or the sum of several.
type outcome struct {
	customers, served float64
	unserved          float64 // not counting those who found the door shut
	ordered, revenue  float64 // in credits
	used              float64 // units
}

func (o *outcome) add(other outcome) {
	o.customers += other.customers
	o.served += other.served
	o.ordered += other.ordered
	o.revenue += other.revenue
	o.used += other.used
}

// arrive fills the queue with each dish's own Poisson stream.
func (r *simulation) arrive(orders []float64, sample int) {
	for slot := range r.queue {
		r.queue[slot] = r.queue[slot][:0]
	}
	for j, rate := range orders {
		at := (r.menu[j].dish*617 + sample*1531) % len(arrivalGaps)
		for clock := arrivalGaps[at]; clock < rate; clock += arrivalGaps[at] {
			slot := min(int(clock/rate*slots), slots-1)
			r.queue[slot], at = append(r.queue[slot], j), (at+1)%len(arrivalGaps)
		}
	}
}

// serve shuts the door once nothing can be cooked, as the Maitre does.
func (r *simulation) serve(held stock) outcome {
	var o outcome
	cookable := r.menu // begins with a dish that still can be
	for _, slot := range &r.queue {
		for _, j := range slot {
			d, price := &r.catalogue.dishes[r.menu[j].dish], float64(r.menu[j].price)
			o.customers, o.ordered = o.customers+1, o.ordered+price
			if r.cook(d, held) {
				o.served, o.revenue, o.used = o.served+1, o.revenue+price, o.used+float64(d.units)
				continue
			}
			for len(cookable) > 0 && !held.covers(&r.catalogue.dishes[cookable[0].dish]) {
				cookable = cookable[1:]
			}
			if len(cookable) > 0 {
				o.unserved++
			}
		}
	}
	return o
}

func (r *simulation) cook(d *dish, held stock) bool {
	covered := held.covers(d)
	for _, n := range d.needs {
		r.asked[n.ingredient]++
		if covered {
			held[n.ingredient] -= n.quantity
		} else if held[n.ingredient] < n.quantity {
			r.refused[n.ingredient]++
		}
	}
	return covered
}
