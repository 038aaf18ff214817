// Package bids decides the price and quantity of each ingredient. Each is a
// newsvendor problem, and a Lagrange multiplier ties them to one budget.
package bids

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/brigata-di-cucina/cucina/strategy/planner/supply"
)

// Bid is for one ingredient. Its zero value asks for none.
type Bid struct{ Price, Quantity int }

// Need is what a menu asks of one ingredient.
type Need struct {
	Rates []float64 // the units that orders call for on average, in each scenario
	Worth float64   // of a unit that a customer is waiting for
	// Without Least some dish cannot be listed; it is 0 if none uses the
	// ingredient. Most is the largest quantity allowed.
	Least, Most int
	Options     []supply.Option
}

// Problem is each ingredient's newsvendor problem.
type Problem []newsvendor

type newsvendor struct {
	Need
	tail []float64 // tail[q] is the chance that orders call for more than q units
	used []float64 // used[q] is how many of q units they use on average
}

// New works out each ingredient's distribution of need.
func New(needs []Need) Problem {
	p := make(Problem, len(needs))
	for i, need := range needs {
		if need.Least == 0 {
			continue
		}
		tail := poissonTail(need.Rates, need.Least)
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
func (w *newsvendor) best(multiplier float64) Bid {
	var best Bid
	bestGain := math.Inf(-1)
	for _, o := range w.Options {
		cost := float64(o.Price) * multiplier
		quantity, _ := slices.BinarySearchFunc(w.tail, cost, func(chance, cost float64) int {
			if chance*w.Worth > cost {
				return -1
			}
			return 1
		})
		quantity = max(min(quantity, w.Most), w.Least)
		if gain := w.gain(o, quantity, multiplier); gain > bestGain {
			// Asking for much more than is likely to be there only ties up the budget.
			best, bestGain = Bid{o.Price, max(min(quantity, o.Quantile(1)*5/4), w.Least)}, gain
		}
	}
	return best
}

// gain is what a bid is worth on average. Units that are not won are charged
// for all the same, or a bid that always loses would look thrifty.
func (w *newsvendor) gain(o supply.Option, quantity int, multiplier float64) float64 {
	lost := 0.0
	for _, left := range o.Left {
		lost += w.used[quantity] - w.used[min(quantity, left)]
	}
	used := w.used[quantity] - lost/float64(len(o.Left))
	return w.Worth*used - multiplier*float64(o.Price*quantity)
}

// Solve decides the bids, counting each credit as multiplier credits. If they
// exceed the budget, the multiplier is raised until they fit. It returns nil if
// the budget does not buy one portion of each dish.
func (p Problem) Solve(budget int, multiplier float64) []Bid {
	at := func(multiplier float64) []Bid {
		list := make([]Bid, len(p))
		for i := range p {
			if p[i].Least > 0 {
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
func topUp(within, over []Bid, budget int) []Bid {
	extra := make([]Bid, len(within))
	for i := range extra {
		extra[i] = Bid{within[i].Price, max(0, over[i].Quantity-within[i].Quantity)}
	}
	part := min(1, float64(budget-cost(within))/float64(cost(extra)+1))
	for i := range within {
		within[i].Quantity += int(part * float64(extra[i].Quantity))
	}
	return within
}

func cost(list []Bid) int {
	total := 0
	for _, buy := range list {
		total += buy.Price * buy.Quantity
	}
	return total
}
