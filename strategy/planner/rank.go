package planner

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brigata-di-cucina/cucina/strategy/planner/demand"
	"github.com/brigata-di-cucina/cucina/strategy/planner/indexed"
	"github.com/brigata-di-cucina/cucina/strategy/planner/ladder"
)

const (
	// leastPrestige is the least elasticity of revenue to prestige that a ranking assumes.
	leastPrestige = 0.8
	// A dish's cost counts against it with an exponent that starts at leastThrift,
	// and grows by thriftScale as the stock that we need approaches our funds.
	leastThrift = 0.03
	thriftScale = 0.4
	// openingThrift is the part of that exponent that the opening menu heeds.
	openingThrift = 0.3
)

// tastes is the elasticities of our revenue, measured on the outlook, so that
// they mean the same whichever models it holds.
type tastes struct{ prestige, wait, reputation float64 }

// measureTastes compares menus of the lower and upper halves of the catalogue,
// each at its best single price.
func measureTastes(c *indexed.Catalogue, outlook *demand.Outlook) tastes {
	if len(c.Dishes) < 2 {
		return tastes{}
	}
	var response demand.Response
	atBestPrice := func(dishes []int) (best []demand.Listing, most float64) {
		group := demand.NewDishes(c, dishes)
		for rung := ladder.Top; rung > ladder.Rungs/5; rung -= 4 {
			listing, revenue := []demand.Listing{{Dishes: group, Rung: rung, Part: 1}}, 1e-9
			outlook.Settled(listing, &response)
			for _, orders := range response.Orders {
				revenue += floats.Sum(orders) * float64(ladder.Prices[rung])
			}
			if best == nil || revenue > most {
				best, most = listing, revenue
			}
		}
		return best, most
	}
	elasticity := func(trait func(indexed.Traits) float64) (float64, []demand.Listing) {
		dishes := make([]int, len(c.Dishes))
		for j := range dishes {
			dishes[j] = j
		}
		slices.SortStableFunc(dishes, func(a, b int) int { return cmp.Compare(trait(c.Dishes[a].Traits), trait(c.Dishes[b].Traits)) })
		low, lowRevenue := atBestPrice(dishes[:len(dishes)/2])
		high, highRevenue := atBestPrice(dishes[len(dishes)-len(dishes)/2:])
		return math.Log(highRevenue/lowRevenue) / max(trait(high[0].Traits)-trait(low[0].Traits), 0.2), high
	}
	prestige, grand := elasticity(func(t indexed.Traits) float64 { return t.LogPrestige })
	wait, _ := elasticity(func(t indexed.Traits) float64 { return t.LogWait })
	// Half a catalogue hides a threshold, and no rule speaks of customers who want
	// humble or slow dishes, so prestige is given the benefit of the doubt.
	return tastes{max(prestige, leastPrestige), min(wait+0.08, 0), outlook.ReputationElasticity(grand)}
}

// rank orders the dishes that can be had by what they add to revenue, and by
// cost, which matters more the tighter the funds.
func (p *Planner) rank(r resources) []int {
	const likelyShare = 0.3 // of all customers
	var ranked []int
	costs := 0.0
	for j, cost := range r.costs {
		if cost <= r.funds && !p.limits.banned[j] {
			ranked, costs = append(ranked, j), costs+cost
		}
	}
	needed := likelyShare * p.outlook.Market() * costs / float64(max(len(ranked), 1))
	scores, thrift := make([]float64, len(r.costs)), clamp(thriftScale*needed/max(r.funds, 1), leastThrift, 2)
	if p.opening {
		thrift *= openingThrift
	}
	for _, j := range ranked {
		d := &p.catalogue.Dishes[j]
		scores[j] = p.tastes.prestige*d.LogPrestige + p.tastes.wait*d.LogWait - thrift*math.Log1p(r.costs[j])
	}
	slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return ranked
}
