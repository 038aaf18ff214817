package planner

import (
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy/planner/demand"
)

// catalogue holds the recipes by position instead of by name, since the
// planner's searches are too hot for maps.
type catalogue struct {
	*game.Catalogue
	dishes   []dish
	position map[string]int // of an ingredient
}

type dish struct {
	prestige int
	needs    []need
	units    int // in a portion
}

// need is how much of an ingredient a portion takes.
type need struct{ ingredient, quantity int }

// offer is a menu item, by the dish's position.
type offer struct{ dish, price int }

// stock is units by the ingredient's position.
type stock []int

func newCatalogue(recipes *game.Catalogue) *catalogue {
	c := &catalogue{Catalogue: recipes, position: map[string]int{}}
	for i, name := range c.Ingredients() {
		c.position[name] = i
	}
	for _, recipe := range c.Recipes() {
		d := dish{prestige: max(recipe.Prestige, 1), units: recipe.Ingredients.Units()}
		for _, name := range recipe.Ingredients.Names() {
			d.needs = append(d.needs, need{c.position[name], recipe.Ingredients[name]})
		}
		c.dishes = append(c.dishes, d)
	}
	return c
}

// uses is how many units of each ingredient one portion of every dish takes.
func (c *catalogue) uses() []float64 {
	uses := make([]float64, len(c.position))
	for _, d := range c.dishes {
		for _, n := range d.needs {
			uses[n.ingredient] += float64(n.quantity)
		}
	}
	return uses
}

// stock leaves out ingredients that no recipe uses.
func (c *catalogue) stock(named game.Stock) stock {
	s := make(stock, len(c.position))
	for i, name := range c.Ingredients() {
		s[i] = max(named[name], 0)
	}
	return s
}

// covers reports whether the stock makes a portion of the dish.
func (s stock) covers(d *dish) bool {
	for _, n := range d.needs {
		if s[n.ingredient] < n.quantity {
			return false
		}
	}
	return true
}

func (s stock) units() (units int) {
	for _, quantity := range s {
		units += quantity
	}
	return units
}

// offers leaves out dishes that the catalogue does not have, and moves prices to
// the nearest that the game takes.
func (c *catalogue) offers(menu game.Menu) []offer {
	offers := make([]offer, 0, len(menu))
	for _, item := range menu {
		if id := c.DishID(item.Name); id > 0 {
			offers = append(offers, offer{id - 1, clamp(item.Price, 1, game.MaxPrice)})
		}
	}
	return offers
}

// menu is the offers by name.
func (c *catalogue) menu(offers []offer) (menu game.Menu) {
	for _, o := range offers {
		menu = append(menu, game.MenuItem{Name: c.Recipes()[o.dish].Name, Price: o.price})
	}
	return menu
}

// view is the offers, of which there must be some, as customers see them.
func (c *catalogue) view(offers []offer) *demand.Menu {
	dishes := make([]demand.Dish, len(offers))
	for i, o := range offers {
		dishes[i] = demand.Dish{Price: o.price, Prestige: c.dishes[o.dish].prestige}
	}
	return demand.NewMenu(dishes)
}

func averagePrice(offers []offer) (mean float64) {
	for _, o := range offers {
		mean += float64(o.price) / float64(len(offers))
	}
	return mean
}

func clamp[T int | float64](value, low, high T) T { return min(max(value, low), high) }

// finestFirst returns the dishes in falling order of prestige.
func (c *catalogue) finestFirst(dishes []int) []int {
	return slices.SortedStableFunc(slices.Values(dishes), func(a, b int) int { return c.dishes[b].prestige - c.dishes[a].prestige })
}
