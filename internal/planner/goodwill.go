package planner

import "math"

// What one customer does to a reputation on average, from the recordings.
const (
	praise = 0.1
	blame  = 0.2
)

// reputationReach turns the customers' care for reputation into what it is worth to
// us: a change lasts a few turns, and moves only those whom we do not win anyway.
const reputationReach = 0.7

// unservedPenalty is the share of a bill that a customer left unserved costs even
// where reputation seems not to matter, which a few turns cannot prove.
const unservedPenalty = 0.25

// goodwill prices reputation, as a factor on a turn's revenue.
type goodwill struct {
	reputation int
	exponent   float64
}

func newGoodwill(reputation int, demands []Demand) goodwill {
	fame := 0.0
	for _, d := range demands {
		fame += d.Fame / float64(len(demands))
	}
	return goodwill{clamp(reputation, 0, fullReputation), clamp(reputationReach*fame, 0, 2.5)}
}

// factor is what a service is worth for each credit that it takes. The unserved
// come last, when stock has run out, so the served cannot make up for them.
func (g goodwill) factor(served, unserved float64) float64 {
	now := float64(g.reputation)
	then := max(min(now+praise*served, fullReputation)-blame*unserved, 0)
	courtesy := 1 - unservedPenalty*unserved/max(served+unserved, 1)
	return courtesy * math.Exp(g.exponent*math.Log((then+reputationOffset)/(now+reputationOffset)))
}

// lostSaleCost is what the first unserved customer of a service costs, beyond their bill.
func (g goodwill) lostSaleCost(customers, revenue float64) float64 {
	return revenue * (unservedPenalty/max(customers, 1) + g.exponent*blame/float64(g.reputation+reputationOffset))
}
