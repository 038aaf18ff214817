package planner

import "math"

// strayOrders is added to every expected count, so that no single order is impossible.
const strayOrders = 0.02

// forgiveness is the most that takings are held to fall short, in standard deviations.
const forgiveness = 2

// predictor works out what a theory expects of one evening. A fit asks about
// many theories that differ in one figure, so it keeps what need not change.
type predictor struct {
	*evening
	tastes [3]tasteCache
	orders []float64
}

type tasteCache struct {
	exponents [5]float64
	pulls     []float64
}

func newPredictor(e *evening) *predictor {
	return &predictor{evening: e, orders: make([]float64, len(e.prices))}
}

// expect fills into with the expectation of each of the evening's counts.
func (p *predictor) expect(t *theory, into []float64) {
	d := t.demand()
	clear(p.orders)
	for i := range d.Tastes {
		taste, cache := &d.Tastes[i], &p.tastes[i]
		if exponents := [...]float64{taste.Price, taste.Prestige, taste.Haste, d.Size, d.Fame}; cache.pulls == nil || cache.exponents != exponents {
			cache.exponents, cache.pulls = exponents, d.pulls(taste, p.street, cache.pulls[:0])
		}
		purses := d.purses(taste)
		d.share(&purses, p.street, cache.pulls, p.orders)
	}
	for _, floor := range p.cut {
		orders := p.orders[floor.from:floor.to]
		if total := sum(orders); total > floor.seen {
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
	orders := sum(p.orders[c.from:c.to])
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
		return c.seen + short/(1+short/(forgiveness*math.Sqrt(c.seen+1)))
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

// slope is the gradient of the log likelihood at t, and its Fisher information.
// Expected is what expect gives for t.
func (p *predictor) slope(t theory, expected []float64) (gradient theory, information [parameters]theory) {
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
		var change theory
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

func sum(values []float64) float64 {
	total := 0.0
	for _, v := range values {
		total += v
	}
	return total
}
