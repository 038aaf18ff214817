package demand

import (
	"cmp"
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/strategy/planner/indexed"
)

const (
	// A rival leads us if it took leadFactor times as much in each of the last leadTurns.
	leadTurns  = 2
	leadFactor = 1.4
	// sameMenu is the similarity at which two menus count as one.
	sameMenu = 0.9
)

// Leaders is the menus of the rivals that have lately taken far more than we
// have, best first. It rests on balances alone, and on no model.
func (e *Ensemble) Leaders() (menus [][]indexed.Offer) {
	if e.Turns() < leadTurns {
		return nil
	}
	recent := e.turns[len(e.turns)-leadTurns:]
	last, leads := recent[leadTurns-1], map[int]float64{}
	var leaders []int
	for at, id := range last.ids {
		if leads[at] = lead(recent, id); leads[at] > leadFactor {
			leaders = append(leaders, at)
		}
	}
	slices.SortStableFunc(leaders, func(a, b int) int { return cmp.Compare(leads[b], leads[a]) })
	for _, at := range leaders {
		menus = append(menus, last.menus[at].offers)
	}
	return menus
}

// lead is the least of a rival's takings over ours, or 0 if some are not known.
func lead(turns []*observedTurn, id int) float64 {
	least := math.Inf(1)
	for _, t := range turns {
		came, counted := t.customers(t.self)
		at := slices.Index(t.ids, id)
		if !counted || at < 0 {
			return 0
		}
		// Orders that we failed to serve were no fault of the menu.
		own := max(t.takings[t.self], came*usualPrice*math.Exp(t.menus[t.self].features[logMedianPrice]))
		least = min(least, t.takings[at]/(own+1))
	}
	return least
}

// Played reports whether we have listed a menu much like this one.
func (e *Ensemble) Played(offers []indexed.Offer) bool {
	menu := newMenuModel(e.catalogue, offers, e.reputation)
	return slices.ContainsFunc(e.turns, func(t *observedTurn) bool {
		return t.self >= 0 && similarity(&menu.features, &t.menus[t.self].features) > sameMenu
	})
}

// LastMenu is the one that we last played in this match, if any.
func (e *Ensemble) LastMenu() []indexed.Offer {
	for _, t := range slices.Backward(e.turns) {
		if t.self >= 0 && !t.earlier {
			return t.menus[t.self].offers
		}
	}
	return nil
}
