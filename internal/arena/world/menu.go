package world

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// menuView is a menu as one segment sees it, laid out so that any budget's
// part of it is one search.
type menuView struct {
	dishes     []pricedDish // cheapest first
	reputation int
	// The segment's summaries of the whole menu.
	size, price, prestige, seconds float64
	// scale is the part of the score that is the same for all of the segment.
	scale float64
}

type pricedDish struct {
	*game.Recipe
	price  int
	appeal float64
	// These sum over this dish and all before it.
	appealUpTo, ordersUpTo float64
}

// listed looks up each dish of a menu, in the order in which it was written.
func (w *World) listed(menu game.Menu) []pricedDish {
	dishes, recipes := make([]pricedDish, 0, len(menu)), w.Catalogue.Recipes()
	for _, item := range menu {
		if id := w.Catalogue.DishID(item.Name); id > 0 {
			dishes = append(dishes, pricedDish{Recipe: &recipes[id-1], price: item.Price})
		}
	}
	return dishes
}

// read returns the dishes that the segment reads, cheapest first. Sorting by
// name too makes the order in which those were written irrelevant.
func (t *Taste) read(listed []pricedDish) []pricedDish {
	dishes := slices.Clone(listed[:min(len(listed), cmp.Or(t.Reads, len(listed)))])
	slices.SortFunc(dishes, func(a, b pricedDish) int {
		if a.price != b.price {
			return a.price - b.price
		}
		return cmp.Compare(a.Name, b.Name)
	})
	return dishes
}

func (t *Taste) view(listed []pricedDish, reputation int) menuView {
	m := menuView{dishes: t.read(listed), reputation: reputation}
	if len(m.dishes) == 0 {
		return m
	}
	prices, prestiges := make([]int, len(m.dishes)), make([]int, len(m.dishes))
	for i := range m.dishes {
		dish := &m.dishes[i]
		prices[i], prestiges[i] = max(dish.price, t.PriceFloor), max(1, dish.Prestige)
		dish.appeal = t.appeal(dish.Recipe, prices[i])
		m.seconds += dish.CookingTime().Seconds() / float64(len(m.dishes))
	}
	m.size = float64(min(len(m.dishes), cmp.Or(t.SizeCap, len(m.dishes))))
	m.price, m.prestige = t.PriceSummary.of(prices), t.PrestigeSummary.of(prestiges)
	return m
}

func (s Summary) of(values []int) float64 {
	switch s {
	case Median:
		return float64(game.Median(values))
	case Lowest:
		return float64(slices.Min(values))
	case Highest:
		return float64(slices.Max(values))
	default:
		sum := 0
		for _, value := range values {
			sum += value
		}
		return float64(sum) / float64(len(values))
	}
}

// accumulate fills in the running sums, once the appeals are final.
func (m *menuView) accumulate(t *Taste) {
	var appeal, orders float64
	for i := range m.dishes {
		dish := &m.dishes[i]
		appeal += dish.appeal
		if t.Orders == ByAppeal {
			orders = appeal
		} else {
			orders += math.Pow(float64(max(dish.price, t.PriceFloor)), -t.Thrift)
		}
		dish.appealUpTo, dish.ordersUpTo = appeal, orders
	}
}

// acceptable is the dishes that the customer would pay for.
func (m *menuView) acceptable(t *Taste, c *Customer) []pricedDish {
	dishes := m.dishes
	if t.Budget > 0 {
		budget := t.own(t.Budget, c)
		dishes = dishes[:sort.Search(len(dishes), func(i int) bool { return float64(dishes[i].price) > budget })]
	}
	return dishes
}

// own is one customer's value of an amount that varies over the segment.
func (t *Taste) own(amount float64, c *Customer) float64 { return amount * (1 + t.Spread*c.wealth) }

// order turns a draw, from 0 to 1, into a dish. A careful customer moves on to
// the next safe one, and goes home if there is none.
func (m *menuView) order(t *Taste, c *Customer, draw float64, careless bool) (pricedDish, bool) {
	dishes := m.acceptable(t, c)
	var first int
	switch {
	case t.Orders == Finest:
		dishes = slices.SortedStableFunc(slices.Values(dishes), func(a, b pricedDish) int { return b.Prestige - a.Prestige })
	case t.Rule == Bargains:
		dishes = slices.DeleteFunc(slices.Clone(dishes), func(d pricedDish) bool { return !t.isBargain(d, c) })
		first = int(draw * float64(len(dishes)))
	default:
		target := draw * dishes[len(dishes)-1].ordersUpTo
		first = sort.Search(len(dishes), func(i int) bool { return dishes[i].ordersUpTo > target })
	}
	for i := range dishes {
		if dish := dishes[(first+i)%len(dishes)]; careless || c.Tolerates(*dish.Recipe) {
			return dish, true
		}
	}
	return pricedDish{}, false
}
