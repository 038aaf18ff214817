package planner

import (
	"cmp"
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/strategy/planner/demand"
)

// shape is a menu of the best dishes, priced between two rungs of demand.Prices.
type shape struct {
	size      int // a position in the designer's sizes
	layout    int // a position in layouts
	high, low int
}

// layout says which dishes of a menu get the low price.
type layout struct {
	// This share of the menu gets it: the last dishes, or as bait the first after the best.
	share float64
	bait  bool
	// sloped prices fall to it in steps instead.
	sloped bool
}

const flat = 0

var layouts = []layout{
	{},
	{sloped: true},
	{share: 0.01, bait: true},
	{share: 0.04, bait: true},
	{share: 0.15, bait: true},
	{share: 0.15}, // something for the poorest
	{share: 0.53}, // a low median price
}

// Only bait is priced below cheapRung.
const cheapRung = 5

var topRung = len(demand.Prices) - 1

// search tries one price for the whole menu first, and then each layout around
// the best one. It climbs from the most promising.
func (d *designer) search() *trial {
	d.sizes = []int{len(d.ranked)}
	for _, size := range []int{200, 150, 110, 80, 60, 40, 30, 20, 14, 10} {
		if size < len(d.ranked) {
			d.sizes = append(d.sizes, size)
		}
	}
	for size := 0; size < len(d.sizes); size += 3 {
		for rung := topRung; rung >= cheapRung; rung -= 6 {
			d.try(shape{size: size, high: rung})
		}
	}
	plain := d.best(flat)
	for rung := topRung; rung >= cheapRung; rung -= 1 + abs(rung-plain.shape.high)/10 {
		d.try(shape{size: plain.shape.size, high: rung})
	}
	plain = d.climb(d.best(flat))
	if d.baseline.Pricing != nil {
		return plain
	}
	var starts []*trial
	for layout := 1; layout < len(layouts); layout++ {
		size, level := plain.shape.size, plain.shape.high
		lows := []int{level - 6, level - 16}
		if layouts[layout].bait {
			if d.scarce {
				continue // the crowd would eat stock that is dear
			}
			lows = []int{cheapRung, 0}
		}
		for _, high := range []int{level + 1, level + 7} {
			for _, low := range lows {
				d.try(shape{size, layout, high, low})
			}
		}
		d.try(shape{size, layout, topRung, lows[1]})
		starts = append(starts, d.best(layout))
	}
	slices.SortStableFunc(starts, func(a, b *trial) int { return cmp.Compare(b.value, a.value) })
	best := plain
	for _, start := range starts[:min(2, len(starts))] {
		if t := d.climb(start); t.value > best.value {
			best = t
		}
	}
	return best
}

// best is the best trial so far with a layout.
func (d *designer) best(layout int) (best *trial) {
	for _, t := range d.tried {
		if t.shape.layout == layout && (best == nil || t.value > best.value) {
			best = t
		}
	}
	return cmp.Or(best, d.tried[0])
}

// climb takes small steps in size and prices for as long as they gain.
func (d *designer) climb(best *trial) *trial {
	steps := []shape{{size: 1}, {high: 1}, {low: 1}, {high: 1, low: 1}, {high: 3}, {low: 4}, {size: 2}}
	for before := (*trial)(nil); before != best; {
		before = best
		for _, step := range steps {
			for _, sign := range []int{1, -1} {
				s := best.shape
				if t := d.try(shape{s.size + sign*step.size, s.layout, s.high + sign*step.high, s.low + sign*step.low}); t.value > best.value {
					best = t
				}
			}
		}
	}
	return best
}

func abs(n int) int { return max(n, -n) }

// try appraises a shape, once.
func (d *designer) try(s shape) *trial {
	s.size, s.high = clamp(s.size, 0, len(d.sizes)-1), clamp(s.high, 0, topRung)
	if !layouts[s.layout].bait {
		s.low = max(s.low, cheapRung)
	}
	if s.low = clamp(s.low, 0, s.high); s.layout == flat || s.low == s.high {
		s.layout, s.low = flat, s.high
	}
	if d.known[s] == nil {
		d.known[s] = d.appraise(d.menuOf(s))
		d.known[s].shape = s
	}
	return d.known[s]
}

func (d *designer) menuOf(s shape) []offer {
	dishes, l := d.ranked[:d.sizes[s.size]], layouts[s.layout]
	if l.sloped {
		return d.slopedMenu(dishes, demand.Prices[s.high], demand.Prices[s.low])
	}
	menu, cheap := make([]offer, len(dishes)), int(math.Ceil(l.share*float64(len(dishes))))
	for i, dish := range dishes {
		rung := s.high
		if l.bait && i > 0 && i <= cheap || !l.bait && i >= len(menu)-cheap {
			rung = s.low
		}
		menu[i] = offer{dish, d.price(dish, demand.Prices[rung])}
	}
	return menu
}

// slopedMenu cuts the dishes into tiers of one size by their prestige, and spaces the tiers' prices evenly.
func (d *designer) slopedMenu(dishes []int, high, low int) []offer {
	const tiers = 10
	prices, menu := make([]int, len(d.costs)), make([]offer, len(dishes))
	for place, dish := range d.catalogue.finestFirst(dishes) {
		rung, _ := slices.BinarySearch(demand.Prices, high-(high-low)*(tiers*place/len(dishes))/(tiers-1))
		prices[dish] = demand.Prices[rung]
	}
	for i, dish := range dishes {
		menu[i] = offer{dish, d.price(dish, prices[dish])}
	}
	return menu
}
