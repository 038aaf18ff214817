package planner

import "math"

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
	// Affords is the share of them who can pay a price.
	Affords func(price float64) float64
}

// homePull is the pull of staying at home. It is slight, and only keeps an
// empty street from dividing by zero.
const homePull = 1e-6

// stall is a restaurant as customers see it.
type stall struct {
	shelves          []shelf // cheapest first
	logSize, logFame float64
}

// shelf is dishes of one menu that are alike enough to count as one.
type shelf struct {
	rung     int
	dishes   float64
	price    float64
	logPrice float64 // of the ratio to usualPrice
	traits
}

// logFame keeps a restaurant with no reputation left in business, as the recorded ones were.
func logFame(reputation int) float64 {
	return math.Log(float64(clamp(reputation, 0, 100)+10) / 110)
}

// scale turns a stall's sum of appeals into its pull.
func (d *Demand) scale(s *stall) float64 {
	return math.Exp((d.Size-1)*s.logSize + d.Fame*s.logFame)
}

// purses counts the customers of a taste by the dearest rung that they can pay.
func (d *Demand) purses(t *Taste) (purses byRung) {
	richer := 0.0
	for rung := rungs - 1; rung >= 0; rung-- {
		able := d.Customers * t.Share * t.Affords(float64(ladder[rung]))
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

// gather adds the street's pulls to their rungs.
func gather(street []stall, pulls []float64, into *byRung) {
	at := 0
	for i := range street {
		for j := range street[i].shelves {
			into[street[i].shelves[j].rung] += pulls[at]
			at++
		}
	}
}

// share sends one taste's customers down a street, and adds what they order
// from each shelf to orders. Others is the pull of restaurants beyond the street.
func (d *Demand) share(purses *byRung, others byRung, street []stall, pulls, orders []float64) {
	gather(street, pulls, &others)
	others[0] += homePull
	for rung := 1; rung < rungs; rung++ {
		others[rung] += others[rung-1]
	}
	// reach is how many customers a unit of pull wins at a rung: from every
	// purse that stretches to it, against all else that the purse can buy.
	var reach [rungs + 1]float64
	for rung := rungs - 1; rung >= 0; rung-- {
		reach[rung] = reach[rung+1] + purses[rung]/others[rung]
	}
	for i := range street {
		n := len(street[i].shelves)
		d.seat(&reach, street[i].shelves, pulls[:n], orders[:n])
		pulls, orders = pulls[n:], orders[n:]
	}
}

// seat divides one stall's customers among its shelves.
func (d *Demand) seat(reach *[rungs + 1]float64, shelves []shelf, pulls, orders []float64) {
	var pull, dishes float64 // of the shelves up to this one
	for i := range shelves {
		pull, dishes = pull+pulls[i], dishes+shelves[i].dishes
	}
	var perDish, dearer float64
	for i := len(shelves) - 1; i >= 0; i-- {
		sh := &shelves[i]
		// Those who can afford this shelf and no dearer spread over it and the cheaper ones.
		if here := reach[sh.rung]; here > dearer {
			perDish, dearer = perDish+(here-dearer)*max(pull, 0)/dishes, here
		}
		orders[i] += d.Picky*pulls[i]*dearer + (1-d.Picky)*sh.dishes*perDish
		pull, dishes = pull-pulls[i], dishes-sh.dishes
	}
}
