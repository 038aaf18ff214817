// Package indexed holds recipes, stock and menus by position instead of by
// name, since the planner's searches are too hot for maps.
package indexed

import (
	"math"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy/planner/ladder"
)

// A middling dish. Measuring from it keeps every utility near 0.
const (
	usualPrestige  = 60
	usualCookingMs = 8000
)

// Catalogue is the recipes by position.
type Catalogue struct {
	*game.Catalogue
	Dishes   []Dish
	Position map[string]int // of an ingredient
}

// Dish is a recipe.
type Dish struct {
	Traits
	Needs []Need
	Units int // in a portion
}

// Traits are what customers see in a dish besides its price.
type Traits struct {
	Prestige float64 // less a middling dish's, in hundreds
	// The logarithms of the ratios to a middling dish's prestige and cooking time.
	LogPrestige, LogWait float64
}

// Need is how much of an ingredient a portion takes.
type Need struct{ Ingredient, Quantity int }

// New indexes a catalogue.
func New(recipes *game.Catalogue) *Catalogue {
	c := &Catalogue{Catalogue: recipes, Position: map[string]int{}}
	for i, name := range c.Ingredients() {
		c.Position[name] = i
	}
	for _, recipe := range c.Recipes() {
		prestige := float64(min(max(recipe.Prestige, 1), 200))
		d := Dish{Units: recipe.Ingredients.Units(), Traits: Traits{
			Prestige:    (prestige - usualPrestige) / 100,
			LogPrestige: math.Log(prestige / usualPrestige),
			LogWait:     math.Log(float64(max(recipe.PreparationTimeMs, 100)) / usualCookingMs),
		}}
		for _, name := range recipe.Ingredients.Names() {
			d.Needs = append(d.Needs, Need{c.Position[name], recipe.Ingredients[name]})
		}
		c.Dishes = append(c.Dishes, d)
	}
	return c
}

// Stock is units by the ingredient's position.
type Stock []int

// Stock leaves out ingredients that no recipe uses.
func (c *Catalogue) Stock(stock game.Stock) Stock {
	s := make(Stock, len(c.Position))
	for i, name := range c.Ingredients() {
		s[i] = max(stock[name], 0)
	}
	return s
}

// Covers reports whether the stock makes a portion of the dish.
func (s Stock) Covers(d *Dish) bool {
	for _, n := range d.Needs {
		if s[n.Ingredient] < n.Quantity {
			return false
		}
	}
	return true
}

// Units is the total quantity held.
func (s Stock) Units() int {
	units := 0
	for _, quantity := range s {
		units += quantity
	}
	return units
}

// Offer is a menu item, by the dish's position.
type Offer struct{ Dish, Price int }

// Offers leaves out dishes that the catalogue does not have.
func (c *Catalogue) Offers(menu game.Menu) []Offer {
	offers := make([]Offer, 0, len(menu))
	for _, item := range menu {
		if id := c.DishID(item.Name); id > 0 {
			offers = append(offers, Offer{id - 1, ladder.Legal(item.Price)})
		}
	}
	return offers
}

// Menu is the offers by name.
func (c *Catalogue) Menu(offers []Offer) game.Menu {
	var menu game.Menu
	for _, o := range offers {
		menu = append(menu, game.MenuItem{Name: c.Recipes()[o.Dish].Name, Price: o.Price})
	}
	return menu
}
