package planner

import (
	"cmp"
	"slices"

	"github.com/brigata-di-cucina/cucina/strategy/planner/demand"
)

// recordedField is the sizes and prices of menus in the real game. It stands in
// for the rivals until they have been seen.
var recordedField = []struct{ dishes, price, restaurants int }{{200, 340, 1}, {100, 200, 1}, {60, 650, 1}, {10, 220, 8}}

// rivals is the restaurants of the last turn.
func (o *observations) rivals(c *catalogue) (rivals []demand.Rival) {
	if len(o.turns) == 0 {
		for _, r := range recordedField {
			menu := demand.NewMenu(slices.Repeat([]demand.Dish{{Price: r.price, Prestige: 65}}, min(r.dishes, max(len(c.dishes), 1))))
			rivals = append(rivals, slices.Repeat([]demand.Rival{{Menu: menu, Reputation: fullReputation}}, r.restaurants)...)
		}
		return rivals
	}
	for _, seat := range o.turns[len(o.turns)-1].Seats {
		if !seat.Ours {
			rivals = append(rivals, demand.Rival{Menu: seat.Menu, Reputation: seat.Reputation})
		}
	}
	return rivals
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
