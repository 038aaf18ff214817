package demand

import (
	"cmp"
	"math"
	"slices"
)

// Turn is what one service showed of demand.
type Turn struct {
	Seats []Seat // the restaurants that were open
	// Customers is how many came to them all, and Variance that of its logarithm.
	Customers, Variance float64
	// Weight is 1, or less for a turn that may not speak for this match.
	Weight float64
}

// Seat is one restaurant in one turn.
type Seat struct {
	ID         int
	Ours       bool
	Menu       *Menu // a menu that was listed again should be the same pointer
	Reputation int
	Customers  float64
	// Weight is 1 for customers who were counted, less for an estimate, and 0 if nothing is known.
	Weight float64
	// AtLeast is whether more may have come, had the restaurant been able to serve them.
	AtLeast bool
	Orders  []float64 // by dish, or nil if they are not known
}

const (
	// fading is what a turn's weight is multiplied by with each later turn.
	fading = 0.95
	// rivalMisfit is how far a rival's customers may lie from any model's for good,
	// as a logarithm. It bounds what one rival can teach, however long it is watched.
	rivalMisfit = 0.15
	// leaderMisfit is the same for a rival that is in the residual.
	leaderMisfit = 0.08
	// ownMisfit is how far our own customers may lie from any model's in one turn.
	ownMisfit = 0.06
	// staleWeight is left to the turns before the customers changed.
	staleWeight = 0.005
)

// dataset is the turns, laid out for fitting.
type dataset struct {
	turns       []observedTurn
	entries     []*entry
	restaurants int
	residual    residual
	orders      []orders
}

type observedTurn struct {
	*Turn
	weight float64
	seats  []observedSeat
}

type observedSeat struct {
	*Seat
	*entry
	weight float64

	expected, deviance float64 // each fit overwrites these
}

// entry is one restaurant with one menu. Most rivals hardly change theirs, so a
// match has far fewer entries than seats, and a fit does most of its work by entry.
type entry struct {
	restaurant    int // from 0, which is ours
	menu          *Menu
	logReputation float64
	customers     float64 // over all its turns
	features      [summaries][features]float64
	loadings      []float64 // on the residual, or nil for a rival that is not in it

	// Each fit overwrites these.
	attraction, information float64
	reach                   byClass
	slopes                  []float64 // of the logarithm of attraction, by weight
}

// newDataset weighs the turns. Those before since count for little.
func newDataset(turns []Turn, since int) *dataset {
	d := &dataset{restaurants: 1}
	numbers, seen, takings := map[int]int{}, []float64{0}, []float64{math.Inf(1)}
	for i := range turns {
		t := observedTurn{Turn: &turns[i], weight: turns[i].Weight * math.Pow(fading, float64(len(turns)-1-i))}
		if i < since {
			t.weight *= staleWeight
		}
		for j := range t.Seats {
			s := observedSeat{Seat: &t.Seats[j], weight: t.weight * t.Seats[j].Weight}
			if !s.Ours && numbers[s.ID] == 0 {
				numbers[s.ID], seen, takings = d.restaurants, append(seen, 0), append(takings, 0)
				d.restaurants++
			}
			s.entry = d.entryOf(numbers[s.ID], s.Seat)
			s.customers += s.weight * s.Customers
			seen[s.restaurant] += s.weight * s.Customers
			takings[s.restaurant] += t.weight * s.Customers * math.Exp(s.menu.prices[meanPrice])
			t.seats = append(t.seats, s)
		}
		d.turns = append(d.turns, t)
	}
	d.addResidual(takings)
	for _, t := range d.turns {
		for j := range t.seats {
			switch s := &t.seats[j]; {
			case s.Ours:
				s.weight /= 1 + ownMisfit*ownMisfit*s.Customers
			case s.loadings != nil:
				s.weight /= 1 + leaderMisfit*leaderMisfit*seen[s.restaurant]
			default:
				s.weight /= 1 + rivalMisfit*rivalMisfit*seen[s.restaurant]
			}
		}
	}
	d.poolOrders()
	return d
}

// entryOf finds the entry that a seat is all but the same as, or adds one.
func (d *dataset) entryOf(restaurant int, s *Seat) *entry {
	reputation := logReputation(s.Reputation)
	for _, e := range slices.Backward(d.entries) {
		if e.restaurant == restaurant && math.Abs(e.logReputation-reputation) < 0.06 && e.menu.matches(s.Menu) {
			return e
		}
	}
	e := &entry{restaurant: restaurant, menu: s.Menu, logReputation: reputation}
	for summary := range e.features {
		e.features[summary] = s.Menu.features(summary, reputation, s.Ours)
	}
	d.entries = append(d.entries, e)
	return e
}

// addResidual puts our menus in the residual, and those of the rivals that took most.
func (d *dataset) addResidual(takings []float64) {
	const leaders = 6
	least := slices.Sorted(slices.Values(takings))[max(0, len(takings)-1-leaders)]
	var members []*entry
	for _, e := range slices.Backward(d.entries) {
		if takings[e.restaurant] >= least {
			members = append(members, e)
		}
	}
	slices.SortStableFunc(members, func(a, b *entry) int { return cmp.Compare(takings[b.restaurant], takings[a.restaurant]) })
	for _, e := range members {
		d.residual.add(e.menu.place())
	}
	for _, e := range members {
		e.loadings = d.residual.loadings(e.menu.place())
	}
}

// poolOrders adds up each menu's orders. It keeps our own menus, since a trial that
// failed has few orders and says much, and then the rivals' that had most.
func (d *dataset) poolOrders() {
	const kept, enoughOrders = 20, 60
	for _, t := range d.turns {
		for _, s := range t.seats {
			if s.Orders == nil || len(s.Menu.groups) == 1 {
				continue
			}
			at := slices.IndexFunc(d.orders, func(o orders) bool { return o.menu == s.Menu })
			if at < 0 {
				at, d.orders = len(d.orders), append(d.orders, orders{s.Menu, s.Ours, make([]float64, len(s.Menu.groups))})
			}
			for dish, n := range s.Orders {
				d.orders[at].counts[s.Menu.groupOf[dish]] += t.weight * n
			}
		}
	}
	slices.SortStableFunc(d.orders, func(a, b orders) int { return cmp.Compare(b.importance(), a.importance()) })
	d.orders = d.orders[:min(len(d.orders), kept)]
	for _, o := range d.orders {
		// No model is exact, so many orders from one menu count for less than their number.
		discount := 1 + sum(o.counts)/enoughOrders
		for i := range o.counts {
			o.counts[i] /= discount
		}
	}
}

// residual is a Gaussian process for what the features miss, with a variance of
// 1. Through it the outcome has the last word near any menu that we or a leading
// rival played. It is spanned by a few of those menus.
type residual struct {
	places []place
	root   triangle // the Cholesky factor of their covariance
}

// loadings expresses the residual at a place by those that span it.
func (r *residual) loadings(p place) []float64 {
	loadings := make([]float64, len(r.places), len(r.places)+1)
	for i, other := range r.places {
		loadings[i] = p.similarity(other)
	}
	r.root.solve(loadings)
	return loadings
}

// add spans a place too, unless it is nearly spanned already or there are enough.
func (r *residual) add(p place) {
	const most, nearly = 18, 0.06
	loadings := r.loadings(p)
	if unknown := 1 - dot(loadings, loadings); unknown > nearly && len(r.places) < most {
		r.places, r.root = append(r.places, p), append(r.root, append(loadings, math.Sqrt(unknown)))
	}
}
