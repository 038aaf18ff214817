package planner

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// bid is for one ingredient. Its zero value asks for none.
type bid struct{ price, quantity int }

// want is what a menu asks of one ingredient.
type want struct {
	rates []float64 // the units that orders call for on average, in each scenario
	worth float64   // of a unit that a customer is waiting for
	// Without least some dish cannot be listed; it is 0 if none uses the
	// ingredient. most is the largest quantity allowed.
	least, most int
	options     []option
}

// newsvendors is each ingredient's newsvendor problem.
type newsvendors []newsvendor

type newsvendor struct {
	want
	tail []float64 // tail[q] is the chance that orders call for more than q units
	used []float64 // used[q] is how many of q units they use on average
}

// newNewsvendors works out each ingredient's distribution of need.
func newNewsvendors(needs []want) newsvendors {
	p := make(newsvendors, len(needs))
	for i, need := range needs {
		if need.least == 0 {
			continue
		}
		tail := poissonTail(need.rates, need.least)
		p[i] = newsvendor{need, tail, make([]float64, len(tail)+1)}
		floats.CumSum(p[i].used[1:], tail)
	}
	return p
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
func (w *newsvendor) best(multiplier float64) bid {
	var best bid
	bestGain := math.Inf(-1)
	for _, o := range w.options {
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
			best, bestGain = bid{o.price, max(min(quantity, o.quantile(1)*5/4), w.least)}, gain
		}
	}
	return best
}

// gain is what a bid is worth on average. Units that are not won are charged
// for all the same, or a bid that always loses would look thrifty.
func (w *newsvendor) gain(o option, quantity int, multiplier float64) float64 {
	lost := 0.0
	for _, left := range o.left {
		lost += w.used[quantity] - w.used[min(quantity, left)]
	}
	used := w.used[quantity] - lost/float64(len(o.left))
	return w.worth*used - multiplier*float64(o.price*quantity)
}

// solve decides the bids, counting each credit as multiplier credits. If they
// exceed the budget, the multiplier is raised until they fit. It returns nil if
// the budget does not buy one portion of each dish.
func (p newsvendors) solve(budget int, multiplier float64) []bid {
	at := func(multiplier float64) []bid {
		list := make([]bid, len(p))
		for i := range p {
			if p[i].least > 0 {
				list[i] = p[i].best(multiplier)
			}
		}
		return list
	}
	low, high := multiplier, 2000.0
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
func topUp(within, over []bid, budget int) []bid {
	extra := make([]bid, len(within))
	for i := range extra {
		extra[i] = bid{within[i].price, max(0, over[i].quantity-within[i].quantity)}
	}
	part := min(1, float64(budget-cost(within))/float64(cost(extra)+1))
	for i := range within {
		within[i].quantity += int(part * float64(extra[i].quantity))
	}
	return within
}

func cost(list []bid) int {
	total := 0
	for _, buy := range list {
		total += buy.price * buy.quantity
	}
	return total
}
