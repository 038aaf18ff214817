package planner

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/brigata-di-cucina/cucina/strategy/planner/demand"
)

// Belief is how far the planner trusts its plan, and why.
type Belief struct {
	Customers   [2]float64 // an 80% interval
	RecentError *float64   // nil until a forecast has been checked
	Weights     map[string]float64
	Experiment  string

	Reasons, Warnings []string
}

// Belief checks the latest forecasts against what happened. It needs a planner
// that has learnt, not one that was told the truth.
func (p *Planner) Belief() Belief {
	b := Belief{Customers: p.interval(), Weights: p.ensemble.Weights(), Experiment: p.candidate.experiment}
	say := func(format string, args ...any) { b.Reasons = append(b.Reasons, fmt.Sprintf(format, args...)) }
	if len(p.candidate.menu) > 0 {
		say("Four times in five, from %.0f to %.0f customers would come.", b.Customers[0], b.Customers[1])
	}
	if checks := p.ensemble.Checks(); len(checks) > 0 {
		mean := 0.0
		for _, c := range checks {
			mean += c.Error() / float64(len(checks))
		}
		b.RecentError, b.Warnings = &mean, warnings(checks)
	}
	if b.Experiment != "" {
		b.Reasons = append(b.Reasons, b.Experiment)
	}
	return b
}

func warnings(checks []demand.Check) []string {
	n := len(checks)
	if n < 2 || !checks[n-2].FarOff() || !checks[n-1].FarOff() {
		return nil
	}
	a, b := checks[n-2], checks[n-1]
	return []string{fmt.Sprintf("The forecast was far off twice running: %.0f customers came in turn %d where %.0f were expected, and %.0f in turn %d where %.0f were.",
		a.Came, a.Turn, a.Forecast, b.Came, b.Turn, b.Forecast)}
}

// interval takes our customers to be log-normal, with the variance of the
// scenarios and of a Poisson count together.
func (p *Planner) interval() [2]float64 {
	const z = 1.2816 // the normal distribution's 90th percentile
	var totals []float64
	for _, orders := range p.outlook.Orders(p.candidate.menu) {
		totals = append(totals, floats.Sum(orders))
	}
	mean, variance := stat.MeanVariance(totals, nil)
	if !(mean > 1e-6) {
		return [2]float64{0, mean}
	}
	spread := math.Sqrt(math.Log1p((variance + mean) / (mean * mean)))
	median := mean * math.Exp(-spread*spread/2)
	return [2]float64{median * math.Exp(-z*spread), max(mean, median*math.Exp(z*spread))}
}
