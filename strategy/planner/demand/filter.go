package demand

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

const (
	mostRounds = 10
	// nearlyLinear is the gain in log posterior below which the Jacobian is not worked out again.
	nearlyLinear = 1.5
	// Every parameter drifts by turnDrift of its prior deviation in a turn, so
	// that old turns fade, and by matchDrift between matches.
	turnDrift  = 0.05
	matchDrift = 0.4
	// jumpScore is how many standard errors make a step a jump, and jumpCost is
	// what the model's score pays for one.
	jumpScore = 1.6
	jumpCost  = 2
	// longestMove bounds one round's step, in prior deviations.
	longestMove = 1.5
)

// param is the normal prior of one parameter.
type param struct {
	mean, deviation float64
	// jump is the deviation of a sudden change, or 0 if it only drifts.
	jump float64
	// subject is the news that moves it, if any.
	subject game.Subject
}

// count is a Poisson observation, and the weight of its log likelihood.
type count struct{ seen, weight float64 }

// problem is one turn's evidence for one model.
type problem struct {
	counts []count
	scored int // the first counts, which every model predicts, so that scores compare
	expect func(x, into []float64)
}

// gaussian is a belief about a model's parameters.
type gaussian struct {
	mean       []float64
	covariance matrix
}

func priorBelief(params []param) gaussian {
	g := gaussian{make([]float64, len(params)), newMatrix(len(params))}
	for k, p := range params {
		g.mean[k], *g.covariance.at(k, k) = p.mean, p.deviation*p.deviation
	}
	return g
}

// update is one step of an iterated extended Kalman filter. It returns the
// belief after a turn, and the log of the probability that the belief before
// gave to that turn, by Laplace's approximation.
//
// A parameter that may jump is first left free to. If it then moves no further
// than noise would take it, it is tied to its past again. So turns are pooled
// while the world holds still, and forgotten when it shifts.
func update(before gaussian, params []param, drift float64, p *problem) (gaussian, float64) {
	f := &filter{problem: p, params: params, before: before, x: before.mean, expected: make([]float64, len(p.counts))}
	jumps := make([]float64, len(params))
	for k, param := range params {
		jumps[k] = param.jump * param.jump
	}
	f.allow(drift, jumps)
	f.likelihood = f.logLikelihood(f.x, len(f.counts))
	for range mostRounds {
		if f.linearise(); f.ascend() < nearlyLinear {
			break
		}
	}
	score, loose := 0.0, f.precision.plus(f.information).inverse()
	for k := range jumps {
		step, variance := f.x[k]-before.mean[k], *before.covariance.at(k, k)+*loose.at(k, k)
		if jumps[k] = min(9*jumps[k], max(0, step*step-jumpScore*jumpScore*variance)); jumps[k] > 0 {
			score -= jumpCost
		}
	}
	f.allow(drift, jumps)
	f.ascend()
	return gaussian{f.x, f.precision.plus(f.information).inverse()}, score + f.evidence()
}

// filter is the work of one update.
type filter struct {
	*problem
	params    []param
	before    gaussian
	precision matrix // of the prior for this turn

	x          []float64
	likelihood float64   // its logarithm, at x
	expected   []float64 // at the last point tried

	quadratic           // of the log likelihood around origin
	unscored  quadratic // the part of it that is left out of the score
	origin    []float64
}

// quadratic is a gradient and a Fisher information.
type quadratic struct {
	gradient    []float64
	information matrix
}

// slope is the gradient at an offset from the origin.
func (q quadratic) slope(offset []float64) []float64 {
	return difference(q.gradient, q.information.times(offset))
}

// allow adds the turn's process noise to the belief before it.
func (f *filter) allow(drift float64, jumps []float64) {
	widened := newMatrix(len(f.x)).plus(f.before.covariance)
	for k, p := range f.params {
		*widened.at(k, k) += drift*drift*p.deviation*p.deviation + jumps[k] + min(p.jump, 0.025)*min(p.jump, 0.025)
	}
	f.precision = widened.inverse()
}

