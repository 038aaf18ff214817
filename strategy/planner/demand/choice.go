package demand

import (
	"math"
	"slices"
)

// A form is one account of how customers choose a restaurant, short of its weights.
type form [aspects]int

// The aspects in which forms differ. Each is a position in a list.
const (
	bySummary   = iota // of the prices
	byStyle            // in styles
	byScreen           // in screens
	byMisfit           // in misfits
	byThreshold        // in thresholds
	aspects
)

// formPriors is the chance of each value of each aspect, before any evidence.
var formPriors = [aspects][]float64{
	bySummary:   {meanPrice: 0.4, medianPrice: 0.19, meanAppeal: 0.19, baitAppeal: 0.12, lowestPrice: 0.04, highestPrice: 0.06},
	byStyle:     {0.6, 0.22, 0.18},
	byMisfit:    {0.49, 0.33, 0.18},
	byScreen:    screenPriors,
	byThreshold: thresholdPriors,
}

// homeShare is how attractive staying at home is, against all restaurants together.
// It is so small that only customers whom every menu bars stay there.
const homeShare = 0.01

// misfits is how large the residual may be, as its deviation. The larger it is, the
// more a forecast follows the outcomes of similar menus, and the less the features.
var misfits = []float64{0.1, 0.3, 0.8}

// style is what is believed of the features' weights before any evidence.
type style struct {
	mean, deviation [features]float64
	// saturates is whether a better score stops helping once it is the best, as
	// when each customer takes the best of a few restaurants.
	saturates bool
}

// styles gives the weights in the order of the features.
var styles = []style{
	{ // powers of size, price and prestige, as the recordings suggest
		mean:      [...]float64{0.65, 0, 0, -0.65, 0, 0, 0, 1.1, 0.6, 0, 0},
		deviation: [...]float64{0.3, 0.12, 0.05, 0.55, 0.05, 0.1, 0.1, 0.9, 0.7, 0.12, 1},
	},
	{ // any curve
		mean:      [...]float64{0.5, -0.1, -0.2, -0.6, -0.3, -0.2, -0.2, 1.5, 0.6, 0, 0},
		deviation: [...]float64{0.5, 0.6, 1.1, 1, 0.6, 1.2, 1.2, 1.8, 0.9, 0.12, 1},
	},
	{ // the best of a few
		mean:      [...]float64{1, 0, 0, -1.6, -0.3, 0, 0, 2.5, 1, 0, -0.5},
		deviation: [...]float64{0.8, 0.5, 0.7, 1.3, 0.7, 0.4, 0.4, 2.5, 1.2, 0.12, 1.5},
		saturates: true,
	},
}

// prior covers the features' weights, and then the residual's.
func (s *style) prior(spanned int, misfit float64) prior {
	return prior{
		mean:      slices.Concat(s.mean[:], make([]float64, spanned)),
		deviation: slices.Concat(s.deviation[:], slices.Repeat([]float64{misfit}, spanned)),
	}
}

// attraction is what a menu's share is in proportion to. Slope is the change in
// its logarithm for a change in the score.
func (s *style) attraction(x *[features]float64, loadings, weights []float64) (attraction, slope float64) {
	score, slope := clamp(dot(x[:], weights), -30, 30), 1.0
	if s.saturates {
		slope = 1 / (1 + math.Exp(score))
	}
	return slope * math.Exp(score+clamp(dot(loadings, weights[features:]), -30, 30)), slope
}

// choiceFit weighs one form against the counts of customers.
type choiceFit struct {
	*dataset
	form

	home   float64   // the attraction of staying at home
	dining []float64 // by turn, the share of customers who do not
	// By restaurant: its deviance, and how much of that chance would explain.
	deviance, tolerance []float64
}

func (d *dataset) fitChoice(f form, start []float64, hopeless float64) (*choiceFit, posterior) {
	c := &choiceFit{
		dataset: d, form: f, dining: make([]float64, len(d.turns)),
		deviance: make([]float64, d.restaurants), tolerance: make([]float64, d.restaurants),
	}
	for _, e := range d.entries {
		e.reach = thresholds[f[byThreshold]].reach(e.menu, f[bySummary])
		if t := &thresholds[f[byThreshold]]; t.sharp && t.on == onMenu && e.reach[0] > stray && e.reach[classes-1] < 1 {
			// The menu lies between two rungs, so whether anyone came tells on which side of the threshold.
			all := stray + min(1, e.customers)
			e.reach = byClass{all, all, all, all}
		}
		e.reach = screens[f[byScreen]].admit(e.menu, e.reach)
	}
	p := styles[f[byStyle]].prior(len(d.residual.places), misfits[f[byMisfit]])
	if start == nil {
		start = p.mean
	}
	return c, p.fit(start, hopeless, c.weigh)
}

