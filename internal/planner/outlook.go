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
	crowds []crowd
}

// crowd is the customers of one taste.
type crowd struct {
	purses  byRung
	rivals  byRung    // their pull on each purse
	byPrice byRung    // the part of appeal that is due to price
	byDish  []float64 // and the rest
}

func newScenario(p *pantry, d Demand, rivals []stall) scenario {
	s := scenario{Demand: d, crowds: make([]crowd, len(d.Tastes))}
	for i := range d.Tastes {
		t, c := &d.Tastes[i], &s.crowds[i]
		c.purses, c.byDish = d.purses(t), make([]float64, len(p.dishes))
		c.rivals = contest(rivals, d.pulls(t, rivals, nil))
		for rung := range rungs {
			c.byPrice[rung] = math.Exp(-t.Price * (logLadder[rung] - logUsualPrice))
		}
		for j := range p.dishes {
			c.byDish[j] = math.Exp(t.Prestige*p.dishes[j].prestige - t.Haste*p.dishes[j].wait)
		}
	}
	return s
}

// rivalStreet is the competition that scenario i expects.
func rivalStreet(evenings []evening, i int) []stall {
	if len(evenings) == 0 {
		return usualStreet()
	}
	// The latest turn comes up as often as the others together.
	back := 0
	if i%4 >= 2 {
		back = 1 + i/4%(streetTurns-1)
	}
	return evenings[max(0, len(evenings)-1-back)].rivals()
}

// foresee draws the coming turn's demands from what is still uncertain about
// the last one, in opposite pairs, and lets the news move some of them.
func (f *fit) foresee(claims []claim, rng *rand.Rand) []Demand {
	demands, noise := make([]Demand, scenarios), make([]float64, len(f.x))
	last := len(f.evenings) - 1
	ebbing := slices.ContainsFunc(claims, func(c claim) bool { return c.Subject == game.AboutCustomers && c.Factor < 1 })
	for i := range demands {
		if floats.Scale(-1, noise); i%2 == 0 {
			for k := range noise {
				noise[k] = clamp(rng.NormFloat64(), -2, 2)
			}
		}
		t := f.sample(noise)
		customers := told(claims, game.AboutCustomers, "", i, scenarios)
		if last > 0 && customers == 1 && (i%3 != 0 || ebbing) && f.step(last, logCustomers) > surgeStep {
			t[logCustomers] -= f.step(last, logCustomers)
		}
		t[logCustomers] += math.Log(customers)
		t[logBudget] += math.Log(told(claims, game.AboutBudgets, "", i, scenarios))
		t[prestigeExponent] *= told(claims, game.AboutPrestige, "", i, scenarios)
		demands[i] = t.demand()
	}
	return demands
}

// measurable is the subjects of news whose shifts the fit can tell from noise.
var measurable = map[game.Subject]int{game.AboutCustomers: logCustomers, game.AboutBudgets: logBudget}

// shift is the measured change in customers or budgets on the way into a turn.
func (f *fit) shift(subject game.Subject, turn int) (float64, bool) {
	k, fitted := measurable[subject]
	for i := 1; fitted && i < len(f.evenings); i++ {
		if was, now := f.evenings[i-1], f.evenings[i]; now.turn == turn && !was.earlier && len(was.counts) > 0 && len(now.counts) > 0 {
			return f.step(i, k), true
		}
	}
	return 0, false
}
