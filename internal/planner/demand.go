package planner

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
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

// outsidePull is the pull of staying at home. It is slight, and only keeps an
// empty market from dividing by zero.
const outsidePull = 1e-6

// scale turns a menu's sum of appeals into its pull.
func (d *Demand) scale(s *menuModel) float64 {
	return math.Exp((d.Size-1)*s.logSize + d.Fame*s.logReputation)
}

// budgets counts the customers of a taste by the dearest rung that they can pay.
func (d *Demand) budgets(t *Taste) (budgets byRung) {
	richer := 0.0
	for rung := rungs - 1; rung >= 0; rung-- {
		able := d.Customers * t.Share * t.Affords(logLadder[rung])
		budgets[rung], richer = max(able-richer, 0), able
	}
	return budgets
}

// pulls appends the pull of each dish group of the market, menu after menu.
func (d *Demand) pulls(t *Taste, menus []menuModel, pulls []float64) []float64 {
	for i := range menus {
		s := &menus[i]
		logScale := (d.Size-1)*s.logSize + d.Fame*s.logReputation
		for j := range s.groups {
			g := &s.groups[j]
			pulls = append(pulls, g.dishes*math.Exp(logScale+t.Prestige*g.prestige-t.Haste*g.wait-t.Price*g.logPrice))
		}
	}
	return pulls
}

// totalPulls is the pull of everything on the market that each budget can buy.
func totalPulls(menus []menuModel, pulls []float64) byRung {
	total := byRung{outsidePull}
	for i := range menus {
		for j := range menus[i].groups {
			total[menus[i].groups[j].rung] += pulls[j]
		}
		pulls = pulls[len(menus[i].groups):]
	}
	for rung := 1; rung < rungs; rung++ {
		total[rung] += total[rung-1]
	}
	return total
}

// share sends one taste's customers down a market, and adds what they order
// from each dish group to orders.
func (d *Demand) share(budgets *byRung, menus []menuModel, pulls, orders []float64) {
	reach, won := totalPulls(menus, pulls), 0.0
	for rung := rungs - 1; rung >= 0; rung-- {
		won += budgets[rung] / reach[rung]
		reach[rung] = won
	}
	for i := range menus {
		n := len(menus[i].groups)
		d.splitOrders(&reach, menus[i].groups, pulls[:n], orders[:n])
		pulls, orders = pulls[n:], orders[n:]
	}
}

// compete is share for our own menu, against rivals whose pull is summed up already.
func (d *Demand) compete(c *segment, groups []dishGroup, pulls, orders []float64) {
	var reach byRung
	own, won, rung := floats.Sum(pulls), 0.0, rungs-1
	for i := range slices.Backward(groups) {
		for ; rung >= groups[i].rung; rung-- {
			won += c.budgets[rung] / (c.rivals[rung] + own)
		}
		reach[groups[i].rung], own = won, max(own-pulls[i], 0)
	}
	d.splitOrders(&reach, groups, pulls, orders)
}

// splitOrders divides one menu's customers among its dish groups. Reach is how many
// customers a unit of pull wins at a rung, from every budget that stretches to it.
func (d *Demand) splitOrders(reach *byRung, groups []dishGroup, pulls, orders []float64) {
	var pull, dishes float64 // of the dish groups up to this one
	for i := range groups {
		pull, dishes = pull+pulls[i], dishes+groups[i].dishes
	}
	var perDish, dearer float64
	for i := range slices.Backward(groups) {
		g := &groups[i]
		// Those who can afford this dish group and no dearer spread over it and the cheaper ones.
		if here := reach[g.rung]; here > dearer {
			perDish, dearer = perDish+(here-dearer)*max(pull, 0)/dishes, here
		}
		orders[i] += d.Picky*pulls[i]*dearer + (1-d.Picky)*g.dishes*perDish
		pull, dishes = pull-pulls[i], dishes-g.dishes
	}
}
