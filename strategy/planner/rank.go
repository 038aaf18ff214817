package planner

import (
	"cmp"
	"math"
	"slices"
)

const (
	// leastPrestige is the least elasticity of revenue to prestige that a ranking assumes.
	leastPrestige = 0.8
	// A dish's cost counts against it with an exponent that starts at leastThrift,
	// and grows by thriftScale as the stock that we need approaches our funds.
	leastThrift = 0.03
	thriftScale = 0.4
	// openingThrift is that exponent in the first turn, when the budget is far too small.
	openingThrift = 1.3
)

// rank orders the dishes that can be had by their prestige, and by their cost,
// which matters more the tighter the funds.
func (p *Planner) rank(r resources) []int {
	const likelyShare = 0.2 // of all customers
	var ranked []int
	costs := 0.0
	for j, cost := range r.costs {
		if cost <= r.funds && p.limits.AllowsRecipe(p.catalogue.Recipes()[j]) {
			ranked, costs = append(ranked, j), costs+cost
		}
	}
	thrift := openingThrift
	if n := len(p.seen.turns); n > 0 {
		likely := likelyShare * p.seen.turns[n-1].Customers
		for _, seat := range p.seen.turns[n-1].Seats {
			if seat.Ours {
				likely = (likely + 2*seat.Customers) / 2
			}
		}
		needed := likely * costs / float64(max(len(ranked), 1))
		thrift = clamp(thriftScale*(needed/max(r.funds, 1)-0.3), leastThrift, 2)
	}
	scores := make([]float64, len(r.costs))
	for _, j := range ranked {
		scores[j] = max(p.outlook.Prestige, leastPrestige)*math.Log(float64(p.catalogue.dishes[j].prestige)) - thrift*math.Log1p(r.costs[j])
	}
	slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return ranked
}
