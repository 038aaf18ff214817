package planner

import (
	"cmp"
	"math"
	"slices"
)

// shortlist keeps the best dishes that one menu may hold. Before the auction
// their ingredients must also fit in one list of bids.
func (p *Planner) shortlist(ranked []int, bought bool) []int {
	if rows := p.limits.MaxBidRows; rows > 0 && !bought {
		ranked = p.sharing(ranked, rows)
	}
	return ranked[:min(len(ranked), cmp.Or(p.limits.MaxMenuSize, len(ranked)))]
}

// sharing covers as many good dishes as it can with a few ingredients. It
// starts from all of them, and drops the one that the fewest dishes use until few enough remain.
func (p *Planner) sharing(ranked []int, ingredients int) []int {
	for {
		uses := make([]float64, len(p.options))
		for place, j := range ranked {
			for _, n := range p.catalogue.dishes[j].needs {
				uses[n.ingredient] += 1 / math.Sqrt(float64(place+1))
			}
		}
		used := slices.DeleteFunc(slices.Clone(uses), func(u float64) bool { return u == 0 })
		if len(used) <= ingredients {
			return ranked
		}
		rarest := slices.Index(uses, slices.Min(used))
		ranked = slices.DeleteFunc(ranked, func(j int) bool {
			return slices.ContainsFunc(p.catalogue.dishes[j].needs, func(n need) bool { return n.ingredient == rarest })
		})
	}
}
