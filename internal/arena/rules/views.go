package rules

import (
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Turn is the id of the turn in play or just stopped, or 0 before the first.
func (g *Game) Turn() int { return g.turn }

// NextTurn is the id that the next turn will have.
func (g *Game) NextTurn() int { return g.nextTurn }

// Round is how many turns have begun, resets notwithstanding.
func (g *Game) Round() int { return g.round }

// Phase is the phase in play.
func (g *Game) Phase() game.Phase { return g.phase }

// Restaurants is the public view of every restaurant, by id. See Kitchen for
// what is cooking.
func (g *Game) Restaurants() []game.Restaurant {
	views := make([]game.Restaurant, len(g.restaurants))
	for i, r := range g.restaurants {
		views[i] = r.view()
	}
	return views
}

// Restaurant is the public view of one restaurant, if it exists.
func (g *Game) Restaurant(id int) (game.Restaurant, bool) {
	r := g.restaurant(id)
	if r == nil {
		return game.Restaurant{}, false
	}
	return r.view(), true
}

func (r *restaurant) view() game.Restaurant {
	return game.Restaurant{
		ID: r.ID, Name: r.Name, Balance: r.balance, Reputation: r.reputation,
		Open: r.open, Inventory: r.stock.Clone(), Menu: r.menu,
	}
}

// Kitchen is what an existing restaurant has cooked and not served, oldest first.
func (g *Game) Kitchen(id int) []Preparation {
	var kitchen []Preparation
	for _, p := range g.restaurant(id).kitchen {
		kitchen = append(kitchen, *p)
	}
	return kitchen
}

// TooOld reports whether a turn's meals and bids are no longer shown.
func (g *Game) TooOld(turn int) bool { return turn < g.turn-game.HistoryWindow }

// MealsHidden reports whether one restaurant is barred from another's meals.
func (g *Game) MealsHidden(reader, owner int) bool {
	return g.setup.World.MealsHidden && reader != owner
}

// Meals is a restaurant's visits in a turn, in order of arrival. It is never nil.
func (g *Game) Meals(turn, id int) []game.Meal {
	log := g.archive[turn]
	if log == nil {
		return []game.Meal{}
	}
	meals := make([]game.Meal, len(log.meals[id]))
	for i, m := range log.meals[id] {
		meals[i] = m.Meal
	}
	return meals
}

// AllMeals is every restaurant's visits in a turn, by id.
func (g *Game) AllMeals(turn int) map[int][]game.Meal {
	meals := make(map[int][]game.Meal, len(g.restaurants))
	for _, r := range g.restaurants {
		meals[r.ID] = g.Meals(turn, r.ID)
	}
	return meals
}

// BidHistory is a turn's auction, once it is settled. Do not modify it.
func (g *Game) BidHistory(turn int) []game.BidRecord {
	log := g.archive[turn]
	if log == nil || turn == g.turn && g.phase.Before(game.Waiting) {
		return nil
	}
	return log.bids
}

// Market is every entry of the match, oldest first.
func (g *Game) Market() []game.MarketEntry { return slices.Clone(g.market) }

// Name is an existing restaurant's name.
func (g *Game) Name(id int) string { return g.restaurant(id).Name }
