package planner

import (
	"cmp"
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/strategy/planner/demand"
)

// recordedField is the sizes and prices of menus in the real game. It stands in
// for the rivals until they have been seen.
var recordedField = []struct{ dishes, price, restaurants int }{{200, 340, 1}, {100, 200, 1}, {60, 650, 1}, {10, 220, 8}}

// rivals is the restaurants of the last turn, with our last menu for those that copy us.
func (o *observations) rivals(c *catalogue, self int) (rivals []demand.Rival) {
	if len(o.turns) == 0 {
		for _, r := range recordedField {
			menu := demand.NewMenu(slices.Repeat([]demand.Dish{{Price: r.price, Prestige: 65}}, min(r.dishes, max(len(c.dishes), 1))))
			rivals = append(rivals, slices.Repeat([]demand.Rival{{Menu: menu, Reputation: fullReputation}}, r.restaurants)...)
		}
		return rivals
	}
	for _, seat := range o.turns[len(o.turns)-1].Seats {
		if seat.Ours {
			continue
		}
		rival := demand.Rival{Menu: seat.Menu, Reputation: seat.Reputation}
		if ratio, copies := o.copies(seat.ID, self); copies {
			next := slices.Clone(o.lastMenu(self))
			for i := range next {
				next[i].price = max(1, int(ratio*float64(next[i].price)))
			}
			rival.Menu, rival.Copies = c.view(next), true
		}
		rivals = append(rivals, rival)
	}
	return rivals
}

// copies reports whether a rival has listed our previous menu in every turn since
// it last changed its prices, and at what share of our prices.
func (o *observations) copies(id, self int) (ratio float64, copies bool) {
	for t := len(o.menus) - 1; t > 0 && !o.records[t-1].Earlier; t-- {
		theirs := o.menus[t][id].offers
		if ratio, copies = copied(theirs, o.menus[t-1][self].offers); !copies {
			break
		}
		if again, same := copied(theirs, o.menus[t-1][id].offers); !same || math.Abs(again-1) > 0.02 {
			return min(ratio, 1), true
		}
		if t == 1 {
			break
		}
	}
	return 0, false
}

// copied reports whether most of a menu is another's dishes at one multiple of its prices.
func copied(menu, original []offer) (ratio float64, copied bool) {
	prices := map[int]int{}
	for _, o := range original {
		prices[o.dish] = o.price
	}
	var ratios []float64
	for _, o := range menu {
		if price := prices[o.dish]; price > 0 {
			ratios = append(ratios, float64(o.price)/float64(price))
		}
	}
	if len(ratios) == 0 || 10*len(ratios) < 9*len(menu) || 3*len(ratios) < len(original) {
		return 0, false
	}
	slices.Sort(ratios)
	low, high := ratios[len(ratios)/10], ratios[len(ratios)*6/10]
	return high, high < 1.03*low && high > 0.6 && high < 1.2
}

// bestSellers is the menus of the two rivals that took most in the last turn, and
// our own two that took most from the turn at since on.
func (o *observations) bestSellers(self, since int) (menus [][]offer) {
	type seller struct {
		menu    []offer
		takings float64
	}
	var ours, theirs []seller
	for t := since; t < len(o.turns); t++ {
		for _, seat := range o.turns[t].Seats {
			menu := o.menus[t][seat.ID].offers
			if s := (seller{menu, seat.Customers * averagePrice(menu)}); seat.ID == self {
				ours = append(ours, s)
			} else if t == len(o.turns)-1 {
				theirs = append(theirs, s)
			}
		}
	}
	for _, sellers := range [][]seller{ours, theirs} {
		slices.SortStableFunc(sellers, func(a, b seller) int { return cmp.Compare(b.takings, a.takings) })
		for _, s := range sellers[:min(2, len(sellers))] {
			menus = append(menus, s.menu)
		}
	}
	return menus
}
