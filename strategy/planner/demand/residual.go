package demand

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// fewCustomers is added to both sides of a ratio of counts, so that small ones say little.
const fewCustomers = 3

func logRatio(seen, expected float64) float64 {
	return math.Log((seen + fewCustomers) / (expected + fewCustomers))
}

// lengthScales is how far each feature must move for a menu to count as another kind.
var lengthScales = [...]struct {
	feature
	scale float64
}{{logSize, 1.3}, {logMeanPrice, 0.5}, {priceSpread, 0.3}, {logMinPrice, 1.8}, {meanPrestige, 0.25}, {logReputation, 1}}

// similarity is the Gaussian process's kernel: a Matérn one, with smoothness 3/2.
func similarity(a, b *features) float64 {
	squares := 0.0
	for _, l := range &lengthScales {
		d := (a[l.feature] - b[l.feature]) / l.scale
		squares += d * d
	}
	r := math.Sqrt(3 * squares)
	return (1 + r) * math.Exp(-r)
}

// outcome is how a menu did, in one turn or over several.
type outcome struct {
	*features
	visits   []visit
	own      bool
	seen     float64
	age      float64 // in turns
	variance float64 // of its log ratio to a true model's forecast
}

// standing is the share of the error that follows us whatever our menu, as a
// regular clientele or a name would.
const standing = 0.3

// correlation is that of the outcome's error with another menu's.
func (o *outcome) correlation(menu *features, own bool) float64 {
	correlation := (1 - standing) * similarity(menu, o.features)
	if own && o.own || menu == o.features {
		correlation += standing
	}
	return correlation
}

// visit places a menu in the history.
type visit struct{ turn, menu int }

// outcomes lists our own menus in the first n turns, and the busiest rivals' latest.
func (e *Ensemble) outcomes(n int) []outcome {
	const (
		rivals     = 6
		rivalError = 0.15 // rivals differ from us in ways that the features miss
	)
	var own, others []outcome
	for i, t := range e.turns[:n] {
		if seen, counted := t.customers(t.self); counted {
			own = append(own, outcome{&t.menus[t.self].features, []visit{{i, t.self}}, true, seen, float64(n - 1 - i), 1 / (seen + fewCustomers)})
		}
	}
	for at := 0; n > 0 && at < len(e.turns[n-1].menus); at++ {
		o := outcome{features: &e.turns[n-1].menus[at].features}
		for i := max(0, n-4); i < n; i++ {
			t := e.turns[i]
			menu := slices.Index(t.ids, e.turns[n-1].ids[at])
			if seen, counted := t.customers(menu); counted && menu != t.self && similarity(o.features, &t.menus[menu].features) > sameMenu {
				o.visits, o.seen = append(o.visits, visit{i, menu}), o.seen+seen
			}
		}
		if o.variance = 1/(o.seen+fewCustomers) + rivalError*rivalError; len(o.visits) > 0 {
			others = append(others, o)
		}
	}
	slices.SortStableFunc(others, func(a, b outcome) int { return cmp.Compare(b.seen, a.seen) })
	return append(own, others[:min(len(others), rivals)]...)
}

// headroom is how much of a change in a menu's pull shows in its customers. One
// that has most of the market gains little from more.
func headroom(customers, market float64) float64 { return 1 - min(customers/market, 0.6) }

// shock is a miss, as a logarithm, that the models do not explain.
const shock = 0.5

// residuals is how far each outcome was from what a member would expect of it with the parameters x.
func (e *Ensemble) residuals(m *member, x []float64, outcomes []outcome, n int) []float64 {
	expected, markets := make([]float64, len(outcomes)), make([]float64, len(outcomes))
	for i := range n {
		var l *likelihood
		var then []float64
		for at, o := range outcomes {
			visited := slices.IndexFunc(o.visits, func(v visit) bool { return v.turn == i })
			if visited < 0 {
				continue
			}
			if l == nil {
				l, then = e.replay(m, x, i, n)
			}
			expected[at], markets[at] = expected[at]+l.came(then, o.visits[visited].menu), markets[at]+allCustomers(then)
		}
	}
	for at, o := range outcomes {
		expected[at] = logRatio(o.seen, expected[at]) / headroom(expected[at], markets[at])
	}
	return expected
}

// replay predicts turn i again with the parameters x of after n turns. Those that
// jump take their values of the time.
func (e *Ensemble) replay(m *member, x []float64, i, n int) (l *likelihood, then []float64) {
	l, then = m.likelihoods[i], slices.Clone(x)
	if seen, counted := l.turn.customers(l.turn.self); counted && i == n-1 && i > 0 && math.Abs(logRatio(seen, e.forecasts[i])) > shock {
		// After a shock the next forecast should match it, not run on past it.
		again := *l
		again.regulars, l = e.regulars(m, n), &again
	}
	for k, p := range m.params() {
		if p.jump > 0 {
			then[k] = x[k] + m.beliefs[i+1].mean[k] - m.beliefs[n].mean[k]
		}
	}
	l.predict(then, &l.prediction)
	return l, then
}

