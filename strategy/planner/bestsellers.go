package planner

import (
	"cmp"
	"slices"
)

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
