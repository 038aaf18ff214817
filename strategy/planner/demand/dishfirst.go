package demand

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy/planner/indexed"
	"github.com/brigata-di-cucina/cucina/strategy/planner/ladder"
)

// dishFirst has each customer want a dish, and then pick among the restaurants
// that list it, by price and reputation. They stay at home if none lists it at
// a price that they will pay. So restaurants compete only where their menus overlap.
type dishFirst struct{ catalogue *indexed.Catalogue }

const (
	wantPrestige     = common + iota // the exponent of prestige in how many want a dish
	logUndercut                      // of the exponent of price in the choice of restaurant
	sellerReputation                 // the exponent of reputation in that choice
	logReservation                   // of the median customer's highest price for a middling dish
	reservationSlope                 // the exponent of prestige in that price
	logReservationSpread
)

var dishFirstParams = func() []param {
	params := []param{
		wantPrestige:         {mean: 0.5, deviation: 1},
		logUndercut:          {mean: 0.6, deviation: 1.2},
		sellerReputation:     {mean: 0.3, deviation: 0.7},
		logReservation:       {mean: math.Log(800), deviation: 0.8, jump: 0.2, subject: game.AboutBudgets},
		reservationSlope:     {mean: 0.3, deviation: 0.5},
		logReservationSpread: {mean: math.Log(0.3), deviation: 0.5},
	}
	copy(params, commonParams[:])
	return params
}()

func (dishFirst) params() []param { return dishFirstParams }

// dishMarkets is the model's figures for each dish.
type dishMarkets struct {
	wanted []float64 // by how many customers
	// The odds against paying a price are its byPrice times the dish's byDish.
	byDish                        []float64
	steepness, undercut, goodName float64
	// Summed over the offers added: their pull, and the best chance that one is affordable.
	pull, affordable []float64
}

func (m dishFirst) markets(x []float64) *dishMarkets {
	n := len(m.catalogue.Dishes)
	all := make([]float64, 4*n)
	d := &dishMarkets{
		wanted: all[:n], byDish: all[n : 2*n], pull: all[2*n : 3*n], affordable: all[3*n:],
		steepness: math.Exp(-clamp(x[logReservationSpread], -3, 1)), undercut: math.Exp(min(x[logUndercut], 3.5)), goodName: clamp(x[sellerReputation], -2, 6),
	}
	for j := range n {
		prestige := m.catalogue.Dishes[j].LogPrestige
		d.wanted[j] = exp(x[wantPrestige] * prestige)
		d.byDish[j] = exp(-d.steepness * (x[logReservation] - logUsualPrice + x[reservationSlope]*prestige))
	}
	floats.Scale(allCustomers(x)/floats.Sum(d.wanted), d.wanted)
	return d
}

// priced is the parts of an offer that do not depend on the dish.
type priced struct{ byPrice, pull float64 }

func (d *dishMarkets) price(logPrice, logReputation float64) priced {
	return priced{exp(d.steepness * logPrice), math.Exp(d.goodName*logReputation - d.undercut*logPrice)}
}

// offer is the chance that a customer will pay a price for dish j, and its pull.
func (d *dishMarkets) offer(j int, p priced) (affordable, pull float64) {
	affordable = 1 / (1 + p.byPrice*d.byDish[j])
	return affordable, affordable * p.pull
}

// add puts the menus on the market, and returns the pull of each group's dishes in turn.
func (d *dishMarkets) add(menus []menuModel, pulls []float64) []float64 {
	for at := range menus {
		for _, g := range menus[at].groups {
			p := d.price(g.logPrice, menus[at].features[logReputation])
			for _, j := range g.Members {
				affordable, pull := d.offer(j, p)
				d.pull[j], d.affordable[j], pulls = d.pull[j]+pull, max(d.affordable[j], affordable), append(pulls, pull)
			}
		}
	}
	return pulls
}

func (m dishFirst) predictor(t *observedTurn) func([]float64, *prediction) {
	var byGroup cache[[logReservationSpread + 1 - common]float64]
	var pulls []float64
	return func(x []float64, p *prediction) {
		shares := byGroup.get([logReservationSpread + 1 - common]float64(x[common:]), func(shares []float64) []float64 {
			d := m.markets(x)
			pulls = d.add(t.menus, pulls[:0])
			next := 0
			for at := range t.menus {
				for _, g := range t.menus[at].groups {
					orders := 0.0
					for _, j := range g.Members {
						orders, next = orders+d.wanted[j]*d.affordable[j]*pulls[next]/d.pull[j], next+1
					}
					shares = append(shares, orders/allCustomers(x))
				}
			}
			return shares
		})
		p.orders = floats.ScaleTo(zeroed(p.orders, len(shares)), allCustomers(x), shares)
		p.sumOrders(t)
	}
}

func (m dishFirst) against(x []float64, rivals []menuModel, _ *dishChoice) response {
	d := m.markets(x)
	d.add(rivals, nil)
	var prices [ladder.Rungs]priced
	for rung := range prices {
		prices[rung] = d.price(ladder.Logs[rung]-logUsualPrice, 0)
	}
	return func(own *menuModel, orders, _ []float64) {
		reputation := math.Exp(d.goodName * own.features[logReputation])
		for i, g := range own.groups {
			p := priced{prices[g.rung].byPrice, prices[g.rung].pull * reputation}
			// A long run of dishes is sampled, since the search asks about it hundreds of times.
			stride, sampled, total := 1+len(g.Members)/8, 0.0, 0.0
			for at := stride / 2; at < len(g.Members); at += stride {
				j := g.Members[at]
				affordable, pull := d.offer(j, p)
				sampled, total = sampled+1, total+d.wanted[j]*max(affordable, d.affordable[j])*pull/(pull+d.pull[j])
			}
			orders[i] = g.count * total / sampled
		}
	}
}
