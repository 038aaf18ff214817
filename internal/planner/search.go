package planner

import (
	"math"
	"slices"
)

// sweeps is the most times that each tier is reconsidered.
const sweeps = 3

// search starts from the best menu at one price or on a slope, then moves one tier at a time.
func (d *designer) search() layout {
	var best layout
	bestValue := math.Inf(-1)
	try := func(l layout) {
		if value := d.value(&l); value > bestValue {
			best, bestValue = l, value
		}
	}
	for _, n := range []int{1, (len(d.tiers) + 3) / 4, (len(d.tiers) + 1) / 2, len(d.tiers)} {
		for rung := d.limits.highest; rung >= d.cheapest; rung -= 3 {
			try(d.flat(n, rung))
		}
	}
	if d.pricing == nil {
		for top := d.limits.highest; top >= d.cheapest+tiers; top -= 3 {
			try(d.sloped(top, 1))
			try(d.sloped(top, 2))
		}
	}
	for sweep := range sweeps {
		before := bestValue
		for i := range d.tiers {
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

// sloped lists everything, at prices that fall ever faster down the ranking.
func (d *designer) sloped(top, steepness int) layout {
	l := d.flat(len(d.tiers), top)
	for i := range d.tiers {
		l[i] = max(top-steepness*i*i/tiers, d.cheapest)
	}
	return l
}

func (d *designer) fixedRung(i int) int {
	total := 0
	for _, j := range d.tiers[i].dishes {
		total += d.price(j, 0)
	}
	return nearestRung(total / len(d.tiers[i].dishes))
}

// moves is where tier i might go: off, a little either way, to its
// neighbour's price, or far off, on a comb that each sweep lays differently.
func (d *designer) moves(l *layout, i, sweep int) []int {
	if d.pricing != nil {
		return []int{off, d.fixedRung(i)}
	}
	const comb = 7
	moves := []int{off, d.cheapest, l[max(i-1, 0)]}
	for rung := d.limits.highest - sweep*comb/sweeps; rung > d.cheapest; rung -= comb {
		moves = append(moves, rung)
	}
	if l[i] != off {
		for _, step := range []int{-2, -1, 1, 2} {
			moves = append(moves, clamp(l[i]+step, d.cheapest, d.limits.highest))
		}
	}
	slices.Sort(moves)
	return slices.DeleteFunc(slices.Compact(moves), func(rung int) bool { return rung == l[i] })
}

func (d *designer) shifted(l layout, step int) layout {
	for i, rung := range l {
		if rung != off {
			l[i] = clamp(rung+step, d.cheapest, d.limits.highest)
		}
	}
	return l
}
