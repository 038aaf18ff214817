package demand

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// dishChoice is how customers choose a dish once they have chosen a restaurant.
// It is a mixture of three logits: one that is smooth in price, prestige and
// cooking time and may be flat, one for those who take about the cheapest dish,
// and one for those who take about the most prestigious.
type dishChoice struct {
	rules   [3]choiceRule
	weights [3]float64
}

// choiceRule is the coefficients of one logit.
type choiceRule struct {
	prestige, price, wait float64
	bends                 [len(priceKnots)]float64
}

// priceKnots is where a budget may bend the response to price.
var priceKnots = [...]float64{math.Log(150.0 / usualPrice), 0, math.Log(550.0 / usualPrice)}

// choiceParams is in the order that newDishChoice reads. In the recordings the choice looks even.
var choiceParams = []param{
	{mean: 0.2, deviation: 1}, {mean: -0.2, deviation: 0.6}, {mean: 0, deviation: 0.4},
	{mean: -0.1, deviation: 0.7}, {mean: -0.1, deviation: 0.9}, {mean: -0.1, deviation: 1.2},
	{mean: -2.5, deviation: 2}, {mean: 1, deviation: 4}, {mean: 1.7, deviation: 0.7},
	{mean: -2.5, deviation: 2}, {mean: 2.2, deviation: 0.7}, {mean: 0, deviation: 1.5},
}

func newDishChoice(x []float64) *dishChoice {
	c := &dishChoice{weights: [3]float64{1, exp(x[6]), exp(x[9])}, rules: [3]choiceRule{
		{prestige: x[0], price: x[1], wait: x[2], bends: [3]float64(x[3:6])},
		{prestige: x[7], price: -math.Exp(min(x[8], 4))},
		{prestige: math.Exp(min(x[10], 4)), price: x[11]},
	}}
	floats.Scale(1/floats.Sum(c.weights[:]), c.weights[:])
	return c
}

// shares appends the share of a menu's customers that each group gets under the rule.
func (r *choiceRule) shares(m *menuModel, shares []float64) []float64 {
	from, best := len(shares), math.Inf(-1)
	for i := range m.groups {
		g := &m.groups[i]
		utility := r.prestige*g.LogPrestige + r.price*g.logPrice + r.wait*g.LogWait
		for k, knot := range &priceKnots {
			if g.logPrice > knot {
				utility += r.bends[k] * (g.logPrice - knot)
			}
		}
		if shares = append(shares, utility); utility > best {
			best = utility
		}
	}
	own := shares[from:]
	for i := range own {
		own[i] = m.groups[i].count * math.Exp(own[i]-best)
	}
	floats.Scale(1/floats.Sum(own), own)
	return shares
}

// shares fills in the share of a menu's customers that each group gets.
func (c *dishChoice) shares(m *menuModel, into, scratch []float64) {
	clear(into)
	for k := range c.rules {
		floats.AddScaled(into, c.weights[k], c.rules[k].shares(m, scratch[:0]))
	}
}

// choiceProblem is what a turn's legible orders say of the choice of dish.
func choiceProblem(t *observedTurn) *problem {
	var byRule [3]cache[choiceRule]
	counts, mixed := appendCounts(nil, t.choices), make([]float64, t.groups())
	return &problem{counts: counts, scored: len(counts), expect: func(x, into []float64) {
		c := newDishChoice(x)
		clear(mixed)
		for k, rule := range c.rules {
			floats.AddScaled(mixed, c.weights[k], byRule[k].get(rule, func(shares []float64) []float64 {
				for at := range t.menus {
					shares = rule.shares(&t.menus[at], shares)
				}
				return shares
			}))
		}
		t.expectChoices(into[:0], mixed)
	}}
}

// bills is the mean price paid at each of a turn's menus.
func (c *dishChoice) bills(t *observedTurn) []float64 {
	p := prediction{customers: make([]float64, len(t.menus)), bills: make([]float64, len(t.menus)), orders: make([]float64, t.groups())}
	scratch := make([]float64, t.groups())
	for at := range t.menus {
		c.shares(&t.menus[at], t.span(p.orders, at), scratch)
	}
	p.sumOrders(t)
	return p.bills
}
