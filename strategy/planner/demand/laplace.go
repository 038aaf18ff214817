package demand

import (
	"math"
	"slices"
)

// prior is a belief that some parameters are independent and normal.
type prior struct{ mean, deviation []float64 }

// evidence is a log likelihood at one point, with its gradient and its Fisher information.
type evidence struct {
	logLikelihood float64
	gradient      []float64
	curvature     triangle
}

// posterior is Laplace's approximation: a normal distribution around the best parameters.
type posterior struct {
	mode []float64
	root triangle // the Cholesky factor of the precision
	// logEvidence is how well the model explains the data, over all its parameters.
	logEvidence float64
}

// fit climbs from start by Fisher scoring. It gives up early on a model whose
// evidence cannot come up to hopeless.
func (p prior) fit(start []float64, hopeless float64, weigh func(at []float64, e *evidence)) posterior {
	const steps, settled = 12, 0.25
	n := len(p.mean)
	at, e := slices.Clone(start), evidence{gradient: make([]float64, n), curvature: newTriangle(n)}
	best, bestHeight := posterior{mode: slices.Clone(start), root: newTriangle(n), logEvidence: math.Inf(-1)}, math.Inf(-1)
	for range steps {
		p.weighAt(at, &e)
		if weigh(at, &e); !(e.logLikelihood > bestHeight) { // the step overshot
			for i := range at {
				at[i] = (at[i] + 2*best.mode[i]) / 3
			}
			continue
		}
		e.curvature.factor()
		e.curvature.solve(e.gradient)
		gain := dot(e.gradient, e.gradient) / 2
		e.curvature.solveTransposed(e.gradient)
		volume := 1.0
		for i := range at {
			volume *= e.curvature[i][i] * p.deviation[i]
			best.mode[i], at[i] = at[i], at[i]+e.gradient[i]
		}
		bestHeight, best.logEvidence = e.logLikelihood, e.logLikelihood-math.Log(volume)
		best.root, e.curvature = e.curvature, best.root
		if gain < settled || best.logEvidence+2*gain < hopeless {
			best.logEvidence += gain
			copy(best.mode, at)
			break
		}
	}
	return best
}

// weighAt sets the evidence to that of the prior alone.
func (p prior) weighAt(at []float64, e *evidence) {
	e.logLikelihood = 0
	for i := range at {
		precision, off := 1/(p.deviation[i]*p.deviation[i]), at[i]-p.mean[i]
		clear(e.curvature[i])
		e.logLikelihood -= precision * off * off / 2
		e.gradient[i], e.curvature[i][i] = -precision*off, precision
	}
}

// draw turns standard normal noise into plausible parameters.
func (p posterior) draw(noise []float64) []float64 {
	x := slices.Clone(noise[:len(p.mode)])
	p.root.solveTransposed(x)
	for i := range x {
		x[i] += p.mode[i]
	}
	return x
}

// triangle is the lower half of a small square matrix. A plan factors hundreds
// of them, and gonum's general routines would take most of its time.
type triangle [][]float64

func newTriangle(n int) triangle {
	t, cells := make(triangle, n), make([]float64, n*(n+1)/2)
	for i := range t {
		t[i], cells = cells[:i+1], cells[i+1:]
	}
	return t
}

// addOuter adds weight × x xᵀ. The rest of an x that is too short counts as zero.
func (t triangle) addOuter(weight float64, x []float64) {
	for i, xi := range x {
		if xi *= weight; xi != 0 {
			row := t[i]
			for j, xj := range x[:len(row)] {
				row[j] += xi * xj
			}
		}
	}
}

// factor replaces a positive definite matrix with its Cholesky factor.
func (t triangle) factor() {
	for i, row := range t {
		t[:i].solve(row)
		row[i] = math.Sqrt(max(row[i]-dot(row[:i], row), 1e-9))
	}
}

// solve replaces x with the inverse of t times x.
func (t triangle) solve(x []float64) {
	for i, row := range t {
		x[i] = (x[i] - dot(row[:i], x)) / row[i]
	}
}

// solveTransposed does the same for the transpose of t.
func (t triangle) solveTransposed(x []float64) {
	for i, row := range slices.Backward(t) {
		x[i] /= row[i]
		for j, cell := range row[:i] {
			x[j] -= cell * x[i]
		}
	}
}

// dot ignores the rest of a b that is longer than a.
func dot(a, b []float64) (total float64) {
	b = b[:len(a)]
	for i, x := range a {
		total += x * b[i]
	}
	return total
}
