package planner

import (
	"cmp"
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy/planner/indexed"
	"github.com/brigata-di-cucina/cucina/strategy/planner/ladder"
)

// constraints is game.Limits in the terms that the searches use.
type constraints struct {
	game.Limits
	banned          []bool // by dish
	lowest, highest int    // the rungs that are allowed, and that the evidence speaks for
	cheapest        int    // the lowest rung that is allowed
}

// newConstraints also keeps prices on the supported rungs, where the limits allow.
func newConstraints(c *indexed.Catalogue, limits game.Limits, supported [2]int) constraints {
	least, most := limits.PriceRange()
	lowest, _ := ladder.Straddle(least)
	highest, above := ladder.Straddle(most)
	con := constraints{Limits: limits, cheapest: lowest, lowest: lowest, highest: highest + int(math.Ceil(above))}
	con.lowest, con.highest = clamp(supported[0], con.lowest, con.highest), clamp(supported[1], con.lowest, con.highest)
	for _, recipe := range c.Recipes() {
		con.banned = append(con.banned, !limits.AllowsRecipe(recipe))
	}
	return con
}

func (c *constraints) price(price int) int {
	least, most := c.PriceRange()
	return clamp(price, least, most)
}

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
			for _, n := range p.catalogue.Dishes[j].Needs {
				uses[n.Ingredient] += 1 / math.Sqrt(float64(place+1))
			}
		}
		used := slices.DeleteFunc(slices.Clone(uses), func(u float64) bool { return u == 0 })
		if len(used) <= ingredients {
			return ranked
		}
		rarest := slices.Index(uses, slices.Min(used))
		ranked = slices.DeleteFunc(ranked, func(j int) bool {
			return slices.ContainsFunc(p.catalogue.Dishes[j].Needs, func(n indexed.Need) bool { return n.Ingredient == rarest })
		})
	}
}
