package tournament

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// falseVerdicts is the most that the chance of any false verdict may be, over all
// of a command's comparisons and however often the user looks.
const falseVerdicts = 0.05

// Verdict says how one player compares with another.
type Verdict string

// The verdicts. Only a tournament with a margin gives Equal.
const (
	Better     Verdict = "better"
	Worse      Verdict = "worse"
	Equal      Verdict = "equal"
	CannotTell Verdict = "cannot tell"
)

// Comparison is a sequential paired t-test of one player against another.
type Comparison struct {
	// Difference is the one's profit less the other's, on average over the seeds.
	Difference float64 `json:"difference"`
	// DifferenceInterval is half the width of its interval, and 0 after a single match.
	DifferenceInterval float64 `json:"difference_interval"`
	Verdict            Verdict `json:"verdict"`
}

// test is how strictly two players are compared.
type test struct {
	comparisons int     // how many share the chance of a false verdict
	margin      float64 // a smaller difference, as a share of the other's profit, counts as none
}

// compare takes the two players' profits, seed by seed.
func (t test) compare(one, other []float64) *Comparison {
	differences := floats.SubTo(make([]float64, len(other)), one, other)
	mean, deviation := stat.PopMeanStdDev(differences, nil)
	c := &Comparison{Difference: mean, Verdict: CannotTell}
	if len(differences) < 2 {
		return c
	}
	c.DifferenceInterval = deviation * smallestSureEffect(len(differences), falseVerdicts/float64(max(t.comparisons, 1)))
	switch {
	case mean > c.DifferenceInterval:
		c.Verdict = Better
	case mean < -c.DifferenceInterval:
		c.Verdict = Worse
	case t.margin > 0 && math.Abs(mean)+c.DifferenceInterval <= t.margin*math.Abs(stat.Mean(other, nil)):
		c.Verdict = Equal
	}
	return c
}

// smallestSureEffect is the least mean of n differences, in standard deviations,
// whose evidence reaches 1/alpha. By Ville's inequality, the evidence against a
// true mean ever gets there with a chance of at most alpha, so the interval that
// this gives holds at every n at once.
func smallestSureEffect(n int, alpha float64) float64 {
	low, high := 1e-3, 1e12
	for high/low > 1+1e-6 {
		if middle := math.Sqrt(low * high); evidence(float64(n), middle) < 1/alpha {
			low = middle
		} else {
			high = middle
		}
	}
	return high
}

// evidence is the likelihood ratio of a mixture sequential t-test (Lai, 1976): how
// much likelier a mean of so many standard deviations is if there is a difference
// than if there is none. The true difference, in standard deviations, is taken to
// be normal with one of many variances. Those near 1/4 weigh most, and the weights
// fall off slowly so that a huge difference shows after a few matches.
func evidence(n, effect float64) float64 {
	var sum, weights float64
	for k := -4.0; k <= 24; k++ {
		weight, spread := math.Pow(1+math.Abs(k), -2), 1+n*math.Pow(4, k-1)
		sum += weight * math.Pow((1+effect*effect)/(1+effect*effect/spread), n/2) / math.Sqrt(spread)
		weights += weight
	}
	return sum / weights
}

// meanInterval is the mean, and half the width of its 95% interval by Student's t.
func meanInterval(values []float64) (mean, interval float64) {
	if n := float64(len(values)); n > 1 {
		interval = distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975) * stat.StdDev(values, nil) / math.Sqrt(n)
	}
	return stat.Mean(values, nil), interval
}
