package demand

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// ranking is a consideration-set model: a customer looks at a few restaurants
// and takes the one that seems best. A menu's share then depends on its place
// among the others, so once it leads, a lower price draws hardly anyone more.
type ranking struct{ logit }

// logCompared is the logarithm of how many other restaurants a menu must beat.
const logCompared = common

func newRanking(terms ...term) *ranking {
	m := &ranking{logit{terms: terms, priors: append(commonParams[:common:common], param{mean: math.Log(3), deviation: 0.7})}}
	for _, t := range terms {
		m.priors = append(m.priors, t.param)
	}
	return m
}

// strength is a menu's in the Bradley-Terry model of one comparison.
func (m *ranking) strength(x, row []float64) float64 { return exp(floats.Dot(x[logCompared+1:], row)) }

// wins is how many of the others a menu would beat, one at a time.
func wins(strength float64, others []float64) (total float64) {
	for _, other := range others {
		total += strength / (strength + other)
	}
	return total
}

func compared(x []float64) float64 { return math.Exp(clamp(x[logCompared], -2, 3)) }

func (m *ranking) predictor(t *observedTurn) func([]float64, *prediction) {
	rows, strengths := make([][]float64, len(t.menus)), make([]float64, len(t.menus))
	for at := range rows {
		rows[at] = m.design(&t.menus[at], nil)
	}
	return func(x []float64, p *prediction) {
		for at, row := range rows {
			strengths[at] = m.strength(x, row)
		}
		power := compared(x)
		for at, strength := range strengths {
			p.customers[at] = exp(power * math.Log(wins(strength, strengths)))
		}
		floats.Scale(allCustomers(x)/floats.Sum(p.customers), p.customers)
	}
}

func (m *ranking) against(x []float64, rivals []menuModel, choose *dishChoice) response {
	strengths := make([]float64, len(rivals))
	for i := range rivals {
		strengths[i] = m.strength(x, m.design(&rivals[i], nil))
	}
	// Our menu changes the rivals' pull only a little, so it is taken to beat each of them three times in four.
	const ownWins = 0.75
	power, customers, competition := compared(x), allCustomers(x), leastPull
	for _, strength := range strengths {
		competition += math.Pow(wins(strength, strengths)+1-ownWins, power)
	}
	return func(own *menuModel, orders, scratch []float64) {
		pull := math.Pow(wins(m.strength(x, m.design(own, scratch[:0])), strengths)+0.5, power)
		choose.shares(own, orders, scratch)
		floats.Scale(customers*pull/(pull+competition), orders)
	}
}
