package planner

import (
	"math"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// A middling dish. Measuring from it keeps every appeal near 1.
const (
	usualPrestige  = 60
	usualCookingMs = 8000
	usualPrice     = 300
)

var logUsualPrice = math.Log(usualPrice)

// indexedCatalogue is the catalogue by position, since the searches are too hot for maps.
type indexedCatalogue struct {
	*game.Catalogue
	dishes   []dish
	position map[string]int // of an ingredient
}

type dish struct {
	name string
	traits
	needs []need
	units int
}

// traits are what customers see in a dish besides its price, as logarithms of
// the ratio to a middling one.
type traits struct{ prestige, wait float64 }

type need struct{ ingredient, quantity int }

func indexCatalogue(c *game.Catalogue) *indexedCatalogue {
	p := &indexedCatalogue{Catalogue: c, position: map[string]int{}}
	for i, name := range c.Ingredients() {
		p.position[name] = i
	}
	for _, recipe := range c.Recipes() {
		d := dish{name: recipe.Name, units: recipe.Ingredients.Units(), traits: traits{
			prestige: math.Log(float64(max(recipe.Prestige, 1)) / usualPrestige),
			wait:     math.Log(float64(max(recipe.PreparationTimeMs, 100)) / usualCookingMs),
		}}
		for _, name := range recipe.Ingredients.Names() {
			d.needs = append(d.needs, need{p.position[name], recipe.Ingredients[name]})
		}
		p.dishes = append(p.dishes, d)
	}
	return p
}

// indexedStock is a stock, by the ingredient's position.
type indexedStock []int

func (p *indexedCatalogue) indexedStock(stock game.Stock) indexedStock {
	l := make(indexedStock, len(p.position))
	for i, name := range p.Ingredients() {
		l[i] = max(stock[name], 0)
	}
	return l
}

func (l indexedStock) covers(d *dish) bool {
	for _, n := range d.needs {
		if l[n.ingredient] < n.quantity {
			return false
		}
	}
	return true
}

func (l indexedStock) units() int {
	units := 0
	for _, quantity := range l {
		units += quantity
	}
	return units
}

// offer is a menu item, by the dish's position.
type offer struct{ dish, price int }

// offers leaves out dishes that the catalogue does not have.
func (p *indexedCatalogue) offers(menu game.Menu) []offer {
	offers := make([]offer, 0, len(menu))
	for _, item := range menu {
		if id := p.DishID(item.Name); id > 0 {
			offers = append(offers, offer{id - 1, legalPrice(item.Price)})
		}
	}
	return offers
}

func (p *indexedCatalogue) menu(offers []offer) game.Menu {
	var menu game.Menu
	for _, o := range offers {
		menu = append(menu, game.MenuItem{Name: p.dishes[o.dish].name, Price: o.price})
	}
	return menu
}