// weigh takes each turn's customers as given, and asks how they were shared out.
func (c *choiceFit) weigh(weights []float64, e *evidence) {
	c.attract(weights)
	clear(c.deviance)
	clear(c.tolerance)
	for i := range c.turns {
		c.dining[i] = c.turns[i].share(c.home)
		for j := range c.turns[i].seats {
			s := &c.turns[i].seats[j]
			c.deviance[s.restaurant] += s.trust() * s.deviance
			c.tolerance[s.restaurant] += s.weight / 2
		}
	}
	// A rival that no model explains, perhaps because it fails to serve, counts for
	// less and less, as under Student's distribution. Our own seat always counts in full.
	e.logLikelihood -= c.deviance[0]
	for r := 1; r < c.restaurants; r++ {
		c.tolerance[r] += rivalTolerance
		e.logLikelihood -= c.tolerance[r] * math.Log1p(c.deviance[r]/c.tolerance[r])
	}
	n := len(weights)
	mean, pull := make([]float64, n), make([]float64, n)
	for i := range c.turns {
		c.differentiate(&c.turns[i], e, mean, pull)
		e.logLikelihood += c.weighMarket(i)
	}
	for _, entry := range c.entries {
		e.curvature.addOuter(entry.information, entry.slopes)
	}
}

// rivalTolerance is the deviance that any rival may have before it starts to count for less.
const rivalTolerance = 3

func (c *choiceFit) attract(weights []float64) {
	style, total := &styles[c.form[byStyle]], 0.0
	for _, e := range c.entries {
		x, slope := &e.features[c.form[bySummary]], 0.0
		e.attraction, slope = style.attraction(x, e.loadings, weights)
		e.slopes, e.information = append(append(e.slopes[:0], x[:]...), e.loadings...), 0
		for j := range x {
			e.slopes[j] *= slope
		}
	}
	for _, t := range c.turns {
		for i := range t.seats {
			total += t.seats[i].attraction
		}
	}
	c.home = homeShare * total / float64(max(len(c.turns), 1))
}

// share sets each seat's expected customers, and returns the share of all who eat out.
func (t *observedTurn) share(home float64) (dining float64) {
	var part byClass // of all customers, for a unit of attraction
	for i := range t.seats {
		for k, reach := range &t.seats[i].reach {
			part[k] += t.seats[i].attraction * reach
		}
	}
	for k, offered := range part {
		part[k] = 1 / (classes * (offered + home))
		dining += offered * part[k]
	}
	for i := range t.seats {
		s := &t.seats[i]
		s.expected = max(t.Customers, 0.5) / dining * s.attraction * dot(part[:], s.reach[:])
		if s.deviance = s.expected - s.Customers; s.Customers > 0 {
			s.deviance += s.Customers * math.Log(s.Customers/s.expected)
		}
	}
	return dining
}

// trust is the seat's weight, which is small if the count is only a floor that the model clears.
func (s *observedSeat) trust() float64 {
	const floorTrust = 0.05
	if s.AtLeast && s.expected > s.Customers {
		return floorTrust * s.weight
	}
	return s.weight
}

// differentiate adds a turn's gradient and curvature. A seat's share moves with
// its features less their mean over the customers. Mean and pull are scratch space.
func (c *choiceFit) differentiate(t *observedTurn, e *evidence, mean, pull []float64) {
	clear(mean)
	clear(pull)
	var surprise, information float64
	for i := range t.seats {
		s := &t.seats[i]
		trust := s.trust()
		if !s.Ours {
			trust /= 1 + c.deviance[s.restaurant]/c.tolerance[s.restaurant]
		}
		off, weight, share := trust*(s.Customers-s.expected), trust*max(s.expected, (s.expected+s.Customers)/2), s.expected/max(t.Customers, 0.5)
		for j, xj := range s.slopes {
			e.gradient[j] += off * xj
			pull[j] += weight * xj
			mean[j] += share * xj
		}
		s.information += weight
		surprise, information = surprise+off, information+weight
	}
	for j, m := range mean {
		e.gradient[j] -= surprise * m
		rest, row := information*m-pull[j], e.curvature[j]
		for k := range row {
			row[k] += rest*mean[k] - m*pull[k]
		}
	}
}

// weighMarket is the log likelihood of a turn's market, which is those who came and
// those whom the form says that every menu barred.
func (c *choiceFit) weighMarket(i int) float64 {
	const tiny, huge, freedom = usualCustomers / 5, 3 * usualCustomers, 2
	now := &c.turns[i]
	market := (now.Customers + 0.2) / c.dining[i]
	// A market is seldom tiny, so if hardly anyone came, the menus probably kept them
	// away. Nor is it often far larger than was seen, or any form could hide a crowd in it.
	under, over := min(0, math.Log(market/tiny)), max(0, math.Log(market/max(huge, 2*now.Customers)))
	logLikelihood := -now.weight*under*under/3 - 2*over*over/float64(len(c.turns))
	if i == 0 {
		return logLikelihood
	}
	// It should be as large as in the turn before. It may also jump by itself, so the error has heavy tails.
	then := &c.turns[i-1]
	off := math.Log((now.Customers+0.5)/(then.Customers+0.5)) - math.Log(c.dining[i]/c.dining[i-1])
	return logLikelihood - min(now.weight, then.weight)*(freedom+1)/2*math.Log1p(off*off/(freedom*(now.Variance+then.Variance)))
}
