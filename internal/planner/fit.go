package planner

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	mostRounds = 14
	// settled is the gain in log posterior below which another round is not worth its time.
	settled = 0.3
	// For the first rounds any turn may differ freely from the last. Then small
	// steps are pressed flat and large ones left alone: turns are pooled while
	// the world holds still, and forgotten when it shifts.
	looseRounds = 3
	looseStep   = 0.35
	calmStep    = 0.03
	longestMove = 1.0 // of any parameter in one round
)

// fit finds the most probable parameter vector of every turn at once, by Fisher
// scoring. Its vector holds the lasting parameters, then each turn's shifting ones.
type fit struct {
	observedTurns []*predictor
	expected      [][]float64 // at the last point tried
	x             []float64
	likelihood    float64             // its logarithm, at x
	steps         [][shifting]float64 // the prior deviation of the step into each turn
	hessian       mat.Cholesky        // of the log posterior at x
}

func learn(observedTurns []observedTurn) *fit {
	if len(observedTurns) == 0 {
		observedTurns = []observedTurn{{self: -1}}
	}
	f := &fit{x: make([]float64, parameters+shifting*(len(observedTurns)-1)), steps: make([][shifting]float64, len(observedTurns))}
	for i := range observedTurns {
		f.observedTurns = append(f.observedTurns, newPredictor(&observedTurns[i]))
		f.expected = append(f.expected, make([]float64, len(observedTurns[i].counts)))
		for k := range parameters {
			f.x[f.index(i, k)] = prior[k].mean
		}
	}
	f.likelihood = f.logLikelihood(f.x)
	for round := range mostRounds {
		f.weighSteps(round < looseRounds)
		if gain := f.ascend(); gain < settled && round > looseRounds {
			break
		}
	}
	return f
}

// index is where turn i keeps parameter k.
func (f *fit) index(i, k int) int {
	if k >= shifting {
		return k - shifting
	}
	return parameters - shifting + i*shifting + k
}

func (f *fit) demandParams(x []float64, i int) (t demandParams) {
	for k := range t {
		t[k] = x[f.index(i, k)]
	}
	return t
}

// step is how far parameter k moved into turn i.
func (f *fit) step(i, k int) float64 { return f.x[f.index(i, k)] - f.x[f.index(i-1, k)] }

func (f *fit) weighSteps(loose bool) {
	for i := 1; i < len(f.observedTurns); i++ {
		for k := range shifting {
			f.steps[i][k] = math.Hypot(calmStep, 0.8*f.step(i, k))
			if loose || f.observedTurns[i].earlier != f.observedTurns[i-1].earlier {
				f.steps[i][k] = max(f.steps[i][k], looseStep)
			}
		}
	}
}

// priorTerms is the prior. Each ties x[a] to x[b], or to a fixed point when b is negative.
func (f *fit) priorTerms(yield func(a, b int, rest, precision float64)) {
	for k, p := range prior {
		yield(f.index(0, k), -1, p.mean, 1/(p.deviation*p.deviation))
	}
	for i := 1; i < len(f.observedTurns); i++ {
		for k, deviation := range f.steps[i] {
			yield(f.index(i, k), f.index(i-1, k), 0, 1/(deviation*deviation))
		}
	}
}

func residual(x []float64, a, b int, rest float64) float64 {
	if b < 0 {
		return x[a] - rest
	}
	return x[a] - x[b]
}

func (f *fit) logPrior(x []float64) float64 {
	total := 0.0
	f.priorTerms(func(a, b int, rest, precision float64) {
		s := residual(x, a, b, rest)
		total -= precision * s * s / 2
	})
	return total
}

// logLikelihood also leaves the expectations at x in f.expected.
func (f *fit) logLikelihood(x []float64) float64 {
	total := 0.0
	for i, e := range f.observedTurns {
		t := f.demandParams(x, i)
		e.expect(&t, f.expected[i])
		total += e.logLikelihood(f.expected[i])
	}
	return total
}

// ascend takes one step uphill, if it finds one, and returns the height gained.
func (f *fit) ascend() float64 {
	gradient, information := f.score()
	var hessian mat.Cholesky
	var move mat.VecDense
	if !hessian.Factorize(information) || hessian.SolveVecTo(&move, gradient) != nil {
		return 0
	}
	f.hessian = hessian
	direction, height := move.RawVector().Data, f.likelihood+f.logPrior(f.x)
	length := min(1, longestMove/floats.Norm(direction, math.Inf(1)))
	for range 4 {
		x := slices.Clone(f.x)
		floats.AddScaled(x, length, direction)
		if there := f.logLikelihood(x); there+f.logPrior(x) >= height {
			f.x, f.likelihood = x, there
			return there + f.logPrior(x) - height
		}
		length /= 3
	}
	f.logLikelihood(f.x) // to put f.expected back
	return 0
}

func (f *fit) score() (*mat.VecDense, *mat.SymDense) {
	gradient, information := make([]float64, len(f.x)), mat.NewSymDense(len(f.x), nil)
	add := func(a, b int, v float64) { information.SetSym(a, b, information.At(a, b)+v) }
	for i, e := range f.observedTurns {
		g, h := e.score(f.demandParams(f.x, i), f.expected[i])
		for k := range parameters {
			gradient[f.index(i, k)] += g[k]
			for l := range k + 1 {
				add(f.index(i, k), f.index(i, l), h[k][l])
			}
		}
	}
	f.priorTerms(func(a, b int, rest, precision float64) {
		pull := precision * residual(f.x, a, b, rest)
		gradient[a] -= pull
		add(a, a, precision)
		if b >= 0 {
			gradient[b] += pull
			add(b, b, precision)
			add(a, b, -precision)
		}
	})
	return mat.NewVecDense(len(gradient), gradient), information
}

// sample turns standard normal noise into a plausible parameter vector of the last
// turn. The posterior is only roughly normal: budgets above every price
// seen, say, are free to be higher but not lower. So a draw that the evidence
// rejects is pulled back towards the best fit.
func (f *fit) sample(noise []float64) demandParams {
	last := len(f.observedTurns) - 1
	var offset mat.VecDense
	if f.hessian.IsEmpty() || offset.SolveVec(f.hessian.RawU(), mat.NewVecDense(len(noise), noise)) != nil {
		return f.demandParams(f.x, last)
	}
	lowest := f.likelihood + f.logPrior(f.x) - floats.Dot(noise, noise)
	x := make([]float64, len(f.x))
	for _, length := range []float64{1, 0.6, 0.3} {
		floats.AddScaledTo(x, f.x, length, offset.RawVector().Data)
		if f.logLikelihood(x)+f.logPrior(x) >= lowest {
			break
		}
	}
	return f.demandParams(x, last)
}
