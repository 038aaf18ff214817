package planner

import (
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy/planner/demand"
)

// recentTurns is how many of the latest turns a history always keeps.
const recentTurns = 10

// Trim cuts a history to Window turns. Beside the latest it keeps those in which
// we tried something unlike the rest, so that a trial is remembered for the whole
// match. It does not change the slice that it is given.
func Trim(history []TurnRecord, self int) []TurnRecord {
	if len(history) <= Window {
		return history
	}
	var kept []TurnRecord
	var menus []*demand.Menu
	for _, turn := range history {
		if kept, menus = append(kept, turn), append(menus, ownMenu(turn, self)); len(kept) > Window {
			at := leastTelling(menus)
			kept, menus = slices.Delete(kept, at, at+1), slices.Delete(menus, at, at+1)
		}
	}
	return kept
}

// leastTelling is the old turn whose menu is most like a later one, or the first with no menu.
func leastTelling(menus []*demand.Menu) (at int) {
	most := -1.0
	for i, menu := range menus[:len(menus)-recentTurns] {
		if menu == nil {
			return i
		}
		for _, later := range menus[i+1:] {
			if later != nil && menu.Similarity(later) > most {
				at, most = i, menu.Similarity(later)
			}
		}
	}
	return at
}

// ownMenu is our menu in a turn of this match by its size and prices alone, or nil.
func ownMenu(turn TurnRecord, self int) *demand.Menu {
	at := slices.IndexFunc(turn.Restaurants, func(r game.Restaurant) bool { return r.ID == self })
	if at < 0 || turn.Earlier || len(turn.Restaurants[at].Menu) == 0 {
		return nil
	}
	var dishes []demand.Dish
	for _, item := range turn.Restaurants[at].Menu {
		dishes = append(dishes, demand.Dish{Price: clamp(item.Price, 1, game.MaxPrice)})
	}
	return demand.NewMenu(dishes)
}

// played reports whether we have listed a menu that customers would hardly tell from this one.
func (o *observations) played(self int, view *demand.Menu) bool {
	return slices.ContainsFunc(o.menus, func(menus map[int]listing) bool {
		return menus[self].view != nil && menus[self].view.Similarity(view) > 0.998
	})
}
