package planner

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// purchase is a bid for one ingredient.
type purchase struct{ price, quantity int }

// requirement is what is known about one ingredient before bidding.
type requirement struct {
	worth float64 // of a unit that a customer is waiting for
	least int     // without which some dish cannot be listed
	most  int
	tail  []float64 // tail[q] is the chance that orders call for more than q units
	used  []float64 // used[q] is how many of q units they use on average
	bids  []option  // cheapest first
}

// option is a price worth bidding, and what it finds unsold in each lot.
type option struct {
	price int
	left  []int
}

// options lists the prices at which more becomes available.
func options(lots []lot, limits game.Limits) []option {
	var prices []int
	for _, l := range lots {
		prices = append(prices, l.floor)
		for _, s := range l.rivals {
			prices = append(prices, min(s.price+1, dearestBid))
		}
	}
	for i, price := range prices {
		prices[i] = min(max(price, limits.MinBid), cmp.Or(limits.MaxBid, unlimited))
	}
	slices.Sort(prices)
	var all []option
	for _, price := range slices.Compact(prices) {
		o := option{price, make([]int, len(lots))}
		for i := range lots {
			o.left[i] = min(lots[i].left(price), cmp.Or(limits.MaxQuantity, unlimited))
		}
		all = append(all, o)
	}
	return all
}

// requirements turns a menu's orders into each ingredient's distribution of need.
func (p *Planner) requirements(menu []offer, orders [][]float64) []requirement {
	requirements := make([]requirement, len(p.options))
	rates := make([][scenarios]float64, len(requirements))
	for j, o := range menu {
		d := &p.catalogue.dishes[o.dish]
		for _, n := range d.needs {
			w := &requirements[n.ingredient]
			w.least = max(w.least, n.quantity)
			for s := range orders {
				rates[n.ingredient][s] += orders[s][j] * float64(n.quantity)
				w.worth += orders[s][j] * float64(o.price)
			}
		}
	}
	lostSaleCost := p.goodwill.lostSaleCost(revenueOf(menu, orders))
	for i := range requirements {
		if w := &requirements[i]; w.least > 0 {
			w.worth = w.worth/max(floats.Sum(rates[i][:]), 1e-9) + lostSaleCost
			w.tail, w.bids = poissonTail(rates[i][:], w.least), p.options[i]
			w.most = cmp.Or(p.limits.MaxQuantity, unlimited)
			w.used = make([]float64, len(w.tail)+1)
			for q, chance := range w.tail {
				w.used[q+1] = w.used[q] + chance
			}
		}
	}
	return requirements
}

// poissonTail is the survival function of an even mixture of Poisson counts,
// at least n long and otherwise as far as it matters.
func poissonTail(rates []float64, n int) []float64 {
	reach := func(rate float64) int { return int(4*math.Sqrt(rate)) + 3 }
	highest := slices.Max(rates)
	tail := make([]float64, max(n, int(highest)+reach(highest))+1)
	for _, rate := range rates {
		rate = max(rate, 1e-9)
		q := max(0, int(rate)-reach(rate))
		for chance := (distuv.Poisson{Lambda: rate}).Prob(float64(q)); q <= int(rate)+reach(rate); q++ {
			tail[q] += chance / float64(len(rates))
			chance *= rate / float64(q+1)
		}
	}
	above := 0.0
	for q, chance := range slices.Backward(tail) {
		tail[q], above = above, above+chance
	}
	return tail
}

// best is the newsvendor's answer when costs are scaled by a Lagrange multiplier.
func (w *requirement) best(multiplier float64) purchase {
	var best purchase
	bestGain := math.Inf(-1)
	for _, o := range w.bids {
		cost := float64(o.price) * multiplier
		quantity, _ := slices.BinarySearchFunc(w.tail, cost, func(chance, cost float64) int {
			if chance*w.worth > cost {
				return -1
			}
			return 1
		})
		quantity = max(min(quantity, w.most), w.least)
		if gain := w.gain(o, quantity, multiplier); gain > bestGain {
			// Asking for much more than is likely to be there only ties up the budget.
			best, bestGain = purchase{o.price, max(min(quantity, slices.Max(o.left)*5/4), w.least)}, gain
		}
	}
	return best
}

// gain is what a bid is worth on average. Units that are not won are charged
// for all the same, or a bid that always loses would look thrifty.
func (w *requirement) gain(o option, quantity int, multiplier float64) float64 {
	lost := 0.0
	for _, left := range o.left {
		lost += w.used[quantity] - w.used[min(quantity, left)]
	}
	used := w.used[quantity] - lost/float64(len(o.left))
	return w.worth*used - multiplier*float64(o.price*quantity)
}

// chooseBids decides the bids. If they exceed the budget, a Lagrange
// multiplier on cost is raised until they fit. It returns nil if the budget does not buy one portion of each dish.
func chooseBids(requirements []requirement, budget int) []purchase {
	at := func(multiplier float64) []purchase {
		list := make([]purchase, len(requirements))
		for i := range requirements {
			if requirements[i].least > 0 {
				list[i] = requirements[i].best(multiplier)
			}
		}
		return list
	}
	low, high := 1.0, 2000.0
	over := at(low)
	if cost(over) <= budget {
		return over
	}
	within := at(high)
	if cost(within) > budget {
		return nil
	}
	for range 10 {
		middle := math.Sqrt(low * high)
		if list := at(middle); cost(list) <= budget {
			within, high = list, middle
		} else {
			over, low = list, middle
		}
	}
	return topUp(within, over, budget)
}

// topUp spends what is left on the way from one list to the other. Where
// demand far exceeds the budget, no multiplier falls between all and nothing.
func topUp(within, over []purchase, budget int) []purchase {
	extra := make([]purchase, len(within))
	for i := range extra {
		extra[i] = purchase{within[i].price, max(0, over[i].quantity-within[i].quantity)}
	}
	part := min(1, float64(budget-cost(within))/float64(cost(extra)+1))
	for i := range within {
		within[i].quantity += int(part * float64(extra[i].quantity))
	}
	return within
}

func cost(list []purchase) int {
	total := 0
	for _, buy := range list {
		total += buy.price * buy.quantity
	}
	return total
}
