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

// fit finds the most probable theory of every evening at once, by Fisher
// scoring. Its vector holds the lasting parameters, then each evening's shifting ones.
type fit struct {
	evenings   []*predictor
	expected   [][]float64 // at the last point tried
	x          []float64
	likelihood float64             // its logarithm, at x
	steps      [][shifting]float64 // the prior deviation of the step into each evening
	curve      mat.Cholesky        // of the log posterior at x
}

func learn(evenings []evening) *fit {
	if len(evenings) == 0 {
		evenings = []evening{{self: -1}}
	}
	f := &fit{x: make([]float64, parameters+shifting*(len(evenings)-1)), steps: make([][shifting]float64, len(evenings))}
	for i := range evenings {
		f.evenings = append(f.evenings, newPredictor(&evenings[i]))
		f.expected = append(f.expected, make([]float64, len(evenings[i].counts)))
		for k := range parameters {
			f.x[f.index(i, k)] = prior[k].mean
		}
	}
	f.likelihood = f.logLikelihood(f.x)
	for round := range mostRounds {
		f.weighSteps(round < looseRounds)
		if gain := f.climb(); gain < settled && round > looseRounds {
			break
		}
	}
	return f
}

// index is where evening i keeps parameter k.
func (f *fit) index(i, k int) int {
	if k >= shifting {
		return k - shifting
	}
	return parameters - shifting + i*shifting + k
}

func (f *fit) theory(x []float64, i int) (t theory) {
	for k := range t {
		t[k] = x[f.index(i, k)]
	}
	return t
}

// step is how far parameter k moved into evening i.
func (f *fit) step(i, k int) float64 { return f.x[f.index(i, k)] - f.x[f.index(i-1, k)] }

func (f *fit) weighSteps(loose bool) {
	for i := 1; i < len(f.evenings); i++ {
		for k := range shifting {
			f.steps[i][k] = math.Hypot(calmStep, 0.8*f.step(i, k))
			if loose || f.evenings[i].earlier != f.evenings[i-1].earlier {
				f.steps[i][k] = max(f.steps[i][k], looseStep)
			}
		}
	}
}

// springs is the prior. Each ties x[a] to x[b], or to a fixed point when b is negative.
func (f *fit) springs(yield func(a, b int, rest, stiffness float64)) {
	for k, p := range prior {
		yield(f.index(0, k), -1, p.mean, 1/(p.deviation*p.deviation))
	}
	for i := 1; i < len(f.evenings); i++ {
		for k, deviation := range f.steps[i] {
			yield(f.index(i, k), f.index(i-1, k), 0, 1/(deviation*deviation))
		}
	}
}

func stretch(x []float64, a, b int, rest float64) float64 {
	if b < 0 {
		return x[a] - rest
	}
	return x[a] - x[b]
}

func (f *fit) logPrior(x []float64) float64 {
	total := 0.0
	f.springs(func(a, b int, rest, stiffness float64) {
		s := stretch(x, a, b, rest)
		total -= stiffness * s * s / 2
	})
	return total
}

// logLikelihood also leaves the expectations at x in f.expected.
func (f *fit) logLikelihood(x []float64) float64 {
	total := 0.0
	for i, e := range f.evenings {
		t := f.theory(x, i)
		e.expect(&t, f.expected[i])
		total += e.logLikelihood(f.expected[i])
	}
	return total
}

// climb takes one step uphill, if it finds one, and returns the height gained.
func (f *fit) climb() float64 {
	gradient, information := f.slope()
	var curve mat.Cholesky
	var move mat.VecDense
	if !curve.Factorize(information) || curve.SolveVecTo(&move, gradient) != nil {
		return 0
	}
	f.curve = curve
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

func (f *fit) slope() (*mat.VecDense, *mat.SymDense) {
	gradient, information := make([]float64, len(f.x)), mat.NewSymDense(len(f.x), nil)
	add := func(a, b int, v float64) { information.SetSym(a, b, information.At(a, b)+v) }
	for i, e := range f.evenings {
		g, h := e.slope(f.theory(f.x, i), f.expected[i])
		for k := range parameters {
			gradient[f.index(i, k)] += g[k]
			for l := range k + 1 {
				add(f.index(i, k), f.index(i, l), h[k][l])
			}
		}
	}
	f.springs(func(a, b int, rest, stiffness float64) {
		force := stiffness * stretch(f.x, a, b, rest)
		gradient[a] -= force
		add(a, a, stiffness)
		if b >= 0 {
			gradient[b] += force
			add(b, b, stiffness)
			add(a, b, -stiffness)
		}
	})
	return mat.NewVecDense(len(gradient), gradient), information
}

// sample turns standard normal noise into a plausible theory of the last
// evening. The posterior is only roughly normal: budgets above every price
// seen, say, are free to be higher but not lower. So a draw that the evidence
// rejects is pulled back towards the best fit.
func (f *fit) sample(noise []float64) theory {
	last := len(f.evenings) - 1
	var offset mat.VecDense
	if f.curve.IsEmpty() || offset.SolveVec(f.curve.RawU(), mat.NewVecDense(len(noise), noise)) != nil {
		return f.theory(f.x, last)
	}
	lowest := f.likelihood + f.logPrior(f.x) - floats.Dot(noise, noise)
	x := make([]float64, len(f.x))
	for _, length := range []float64{1, 0.6, 0.3} {
		floats.AddScaledTo(x, f.x, length, offset.RawVector().Data)
		if f.logLikelihood(x)+f.logPrior(x) >= lowest {
			break
		}
	}
	return f.theory(x, last)
}
