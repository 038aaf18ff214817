package planner

import (
	"math"
	"slices"
)

// Demand is one account of how customers choose. To a customer, a dish that
// they can afford has the appeal
//
//	prestige^Prestige / (price^Price × cooking time^Haste)
//
// and a restaurant pulls them in proportion to
//
//	menu size^Size × mean appeal × reputation^Fame
type Demand struct {
	Customers float64 // over all restaurants
	Tastes    []Taste
	Size      float64
	Fame      float64
	// Picky is the share of customers who order by appeal. The rest take any
	// dish that they can afford.
	Picky float64
}

// Taste is one kind of customer.
type Taste struct {
	Share                  float64
	Price, Prestige, Haste float64
	// Affords is the share of them who can pay a price, given as its logarithm.
	Affords func(logPrice float64) float64
}

// homePull is the pull of staying at home. It is slight, and only keeps an
// empty street from dividing by zero.
const homePull = 1e-6

// scale turns a stall's sum of appeals into its pull.
func (d *Demand) scale(s *stall) float64 {
	return math.Exp((d.Size-1)*s.logSize + d.Fame*s.logFame)
}

// purses counts the customers of a taste by the dearest rung that they can pay.
func (d *Demand) purses(t *Taste) (purses byRung) {
	richer := 0.0
	for rung := rungs - 1; rung >= 0; rung-- {
		able := d.Customers * t.Share * t.Affords(logLadder[rung])
		purses[rung], richer = max(able-richer, 0), able
	}
	return purses
}

// pulls appends the pull of each shelf of the street, stall after stall.
func (d *Demand) pulls(t *Taste, street []stall, pulls []float64) []float64 {
	for i := range street {
		s := &street[i]
		logScale := (d.Size-1)*s.logSize + d.Fame*s.logFame
		for j := range s.shelves {
			sh := &s.shelves[j]
			pulls = append(pulls, sh.dishes*math.Exp(logScale+t.Prestige*sh.prestige-t.Haste*sh.wait-t.Price*sh.logPrice))
		}
	}
	return pulls
}

// contest is the pull of everything on the street that each purse can buy.
func contest(street []stall, pulls []float64) byRung {
	total := byRung{homePull}
	for i := range street {
		for j := range street[i].shelves {
			total[street[i].shelves[j].rung] += pulls[j]
		}
		pulls = pulls[len(street[i].shelves):]
	}
	for rung := 1; rung < rungs; rung++ {
		total[rung] += total[rung-1]
	}
	return total
}

// share sends one taste's customers down a street, and adds what they order
// from each shelf to orders.
func (d *Demand) share(purses *byRung, street []stall, pulls, orders []float64) {
	reach, won := contest(street, pulls), 0.0
	for rung := rungs - 1; rung >= 0; rung-- {
		won += purses[rung] / reach[rung]
		reach[rung] = won
	}
	for i := range street {
		n := len(street[i].shelves)
		d.seat(&reach, street[i].shelves, pulls[:n], orders[:n])
		pulls, orders = pulls[n:], orders[n:]
	}
}

// compete is share for our own stall, against rivals whose pull is summed up already.
func (d *Demand) compete(c *crowd, shelves []shelf, pulls, orders []float64) {
	var reach byRung
	own, won, rung := sum(pulls), 0.0, rungs-1
	for i := range slices.Backward(shelves) {
		for ; rung >= shelves[i].rung; rung-- {
			won += c.purses[rung] / (c.rivals[rung] + own)
		}
		reach[shelves[i].rung], own = won, max(own-pulls[i], 0)
	}
	d.seat(&reach, shelves, pulls, orders)
}

// seat divides one stall's customers among its shelves. Reach is how many
// customers a unit of pull wins at a rung, from every purse that stretches to it.
func (d *Demand) seat(reach *byRung, shelves []shelf, pulls, orders []float64) {
	var pull, dishes float64 // of the shelves up to this one
	for i := range shelves {
		pull, dishes = pull+pulls[i], dishes+shelves[i].dishes
	}
	var perDish, dearer float64
	for i := range slices.Backward(shelves) {
		sh := &shelves[i]
		// Those who can afford this shelf and no dearer spread over it and the cheaper ones.
		if here := reach[sh.rung]; here > dearer {
			perDish, dearer = perDish+(here-dearer)*max(pull, 0)/dishes, here
		}
		orders[i] += d.Picky*pulls[i]*dearer + (1-d.Picky)*sh.dishes*perDish
		pull, dishes = pull-pulls[i], dishes-sh.dishes
	}
}
