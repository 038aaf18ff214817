package planner

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/brigata-di-cucina/cucina/strategy/planner/demand"
)

// A turn strays from its scenario for reasons that no scenario has. A menu that was
// not played before strays further, and mostly falls short, since the search picks
// the one that the model overrates most. These are logarithms, and are set so that
// the ranges hold four times in five.
const surprise, untriedSurprise, untriedShortfall = 0.06, 0.16, 0.2

// belief gives the ranges of the plan. Each scenario's customers vary by chance,
// and cannot be served beyond the portions that are bought.
func (p *Planner) belief() *Belief {
	c := &p.candidate
	b := &Belief{Experiment: c.experiment}
	if len(c.menu) == 0 {
		return b
	}
	view := p.catalogue.view(c.menu)
	r, stray, expected := p.respond(c.menu, view), surprise, 1.0
	if !p.opening && !p.seen.played(p.snapshot.Self, view) {
		stray, expected = untriedSurprise, math.Exp(-untriedShortfall)
	}
	var customers, revenues []float64
	var meanRevenue float64
	for i, mean := range r.Customers {
		for _, chance := range []float64{0.05, 0.25, 0.5, 0.75, 0.95} {
			came := max(0, expected*mean+distuv.UnitNormal.Quantile(chance)*math.Sqrt(mean+stray*stray*mean*mean))
			customers, revenues = append(customers, came), append(revenues, r.Bill[i]*came*servedShare(came/c.portions))
		}
		meanRevenue += r.Bill[i] * mean * servedShare(mean/c.portions) / demand.Scenarios
	}
	b.Customers = central(customers, c.Customers)
	for i := range revenues {
		revenues[i] = revenues[i]*c.Revenue/max(meanRevenue, 1e-9) - c.Spend
	}
	b.Profit = central(revenues, c.Profit())
	if c.usual != nil {
		usual := p.bestCandidate(design{menu: c.usual})
		b.Usual = &usual.Forecast
	}
	return b
}

// central is the middle 80% of some values, widened if need be to hold their mean.
func central(values []float64, mean float64) [2]float64 {
	slices.Sort(values)
	return [2]float64{min(values[len(values)/10], mean), max(values[len(values)*9/10], mean)}
}

// reasons gives the sentences that only this policy can.
func (p *Planner) reasons(b *Belief) (reasons []string) {
	if p.opening {
		reasons = append(reasons, "No turn of this match has been seen, so the menu is one that does fairly well with most kinds of customer.")
	}
	if p.since > 0 {
		reasons = append(reasons, fmt.Sprintf("The customers seem to have changed in turn %d, so the turns before it count for little.", p.seen.records[p.since].Turn))
	}
	if b.Usual != nil {
		reasons = append(reasons, fmt.Sprintf("It tries %s, to learn which pays more. Four times in five such a trial makes from %.0f to %.0f, where the usual menu should make %.0f.",
			b.Experiment, b.Profit[0], b.Profit[1], b.Usual.Profit()))
	}
	return reasons
}