// discrepancy is a Gaussian process over menus, for the error that the models leave.
type discrepancy struct {
	outcomes  []outcome
	amplitude float64   // the deviation of the error far from any outcome
	fading    []float64 // of each outcome, by its age
	precision matrix    // of the residuals
}

// newDiscrepancy takes the amplitude and the persistence under which the
// residuals are most probable. So it corrects little while the models hold, and
// follows the last turn when they fail.
func newDiscrepancy(outcomes []outcome, residuals []float64) *discrepancy {
	best, bestScore := &discrepancy{amplitude: 0.25}, math.Inf(-1)
	alike := newMatrix(len(outcomes))
	for i, a := range outcomes {
		for j := i; j < len(outcomes); j++ {
			*alike.at(i, j) = outcomes[j].correlation(a.features, a.own)
		}
	}
	for _, h := range []struct{ amplitude, persistence, logPrior float64 }{
		{0.16, 0.99, 0}, {0.25, 0.99, 1}, {0.6, 0.99, 0.5}, {0.25, 0.85, -1}, {0.6, 0.85, -1.5}, {1.5, 0.9, -2},
	} {
		if len(outcomes) == 0 {
			break
		}
		d, covariance := &discrepancy{outcomes: outcomes, amplitude: h.amplitude}, newMatrix(len(outcomes))
		for i, a := range outcomes {
			d.fading = append(d.fading, math.Pow(h.persistence, a.age))
			for j := i; j < len(outcomes); j++ {
				*covariance.at(i, j) = h.amplitude * h.amplitude * *alike.at(i, j) * math.Pow(h.persistence, math.Abs(a.age-outcomes[j].age))
			}
			*covariance.at(i, i) += 1.3 * a.variance // a ratio's noise grows when it is divided by the headroom
		}
		d.precision = covariance.inverse()
		if score := h.logPrior - (floats.Dot(residuals, d.precision.times(residuals))+covariance.logDeterminant())/2; score > bestScore {
			best, bestScore = d, score
		}
	}
	return best
}

// coefficients turn covariances with the outcomes into a correction.
func (d *discrepancy) coefficients(residuals []float64) []float64 {
	if len(d.outcomes) == 0 {
		return nil
	}
	return d.precision.times(residuals)
}

// at appends the covariance of a menu's error with each outcome's, and returns
// the deviation that remains once they are known.
func (d *discrepancy) at(menu *features, covariances []float64) ([]float64, float64) {
	variance := d.amplitude * d.amplitude
	for i, o := range d.outcomes {
		covariances = append(covariances, variance*d.fading[i]*o.correlation(menu, true))
	}
	return covariances, math.Sqrt(max(variance-floats.Dot(covariances, d.coefficients(covariances)), 0))
}

// novelty is 0 for a menu that has been played, and 1 far from any. A rival's
// menu counts for less than ours.
func (d *discrepancy) novelty(menu *features) float64 {
	nearest := 0.0
	for _, o := range d.outcomes {
		seen := *o.features
		if seen[priceSpread] > menu[priceSpread] { // leaving bait off a known menu is no venture
			seen[priceSpread], seen[logMinPrice] = menu[priceSpread], menu[logMinPrice]
		}
		alike := similarity(menu, &seen)
		if !o.own {
			alike *= 0.85
		}
		nearest = max(nearest, alike)
	}
	return math.Sqrt(max(1-nearest*nearest, 0))
}

// priceSteps is how far a menu's mean price lies from our last one's, and beyond
// the range of those that we have played, as logarithms. Both are 0 after a turn
// with no customer, which leaves nothing to stay close to.
func (d *discrepancy) priceSteps(menu *features) (fromLast, beyond float64) {
	price, lowest, highest, deserted := menu[logMeanPrice], math.Inf(1), math.Inf(-1), true
	for _, o := range d.outcomes {
		if played := o.features[logMeanPrice]; o.own {
			fromLast, deserted = math.Abs(price-played), o.seen == 0
			lowest, highest = min(lowest, played), max(highest, played)
		}
	}
	if deserted {
		return 0, 0
	}
	return fromLast, max(0, lowest-price, price-highest)
}

// correct applies a residual to a number of customers.
func correct(customers, market, residual float64) float64 {
	corrected := (customers+fewCustomers)*math.Exp(clamp(residual*headroom(customers, market), -5, 3)) - fewCustomers
	return clamp(corrected, customers/100, max(customers, 1.5*market))
}
