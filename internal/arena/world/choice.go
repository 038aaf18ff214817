package world

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// toleratedRise is how much dearer a restaurant may get before a loyal customer looks around again.
const toleratedRise = 1.15

// choiceSet is the restaurants of one round, as one segment sees them.
type choiceSet struct {
	*Taste
	menus []menuView // by position among the offers
}

// lastVisit is what a customer remembers.
type lastVisit struct {
	offer int
	price float64 // the menu's, summed up
}

func (w *World) choiceSets(c Conditions, offers []Offer) []choiceSet {
	listed := make([][]pricedDish, len(offers))
	for i, offer := range offers {
		listed[i] = w.listed(offer.Menu)
	}
	sets := make([]choiceSet, len(c.Tastes))
	for segment := range sets {
		t, menus := &c.Tastes[segment], make([]menuView, len(offers))
		var prices []int
		for i, offer := range offers {
			if menus[i] = t.view(listed[i], offer.Reputation); len(listed[i]) > 0 {
				prices = append(prices, int(menus[i].price))
			}
		}
		if t.Rule == Craving {
			shareCravings(menus, len(w.Catalogue.Recipes()))
		}
		goingPrice := float64(max(1, game.Median(prices)))
		for i := range menus {
			m := &menus[i]
			m.accumulate(t)
			m.scale = t.scale(m) * t.adjustment(m, goingPrice, w.crowds[i])
		}
		sets[segment] = choiceSet{t, menus}
	}
	return sets
}

// weights is in proportion to the customer's chance of choosing each
// restaurant. One more, at the end, is for staying at home.
func (s choiceSet) weights(c *Customer, last *lastVisit) []float64 {
	weights := make([]float64, len(s.menus)+1)
	scores, home := weights[:len(s.menus)], &weights[len(s.menus)]
	for i := range scores {
		scores[i] = s.score(&s.menus[i], c)
	}
	returns := s.Loyalty > 0 && last != nil && last.offer < len(scores) && scores[last.offer] > 0 &&
		s.menus[last.offer].price <= last.price*toleratedRise

	*home = s.StayHome
	switch s.Rule {
	case Craving:
		*home += max(0, 1-floats.Sum(scores))
	case Elimination:
		s.eliminate(scores, c)
	default:
	}
	switch s.Picks {
	case Best:
		reweighByRank(weights, func(rank, of float64) float64 {
			// The chance of being the best of so many drawn with replacement.
			draws := cmp.Or(float64(s.Considers), math.Inf(1))
			return math.Pow(1-rank/of, draws) - math.Pow(1-(rank+1)/of, draws)
		})
	case ByRank:
		reweighByRank(weights, func(rank, _ float64) float64 { return 1 / (rank + 1) })
	default:
	}
	if returns {
		floats.Scale((1-s.Loyalty)/floats.Sum(weights), weights)
		weights[last.offer] += s.Loyalty
	}
	return weights
}

// candidates lists the positions whose score is above zero.
func candidates(scores []float64) []int {
	var positions []int
	for i, score := range scores {
		if score > 0 {
			positions = append(positions, i)
		}
	}
	return positions
}

// reweighByRank replaces each positive score with the weight of its rank, from
// 0. Equal scores share their ranks' weights, so that no seat is favoured.
func reweighByRank(scores []float64, weight func(rank, of float64) float64) {
	ranked := candidates(scores)
	slices.SortFunc(ranked, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	for from, to := 0, 0; from < len(ranked); from = to {
		sum := 0.0
		for ; to < len(ranked) && cmp.Compare(scores[ranked[to]], scores[ranked[from]]) == 0; to++ {
			sum += weight(float64(to), float64(len(ranked)))
		}
		for _, i := range ranked[from:to] {
			scores[i] = sum / float64(to-from)
		}
	}
}

// aspects are what a menu can be eliminated by. More is better.
var aspects = [...]func(*menuView) float64{
	func(m *menuView) float64 { return m.size },
	func(m *menuView) float64 { return -m.price },
	func(m *menuView) float64 { return m.prestige },
}

// eliminate is Tversky's elimination by aspects: the customer drops the worse
// half of the restaurants by each aspect in turn, in an order of their own.
func (s choiceSet) eliminate(scores []float64, c *Customer) {
	for _, i := range c.priorities {
		aspect, left := aspects[i], candidates(scores)
		slices.SortFunc(left, func(a, b int) int { return cmp.Compare(aspect(&s.menus[b]), aspect(&s.menus[a])) })
		for _, position := range left {
			if aspect(&s.menus[position]) < aspect(&s.menus[left[(len(left)-1)/2]]) {
				scores[position] = 0
			}
		}
	}
}
