package gameapi

import (
	"cmp"
	"sync"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

const (
	maxWarnings = 256
	maxTextIDs  = 100_000
)

// learnt is what one reply has shown that is needed to read or write another.
type learnt struct {
	mu      sync.Mutex
	recipes *game.Catalogue
	// firstGap is the position in /recipes, from 1, of the first row that was dropped, or 0.
	firstGap int
	schemas  map[game.Tool]game.Schema
	textIDs  map[int]string // customers' ids that are not numbers
	warned   map[string]bool
}

func (l *learnt) keepRecipes(recipes []game.Recipe, firstGap int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.recipes, l.firstGap = game.NewCatalogue(recipes), firstGap
}

func (l *learnt) catalogue() *game.Catalogue {
	l.mu.Lock()
	defer l.mu.Unlock()
	return cmp.Or(l.recipes, noRecipes)
}

var noRecipes = game.NewCatalogue(nil)

// ingredient and dish give a name as /recipes spells it, which other routes may not.
func (l *learnt) ingredient(name string) string {
	exact, _ := l.catalogue().Ingredient(name)
	return cmp.Or(exact, intern(name))
}

func (l *learnt) dish(name string) string {
	recipe, _ := l.catalogue().Dish(name)
	return cmp.Or(recipe.Name, name)
}

func (l *learnt) respell(r game.Restaurant) game.Restaurant {
	stock := make(game.Stock, len(r.Inventory))
	for name, quantity := range r.Inventory {
		stock[l.ingredient(name)] += quantity
	}
	r.Inventory = stock
	for i := range r.Menu {
		r.Menu[i].Name = l.dish(r.Menu[i].Name)
	}
	for i := range r.Kitchen {
		r.Kitchen[i].Dish = l.dish(r.Kitchen[i].Dish)
	}
	return r
}

// dishID checks a meal's servedDishId, which is a position in /recipes. Past a
// dropped row nobody can say which dish it means, so it reads as not known.
func (l *learnt) dishID(position int) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.firstGap > 0 && position >= l.firstGap {
		return 0
	}
	return position
}

func (l *learnt) keepSchemas(schemas map[game.Tool]game.Schema) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.schemas = schemas
}

func (l *learnt) schema(tool game.Tool) game.Schema {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.schemas[tool]
}

func (l *learnt) keepTextID(id int, text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.textIDs == nil || len(l.textIDs) == maxTextIDs {
		l.textIDs = map[int]string{} // the next reading of /meals brings back those that matter
	}
	l.textIDs[id] = text
}

func (l *learnt) textID(id int) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.textIDs[id]
}

// warnOnce logs that a row was dropped, the first time that a route drops one for this reason.
func (c *Client) warnOnce(route string, problem error, row []byte) {
	l, key := &c.learnt, route+problem.Error()
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.warned[key] || len(l.warned) == maxWarnings {
		return
	}
	if l.warned == nil {
		l.warned = map[string]bool{}
	}
	l.warned[key] = true
	c.log.Warn("row_skipped", zap.String("route", route), zap.String("reason", problem.Error()), zap.String("row", excerpt(string(row), c.game.APIKey)))
}
