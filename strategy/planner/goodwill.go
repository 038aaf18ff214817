package planner

import (
	"math"

	"github.com/brigata-di-cucina/cucina/strategy/planner/demand"
)

// fullReputation is where every restaurant starts, and the most that it can have.
const fullReputation = 100

// What one customer does to a reputation on average, from the recordings.
const (
	praise = 0.1
	blame  = 0.2
)

// reputationReach turns the elasticity of our customers to reputation into what
// it is worth to us, since a change lasts more than a turn.
const reputationReach = 0.9

// unservedPenalty is the share of a bill that a customer left unserved costs even
// where reputation seems not to matter, which a few turns cannot prove.
const unservedPenalty = 0.35

// goodwill prices reputation, as a factor on a turn's revenue.
type goodwill struct {
	reputation int
	exponent   float64
}

func newGoodwill(reputation int, elasticity float64) goodwill {
	return goodwill{reputation, clamp(reputationReach*elasticity, 0, 2.5)}
}

// factor is what a service is worth for each credit that it takes. The unserved
// come last, when stock has run out, so the served cannot make up for them.
func (g goodwill) factor(served, unserved float64) float64 {
	if unserved < 0.01 && g.reputation == fullReputation {
		return 1
	}
	now := float64(g.reputation)
	then := max(min(now+praise*served, fullReputation)-blame*unserved, 0)
	courtesy := 1 - unservedPenalty*unserved/max(served+unserved, 1)
	return courtesy * math.Exp(g.exponent*math.Log((then+demand.ReputationOffset)/(now+demand.ReputationOffset)))
}

// lostSaleCost is what the first unserved customer of a service costs, beyond their bill.
func (g goodwill) lostSaleCost(customers, revenue float64) float64 {
	return revenue * (unservedPenalty/max(customers, 1) + g.exponent*blame/float64(g.reputation+demand.ReputationOffset))
}
