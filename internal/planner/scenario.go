package planner

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

const (
	// scenarios is how many versions of the coming turn a plan must suit.
	scenarios = 12
	// streetTurns is how many of the latest turns' rival menus they rotate through.
	streetTurns = 3
	// surgeStep is a rise in customers so steep that it may not last.
	surgeStep = 0.55
)

// scenario is one version of the coming turn, laid out for quick questions.
type scenario struct {
	Demand
	segments []segment
}

// segment is the customers of one taste.
type segment struct {
	budgets byRung
	rivals  byRung    // their pull on each budget
	byPrice byRung    // the part of appeal that is due to price
	byDish  []float64 // and the rest
}

func newScenario(p *indexedCatalogue, d Demand, rivals []menuModel) scenario {
	s := scenario{Demand: d, segments: make([]segment, len(d.Tastes))}
	for i := range d.Tastes {
		t, c := &d.Tastes[i], &s.segments[i]
		c.budgets, c.byDish = d.budgets(t), make([]float64, len(p.dishes))
		c.rivals = totalPulls(rivals, d.pulls(t, rivals, nil))
		for rung := range rungs {
			c.byPrice[rung] = math.Exp(-t.Price * (logLadder[rung] - logUsualPrice))
		}
		for j := range p.dishes {
			c.byDish[j] = math.Exp(t.Prestige*p.dishes[j].prestige - t.Haste*p.dishes[j].wait)
		}
	}
	return s
}

// rivalMenus is the competition that scenario i expects.
func rivalMenus(observedTurns []observedTurn, i int) []menuModel {
	if len(observedTurns) == 0 {
		return priorRivalMenus()
	}
	// The latest turn comes up as often as the others together.
	back := 0
	if i%4 >= 2 {
		back = 1 + i/4%(streetTurns-1)
	}
	return observedTurns[max(0, len(observedTurns)-1-back)].rivals()
}

// sampleDemand draws the coming turn's demands from what is still uncertain about
// the last one, in opposite pairs, and lets the news move some of them.
func (f *fit) sampleDemand(claims []claim, rng *rand.Rand) []Demand {
	demands, noise := make([]Demand, scenarios), make([]float64, len(f.x))
	last := len(f.observedTurns) - 1
	ebbing := slices.ContainsFunc(claims, func(c claim) bool { return c.Subject == game.AboutCustomers && c.Factor < 1 })
	for i := range demands {
		if floats.Scale(-1, noise); i%2 == 0 {
			for k := range noise {
				noise[k] = clamp(rng.NormFloat64(), -2, 2)
			}
		}
		t := f.sample(noise)
		customers := newsFactor(claims, game.AboutCustomers, "", i, scenarios)
		if last > 0 && customers == 1 && (i%3 != 0 || ebbing) && f.step(last, logCustomers) > surgeStep {
			t[logCustomers] -= f.step(last, logCustomers)
		}
		t[logCustomers] += math.Log(customers)
		t[logBudget] += math.Log(newsFactor(claims, game.AboutBudgets, "", i, scenarios))
		t[prestigeExponent] *= newsFactor(claims, game.AboutPrestige, "", i, scenarios)
		demands[i] = t.demand()
	}
	return demands
}

// measurable is the subjects of news whose shifts the fit can tell from noise.
var measurable = map[game.Subject]int{game.AboutCustomers: logCustomers, game.AboutBudgets: logBudget}

// shift is the measured change in customers or budgets on the way into a turn.
func (f *fit) shift(subject game.Subject, turn int) (float64, bool) {
	k, fitted := measurable[subject]
	for i := 1; fitted && i < len(f.observedTurns); i++ {
		if was, now := f.observedTurns[i-1], f.observedTurns[i]; now.turn == turn && !was.earlier && len(was.counts) > 0 && len(now.counts) > 0 {
			return f.step(i, k), true
		}
	}
	return 0, false
}
