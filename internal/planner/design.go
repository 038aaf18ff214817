package planner

import (
	"cmp"
	"math"
	"slices"
)

const (
	// courses is how many groups the ranked dishes are cut into. A group is on
	// the menu or off it, at one price.
	courses = 12
	off     = -1
	sweeps  = 3
	// overbuy is roughly how much more is bought than cooked.
	overbuy = 1.4
)

// means is what a menu has to live on: credits before the auction, and units of stock after it.
type means struct {
	costs []float64 // of a portion of each dish; +Inf if it cannot be had
	funds float64
	spent bool // so that using them costs nothing more
}

type course struct {
	dishes []int
	cost   float64     // of a portion, on average
	units  float64     // in a portion
	appeal [][]float64 // by scenario and taste, of all its dishes together
}

// layout is each course's rung, or off.
type layout [courses]int

// designer searches for the menu with the highest expected profit.
type designer struct {
	*Planner
	means
	courses []course

	street        []stall
	listed        []int // the course on each shelf
	pulls, orders []float64
}

// design chooses dishes and prices. The best dishes come first.
func (p *Planner) design(m means) []offer {
	d := &designer{Planner: p, means: m, street: make([]stall, 1), pulls: make([]float64, courses), orders: make([]float64, courses)}
	if d.cut(p.rank(m)); len(d.courses) == 0 {
		return nil
	}
	var menu []offer
	for i, rung := range d.search() {
		if rung == off {
			continue
		}
		for _, dish := range d.courses[i].dishes {
			menu = append(menu, offer{dish, p.price(dish, rung)})
		}
	}
	return menu
}

func (p *Planner) price(dish, rung int) int {
	if p.pricing != nil {
		return legalPrice(p.pricing(p.pantry.Recipes()[dish]))
	}
	return ladder[rung]
}

// rank orders the dishes by their appeal to those with money to spend, and by
// cost, which matters more the tighter the funds.
func (p *Planner) rank(m means) []int {
	scores := make([]float64, len(m.costs))
	var customers, costs float64
	for i := range p.scenarios {
		customers += p.scenarios[i].Customers / scenarios
		for k := range p.scenarios[i].crowds {
			c, spending := &p.scenarios[i].crowds[k], 0.0
			for rung, n := range c.purses {
				spending += n * float64(ladder[rung])
			}
			weight := spending / sum(c.byDish)
			for j, appeal := range c.byDish {
				scores[j] += weight * appeal
			}
		}
	}
	var ranked []int
	for j, cost := range m.costs {
		if cost <= m.funds {
			ranked, costs = append(ranked, j), costs+cost
		}
	}
	thrift := clamp(0.3*customers*costs/float64(max(len(ranked), 1))/max(m.funds, 1), 0.25, 2)
	for _, j := range ranked {
		scores[j] /= math.Pow(m.costs[j]+1, thrift)
	}
	slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return ranked
}

// cut makes courses that grow down the ranking, so that the best dishes are priced most finely.
func (d *designer) cut(ranked []int) {
	for from := 0; from < len(ranked); {
		part := float64(len(d.courses)+1) / courses
		to := max(from+1, int(math.Round(float64(len(ranked))*part*part)))
		c := course{dishes: ranked[from:to], appeal: make([][]float64, len(d.scenarios))}
		for _, j := range c.dishes {
			c.cost += d.costs[j] / float64(len(c.dishes))
			c.units += float64(d.pantry.dishes[j].units) / float64(len(c.dishes))
		}
		for i := range d.scenarios {
			c.appeal[i] = make([]float64, len(d.scenarios[i].crowds))
			for k := range c.appeal[i] {
				for _, j := range c.dishes {
					c.appeal[i][k] += d.scenarios[i].crowds[k].byDish[j]
				}
			}
		}
		d.courses, from = append(d.courses, c), to
	}
}

// search starts from the best menu at one price, then moves one course at a time.
func (d *designer) search() layout {
	var best layout
	bestValue := math.Inf(-1)
	try := func(l layout) {
		if value := d.value(&l); value > bestValue {
			best, bestValue = l, value
		}
	}
	for _, n := range []int{1, (len(d.courses) + 3) / 4, (len(d.courses) + 1) / 2, len(d.courses)} {
		for rung := rungs - 1; rung >= d.cheapest; rung -= 3 {
			try(d.flat(n, rung))
		}
	}
	for sweep := range sweeps {
		before := bestValue
		for i := range d.courses {
			for _, rung := range d.moves(&best, i, sweep) {
				l := best
				l[i] = rung
				try(l)
			}
		}
		if d.pricing == nil {
			try(d.shifted(best, +1))
			try(d.shifted(best, -1))
		}
		if bestValue == before {
			break
		}
	}
	return best
}