func (f *filter) logPrior(x []float64) float64 {
	offset := difference(x, f.before.mean)
	return -floats.Dot(offset, f.precision.times(offset)) / 2
}

// logLikelihood is that of the first n counts, less a constant. It leaves the
// expectations at x in f.expected.
func (f *filter) logLikelihood(x []float64, n int) float64 {
	f.expect(x, f.expected)
	return poisson(f.counts[:n], f.expected)
}

func poisson(counts []count, expected []float64) float64 {
	total := 0.0
	for i, c := range counts {
		if total -= c.weight * expected[i]; c.seen > 0 {
			total += c.weight * c.seen * math.Log(expected[i])
		}
	}
	return total
}

// linearise takes the Jacobian at x by finite differences.
func (f *filter) linearise() {
	const nudge = 1e-4
	n, size := len(f.counts), len(f.x)
	// Rows and residuals are scaled so that their products are the information and the gradient.
	scales, residuals, jacobian := make([]float64, n), make([]float64, n), make([]float64, size*n)
	for i, c := range f.counts {
		// A count far above its expectation curves the likelihood more than Fisher's average says.
		scales[i] = math.Sqrt(c.weight / f.expected[i] * max(1, math.Sqrt(c.seen/(f.expected[i]+1))))
		residuals[i] = c.weight * (c.seen/f.expected[i] - 1) / (scales[i] + 1e-300)
	}
	nudged := slices.Clone(f.x)
	for k := range size {
		row := jacobian[k*n:][:n]
		nudged[k] += nudge
		f.expect(nudged, row)
		nudged[k] = f.x[k]
		for i := range row {
			row[i] = (row[i] - f.expected[i]) * scales[i] / nudge
		}
	}
	over := func(from int) quadratic {
		q := quadratic{make([]float64, size), newMatrix(size)}
		for k := 0; k < size && from < n; k++ {
			row := jacobian[k*n+from : (k+1)*n]
			q.gradient[k] = floats.Dot(row, residuals[from:])
			for l := k; l < size; l++ {
				*q.information.at(k, l) = floats.Dot(row, jacobian[l*n+from:(l+1)*n])
			}
		}
		return q
	}
	f.origin, f.quadratic, f.unscored = f.x, over(0), over(f.scored)
}

// ascend takes a step of Fisher scoring, if one goes uphill, and returns the height gained.
func (f *filter) ascend() float64 {
	slope := difference(f.slope(difference(f.x, f.origin)), f.precision.times(difference(f.x, f.before.mean)))
	direction, length := f.precision.plus(f.information).solve(slope), 1.0
	for k, p := range f.params {
		length = min(length, longestMove*p.deviation/math.Abs(direction[k]))
	}
	height := f.likelihood + f.logPrior(f.x)
	for range 4 {
		x := floats.AddScaledTo(make([]float64, len(f.x)), f.x, length, direction)
		there := f.logLikelihood(x, len(f.counts))
		if gain := there + f.logPrior(x) - height; gain >= 0 {
			f.x, f.likelihood = x, there
			return gain
		}
		length /= 3
	}
	f.expect(f.x, f.expected)
	return 0
}

// evidence is the log marginal likelihood of the scored counts. Without the
// others the mode would lie a little way from x, and be that much higher.
func (f *filter) evidence() float64 {
	curvature := f.precision.plus(f.information)
	floats.Sub(curvature.Data, f.unscored.information.Data)
	evidence := poisson(f.counts[:f.scored], f.expected) + f.logPrior(f.x) - (curvature.logDeterminant()-f.precision.logDeterminant())/2
	if f.scored < len(f.counts) {
		pull := f.unscored.slope(difference(f.x, f.origin))
		evidence += floats.Dot(pull, curvature.solve(pull)) / 2
	}
	return evidence
}
