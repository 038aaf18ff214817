package planner

import (
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/strategy/planner/ladder"
)

// sweeps is the most times that each tier is reconsidered.
const sweeps = 3

// search is a coordinate ascent. It starts from the best plain menu, and moves one tier at a time.
func (d *designer) search() layout {
	best, bestValue := d.flat(len(d.tiers), d.limits.highest), math.Inf(-1)
	try := func(l layout) {
		if value := d.try(l).value; value > bestValue {
			best, bestValue = l, value
		}
	}
	shift := func(steps ...int) {
		for _, step := range steps {
			try(d.shifted(best, step))
		}
	}
	for _, l := range d.plainLayouts() {
		try(l)
	}
	shift(-1, 1, -1, 1)
	for n := 1; n <= len(d.tiers) && d.pricing == nil; n++ {
		try(d.resized(best, n))
	}
	shift(-1, 1)
	for sweep := range sweeps {
		before := bestValue
		for i := range d.tiers {
			for _, rung := range d.moves(&best, i, sweep) {
				l := best
				l[i] = rung
				try(l)
			}
		}
		if shift(-4, -2, -1, 1, 2, 4); bestValue == before {
			break
		}
	}
	return best
}

// plainLayouts is menus of a few sizes at one price, on a slope, or with a few cheap dishes.
func (d *designer) plainLayouts() (all []layout) {
	n := len(d.tiers)
	for _, size := range []int{1, (n + 5) / 6, (n + 2) / 3, (n + 1) / 2, (3*n + 3) / 4, n} {
		for rung := d.limits.highest; rung >= d.limits.lowest; rung -= 3 {
			all = append(all, d.flat(size, rung))
		}
	}
	if d.pricing != nil {
		return all
	}
	for top := d.limits.highest; top >= d.limits.lowest+tiers; top -= 3 {
		all = append(all, d.sloped(top, 1), d.sloped(top, 2))
	}
	for top := d.limits.highest; top > d.limits.lowest; top -= 5 {
		all = append(all, d.baited(n, top), d.baited((n+1)/2, top))
	}
	return all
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
		l[i] = max(top-steepness*i*i/tiers, d.limits.lowest)
	}
	return l
}

// baited lists the best few dishes as cheaply as it may, and the rest at one price.
func (d *designer) baited(n, rung int) layout {
	l := d.flat(n, rung)
	l[0] = d.limits.lowest
	return l
}

func (d *designer) fixedRung(i int) int {
	total := 0
	for _, j := range d.tiers[i].Members {
		total += d.price(j, 0)
	}
	return ladder.Nearest(total / len(d.tiers[i].Members))
}

// moves is where tier i might go: off, a little either way, to its
// neighbour's price, or far off, on a comb that each sweep lays differently.
func (d *designer) moves(l *layout, i, sweep int) []int {
	if d.pricing != nil {
		return []int{off, d.fixedRung(i)}
	}
	const comb = 7
	if i > 0 && l[i-1] == off {
		return nil
	}
	moves := []int{d.limits.lowest, l[max(i-1, 0)]}
	if i == tiers-1 || l[i+1] == off {
		moves = append(moves, off)
	}
	for rung := d.limits.highest - sweep*comb/sweeps; rung > d.limits.lowest; rung -= comb {
		moves = append(moves, rung)
	}
	if l[i] != off {
		for _, step := range []int{-2, -1, 1, 2} {
			moves = append(moves, clamp(l[i]+step, d.limits.lowest, d.limits.highest))
		}
	}
	slices.Sort(moves)
	return slices.DeleteFunc(slices.Compact(moves), func(rung int) bool { return rung == l[i] })
}

// resized lists the first n tiers. Those that are added take the last one's price.
func (d *designer) resized(l layout, n int) layout {
	for i := range d.tiers {
		if i >= n {
			l[i] = off
		} else if l[i] == off {
			l[i] = l[i-1]
		}
	}
	return l
}

func (d *designer) shifted(l layout, step int) layout {
	for i, rung := range l {
		if rung != off && d.pricing == nil {
			l[i] = clamp(rung+step, d.limits.lowest, d.limits.highest)
		}
	}
	return l
}
