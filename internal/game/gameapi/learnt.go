package gameapi

import (
	"cmp"
	"sync"
	"sync/atomic"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// learnt is what one reply has shown that is needed to read or write another.
type learnt struct {
	recipes atomic.Pointer[game.Catalogue]
	// firstGap is the position in /recipes, from 1, of the first row that was dropped, or 0.
	firstGap atomic.Int64
	schemas  atomic.Pointer[map[game.Tool]game.Schema]
	meals    atomic.Pointer[map[uint64]game.Meal] // our latest, by a hash of their rows
	textIDs  sync.Map                             // the ids of our customers that are not numbers, by the numbers that we gave them
	warned   sync.Map
}

var noRecipes = game.NewCatalogue(nil)

func (l *learnt) catalogue() *game.Catalogue { return cmp.Or(l.recipes.Load(), noRecipes) }

// ingredient and dish give a name as /recipes spells it, which other routes may not.
func (l *learnt) ingredient(name string) string {
	exact, _ := l.catalogue().Ingredient(name)
	return cmp.Or(exact, name)
}

func (l *learnt) dish(name string) string {
	recipe, _ := l.catalogue().Dish(name)
	return cmp.Or(recipe.Name, name)
}

// dishID checks a meal's servedDishId, which is a position in /recipes. Past a
// dropped row nobody can say which dish it means, so it reads as not known.
func (l *learnt) dishID(position int) int {
	if gap := int(l.firstGap.Load()); gap > 0 && position >= gap {
		return 0
	}
	return position
}

// warnOnce logs that a row was dropped, the first time that a route drops one for this reason.
func (c *Client) warnOnce(route string, problem error, row []byte) {
	if _, said := c.learnt.warned.LoadOrStore(route+problem.Error(), true); !said {
		c.log.Warn("row_skipped", zap.String("route", route), zap.String("reason", problem.Error()), zap.String("row", excerpt(string(row), c.game.APIKey)))
	}
}