func (d *designer) flat(n, rung int) (l layout) {
	for i := range l {
		switch {
		case i >= n:
			l[i] = off
		case d.pricing != nil:
			l[i] = d.fixedRung(i)
		default:
			l[i] = rung
		}
	}
	return l
}

func (d *designer) fixedRung(i int) int {
	total := 0
	for _, j := range d.courses[i].dishes {
		total += d.price(j, 0)
	}
	return nearestRung(total / len(d.courses[i].dishes))
}

// moves is where course i might go: off, a little either way, to its
// neighbour's price, or far off, on a comb that each sweep lays differently.
func (d *designer) moves(l *layout, i, sweep int) []int {
	if d.pricing != nil {
		return []int{off, d.fixedRung(i)}
	}
	const comb = 7
	moves := []int{off, d.cheapest, l[max(i-1, 0)]}
	for rung := rungs - 1 - sweep*comb/sweeps; rung > d.cheapest; rung -= comb {
		moves = append(moves, rung)
	}
	if l[i] != off {
		for _, step := range []int{-2, -1, 1, 2} {
			moves = append(moves, clamp(l[i]+step, d.cheapest, rungs-1))
		}
	}
	slices.Sort(moves)
	return slices.DeleteFunc(slices.Compact(moves), func(rung int) bool { return rung == l[i] })
}

func (d *designer) shifted(l layout, step int) layout {
	for i, rung := range l {
		if rung != off {
			l[i] = clamp(rung+step, d.cheapest, rungs-1)
		}
	}
	return l
}

// value estimates a layout's profit, with stock as one pool. A rehearsal would
// be truer, but takes a hundred times as long.
func (d *designer) value(l *layout) float64 {
	dishes := d.lay(l)
	if dishes == 0 {
		return math.Inf(-1)
	}
	var customers, revenue [scenarios]float64
	var cost, units float64
	own, n := &d.street[0], len(d.listed)
	for i := range d.scenarios {
		s, scale := &d.scenarios[i], d.scenarios[i].scale(own)
		clear(d.orders)
		for k := range s.crowds {
			c := &s.crowds[k]
			for at, course := range d.listed {
				d.pulls[at] = scale * d.courses[course].appeal[i][k] * c.byPrice[l[course]]
			}
			s.share(&c.purses, c.rivals, d.street, d.pulls[:n], d.orders[:n])
		}
		for at, course := range d.listed {
			orders := d.orders[at]
			customers[i], revenue[i] = customers[i]+orders, revenue[i]+orders*own.shelves[at].price
			cost, units = cost+orders*d.courses[course].cost/scenarios, units+orders*d.courses[course].units/scenarios
		}
	}
	if cost == 0 {
		return sum(revenue[:]) / scenarios
	}
	// The more kinds of ingredient a menu calls for, the more of the stock is in the wrong place.
	all, mean := float64(len(d.options)), sum(customers[:])/scenarios
	kinds := all * (1 - math.Exp(-dishes*units/mean/all))
	affordable := d.funds * units / cost
	capacity := max(affordable-0.6*math.Sqrt(kinds*affordable), affordable/10) * mean / units
	value := 0.0
	for i := range customers {
		load := customers[i] / capacity
		served := 1 / math.Sqrt(math.Sqrt(1+load*load*load*load))
		value += revenue[i] * (served - goodwillShare*(1-served)) / scenarios
	}
	if !d.spent {
		value -= min(d.funds, (overbuy*units+math.Sqrt(kinds*units))*cost/units)
	}
	return value
}

// lay sets a layout out as our stall, and counts its dishes.
func (d *designer) lay(l *layout) (dishes float64) {
	d.listed = d.listed[:0]
	for i := range d.courses {
		if l[i] != off {
			d.listed = append(d.listed, i)
		}
	}
	slices.SortStableFunc(d.listed, func(a, b int) int { return l[a] - l[b] })
	own := &d.street[0]
	own.shelves = own.shelves[:0]
	for _, i := range d.listed {
		n := float64(len(d.courses[i].dishes))
		own.shelves, dishes = append(own.shelves, rungShelf(l[i], n)), dishes+n
	}
	own.logSize, own.logFame = math.Log(dishes), d.logFame
	return dishes
}
