package planner

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// strayOrders is added to every expected count, so that no single order is impossible.
const strayOrders = 0.02

// maxShortfall is the most that revenue are held to fall short, in standard deviations.
const maxShortfall = 2

// predictor works out what a parameter vector expects of one turn. A fit asks about
// many parameter vectors that differ in one figure, so it keeps what need not change.
type predictor struct {
	*observedTurn
	tastes [3]tasteCache
	orders []float64
}

type tasteCache struct {
	exponents [5]float64
	pulls     []float64
}

func newPredictor(e *observedTurn) *predictor {
	return &predictor{observedTurn: e, orders: make([]float64, len(e.prices))}
}

// expect fills into with the expectation of each of the turn's counts.
func (p *predictor) expect(t *demandParams, into []float64) {
	d := t.demand()
	clear(p.orders)
	for i := range d.Tastes {
		taste, cache := &d.Tastes[i], &p.tastes[i]
		if exponents := [...]float64{taste.Price, taste.Prestige, taste.Haste, d.Size, d.Fame}; cache.pulls == nil || cache.exponents != exponents {
			cache.exponents, cache.pulls = exponents, d.pulls(taste, p.menus, cache.pulls[:0])
		}
		budgets := d.budgets(taste)
		d.share(&budgets, p.menus, cache.pulls, p.orders)
	}
	for _, floor := range p.cut {
		orders := p.orders[floor.from:floor.to]
		if total := floats.Sum(orders); total > floor.seen {
			for i := range orders {
				orders[i] *= floor.seen / total
			}
		}
	}
	for i := range p.counts {
		into[i] = p.expected(&p.counts[i]) + strayOrders
	}
}

func (p *predictor) expected(c *count) float64 {
	orders := floats.Sum(p.orders[c.from:c.to])
	if c.meanPrice == 0 {
		return orders
	}
	revenue := 0.0
	for i := c.from; i < c.to; i++ {
		revenue += p.orders[i] * p.prices[i]
	}
	// A rival's stock never matches its orders, so it runs short well before it runs out.
	expected := revenue / c.meanPrice / math.Hypot(1, 1.5*orders/c.portions)
	// Many real rivals failed to serve, so a shortfall counts only up to a point.
	if short := expected - c.seen; short > 0 {
		return c.seen + short/(1+short/(maxShortfall*math.Sqrt(c.seen+1)))
	}
	return expected
}

// logLikelihood is that of Poisson counts, less a constant.
func (p *predictor) logLikelihood(expected []float64) float64 {
	total := 0.0
	for i := range p.counts {
		c := &p.counts[i]
		total -= c.weight * expected[i]
		if c.seen > 0 {
			total += c.weight * c.seen * math.Log(expected[i])
		}
	}
	return total
}

// score is the gradient of the log likelihood at t, and its Fisher information.
// Expected is what expect gives for t.
func (p *predictor) score(t demandParams, expected []float64) (gradient demandParams, information [parameters]demandParams) {
	const nudge = 1e-4
	var moved [parameters][]float64
	all := make([]float64, parameters*len(expected))
	for k := range t {
		moved[k] = all[k*len(expected):][:len(expected)]
		nudged := t
		nudged[k] += nudge
		p.expect(&nudged, moved[k])
	}
	for i := range p.counts {
		var change demandParams
		for k := range change {
			change[k] = (moved[k][i] - expected[i]) / nudge
		}
		c := &p.counts[i]
		// A count far above its expectation curves the likelihood more than Fisher's average says.
		precision := c.weight / expected[i] * max(1, math.Sqrt(c.seen/(expected[i]+1)))
		for k := range change {
			gradient[k] += c.weight * change[k] * (c.seen/expected[i] - 1)
			for l := range k + 1 {
				information[k][l] += precision * change[k] * change[l]
			}
		}
	}
	return gradient, information
}
