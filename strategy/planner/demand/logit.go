package demand

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// logit is a multinomial logit over restaurants: customers pick one by a sum of
// its menu's features, and only then look at the dishes.
type logit struct {
	terms     []term
	segmented bool // so that each segment has some terms of its own
	screened  bool // so that each segment first rules out menus that are too dear or too humble on average
	priors    []param
}

// term is one coefficient of the utility.
type term struct {
	feature
	param
	// A hinge counts only the part of the feature above its knot. Hinges make a
	// piecewise linear curve, which can bend at a threshold.
	hinge bool
	knot  float64
	// segment is the one that the term is for, from 1, or 0 for all.
	segment int
}

// The parameters that come before the terms' coefficients.
const (
	// diversion is the share of our customers who would otherwise eat at a
	// rival's. The rest would stay at home, which is the outside option.
	diversion        = common
	segmentOdds      = diversion + 1                 // two of them, in a segmented model
	segmentBudgets   = segmentOdds + 2               // three logarithms and then that of their spread, in a screened model
	segmentStandards = segmentBudgets + segments + 1 // and three least mean prestiges
)

func linear(f feature, mean, deviation float64) term {
	return term{feature: f, param: param{mean: mean, deviation: deviation}}
}

func (t term) only(segment int) term {
	t.segment = segment + 1
	return t
}

// bends lets a logarithmic feature's slope change at each of some ratios to a middling menu.
func bends(f feature, mean, deviation float64, ratios ...float64) []term {
	var terms []term
	for _, ratio := range ratios {
		t := linear(f, mean, deviation)
		t.hinge, t.knot = true, math.Log(ratio)
		terms = append(terms, t)
	}
	return terms
}

// newLogit adds the terms that do not concern price, in which the models agree.
func newLogit(terms ...term) *logit {
	m := &logit{terms: slices.Concat(terms, bends(logSize, -0.05, 0.35, 0.4, 2.5), []term{
		linear(logSize, 0.6, 0.45), linear(cappedSize, 0, 0.8), linear(logReputation, 0.5, 0.8),
		linear(topPrestige, 0, 1), linear(meanLogWait, -0.03, 0.2),
	})}
	m.priors = append(commonParams[:common:common], param{mean: 0.9, deviation: 0.22})
	if m.segmented = slices.ContainsFunc(terms, func(t term) bool { return t.segment > 0 }); m.segmented {
		m.priors = append(m.priors, param{deviation: 0.5}, param{deviation: 0.5})
	}
	for _, t := range m.terms {
		m.priors = append(m.priors, t.param)
	}
	return m
}

// screening adds a budget and a standard for each segment to a segmented model.
func (m *logit) screening() *logit {
	budget := func(price float64) param { return param{mean: math.Log(price / usualPrice), deviation: 0.5} }
	standard := func(prestige float64) param { return param{mean: prestige, deviation: 0.15} }
	m.screened = true
	m.priors = slices.Insert(m.priors, segmentBudgets, budget(190), budget(330), budget(620), param{mean: math.Log(0.12), deviation: 0.5},
		standard(-0.3), standard(-0.2), standard(-0.03))
	return m
}

func (m *logit) params() []param { return m.priors }

// design appends the value of each term for a menu.
func (m *logit) design(menu *menuModel, row []float64) []float64 {
	for i := range m.terms {
		t := &m.terms[i]
		value := menu.features[t.feature]
		if t.hinge {
			value = max(value-t.knot, 0) - max(-t.knot, 0)
		}
		row = append(row, value)
	}
	return row
}

// segmentation is each segment's customers, and its coefficient for each term.
type segmentation struct {
	customers    []float64
	coefficients [][]float64
	diversion    float64
	budgets      []float64 // see segmentBudgets
	standards    []float64
	spread       float64
}

// pull is a menu's on segment s, given its row of the design.
func (all *segmentation) pull(s int, menu *menuModel, row []float64) float64 {
	pull := exp(floats.Dot(all.coefficients[s], row))
	if all.budgets != nil {
		pull *= logistic((all.budgets[s] - menu.features[logMeanPrice]) / all.spread)
		pull *= logistic((menu.features[meanPrestige] - all.standards[s]) / (0.015 + all.spread/5))
	}
	return pull
}

func (m *logit) unpack(x []float64, into *segmentation) {
	coefficients := x[len(x)-len(m.terms):]
	into.diversion, into.customers = clamp(x[diversion], 0.05, 1.1), append(into.customers[:0], allCustomers(x))
	if m.screened {
		into.budgets, into.standards, into.spread = x[segmentBudgets:], x[segmentStandards:], math.Exp(clamp(x[segmentBudgets+segments], -3.5, 1))
	}
	if !m.segmented {
		into.coefficients = append(into.coefficients[:0], coefficients)
		return
	}
	into.customers = append(into.customers[:0], exp(x[segmentOdds]), 1, exp(x[segmentOdds+1]))
	floats.Scale(allCustomers(x)/floats.Sum(into.customers), into.customers)
	into.coefficients = slices.Grow(into.coefficients[:0], segments)[:segments]
	for s := range segments {
		into.coefficients[s] = append(into.coefficients[s][:0], coefficients...)
		for i := range m.terms {
			if only := m.terms[i].segment; only > 0 && only != s+1 {
				into.coefficients[s][i] = 0
			}
		}
	}
}

// leastPull is that of staying at home, for those whom no menu suits.
const leastPull = 1e-4

func (m *logit) predictor(t *observedTurn) func([]float64, *prediction) {
	rows, pulls := make([][]float64, len(t.menus)), make([]float64, len(t.menus))
	for at := range rows {
		rows[at] = m.design(&t.menus[at], make([]float64, 0, len(m.terms)))
	}
	var all segmentation
	return func(x []float64, p *prediction) {
		m.unpack(x, &all)
		clear(p.customers)
		for s := range all.customers {
			for at, row := range rows {
				pulls[at] = all.pull(s, &t.menus[at], row)
			}
			market := leastPull + floats.Sum(pulls)
			if t.self >= 0 {
				market -= (1 - all.diversion) * pulls[t.self]
			}
			floats.Scale(all.customers[s]/market, pulls)
			if floats.Add(p.customers, pulls); m.segmented {
				p.bySegment[s] = append(p.bySegment[s][:0], pulls...)
			}
		}
	}
}

func (m *logit) against(x []float64, rivals []menuModel, choose *dishChoice) response {
	var all segmentation
	m.unpack(x, &all)
	competition := slices.Repeat([]float64{leastPull}, len(all.customers))
	for i := range rivals {
		row := m.design(&rivals[i], nil)
		for s := range all.customers {
			competition[s] += all.pull(s, &rivals[i], row)
		}
	}
	return func(own *menuModel, orders, scratch []float64) {
		row, customers := m.design(own, scratch[:0]), 0.0
		for s := range all.customers {
			pull := all.pull(s, own, row)
			customers += all.customers[s] * pull / (competition[s] + all.diversion*pull)
		}
		choose.shares(own, orders, scratch)
		floats.Scale(customers, orders)
	}
}
