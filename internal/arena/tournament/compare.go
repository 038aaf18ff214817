package tournament

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Verdict says how a baseline compares with our seat's policy.
type Verdict string

// The verdicts.
const (
	Better     Verdict = "better"
	Worse      Verdict = "worse"
	CannotTell Verdict = "cannot tell"
)

// Comparison is a paired t-test of a baseline against our seat's policy.
type Comparison struct {
	// Difference is the baseline's profit less the policy's, on average over the seeds.
	Difference float64 `json:"difference"`
	// DifferenceInterval is half the width of its 95% interval, and 0 after a single match.
	DifferenceInterval float64 `json:"difference_interval"`
	Verdict            Verdict `json:"verdict"`
	// MoreMatches is about how many more would give a verdict four times in five,
	// if the difference is as large as it looks. It is 0 if that cannot be estimated.
	MoreMatches int `json:"more_matches,omitempty"`
}

// compare takes the two players' profits, seed by seed.
func compare(baseline, policy []float64) *Comparison {
	differences := floats.SubTo(make([]float64, len(policy)), baseline, policy)
	c := &Comparison{Verdict: CannotTell}
	c.Difference, c.DifferenceInterval = meanInterval(differences)
	switch {
	case len(differences) < 2 || c.Difference == 0:
	case c.Difference > c.DifferenceInterval:
		c.Verdict = Better
	case c.Difference < -c.DifferenceInterval:
		c.Verdict = Worse
	default:
		// The usual sample size for 80% power, with Guenther's two more for a t-test.
		z := distuv.UnitNormal.Quantile(0.975) + distuv.UnitNormal.Quantile(0.8)
		needed := math.Pow(z*stat.StdDev(differences, nil)/c.Difference, 2) + 2
		c.MoreMatches = max(1, int(math.Ceil(min(needed, math.MaxInt32)))-len(differences))
	}
	return c
}

// meanInterval is the mean, and half the width of its 95% interval by Student's t.
func meanInterval(values []float64) (mean, interval float64) {
	if n := float64(len(values)); n > 1 {
		interval = distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975) * stat.StdDev(values, nil) / math.Sqrt(n)
	}
	return stat.Mean(values, nil), interval
}
