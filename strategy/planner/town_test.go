package planner

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

const self = 1

// town is a toy game that shares no code with the planner or the arena. Every
// customer has the same budget, and picks among all the dishes in town that
// they can afford by price^-elasticity.
type town struct {
	Snapshot
	customers  int
	budget     int
	elasticity float64
	rivals     []game.Menu
	hidden     bool // rivals' meals are
	// rule replaces the choice among all dishes. It returns 0 for staying at home.
	rule func(menus []game.Menu) (id int, chosen game.MenuItem)

	rng      *rand.Rand
	balances map[int]int
	mealID   int
}

func newTown() *town {
	t := &town{customers: 120, budget: game.MaxPrice, rng: rand.New(rand.NewPCG(3, 4)), balances: map[int]int{}}
	recipes := make([]game.Recipe, 30)
	for i := range recipes {
		recipes[i] = game.Recipe{Name: fmt.Sprintf("Dish %d", i), Prestige: 40 + 2*i, PreparationTimeMs: 8000, Ingredients: game.Stock{}}
		for _, k := range t.rng.Perm(16)[:5] {
			recipes[i].Ingredients[fmt.Sprintf("Spice %02d", k)] = 1
		}
	}
	t.Snapshot = Snapshot{Self: self, Turn: 1, Balance: 20_000, MaxAuctionShare: 1, Catalogue: game.NewCatalogue(recipes)}
	t.rivals = []game.Menu{t.flatMenu(100), t.flatMenu(250), t.flatMenu(600)}
	return t
}

func (t *town) flatMenu(price int) game.Menu {
	var menu game.Menu
	for _, recipe := range t.Catalogue.Recipes() {
		menu = append(menu, game.MenuItem{Name: recipe.Name, Price: price})
	}
	return menu
}

func (t *town) plenty() game.Stock {
	stock := game.Stock{}
	for _, name := range t.Catalogue.Ingredients() {
		stock[name] = 1000
	}
	return stock
}

func (t *town) planner() *Planner { return New(t.Snapshot, Options{}) }

// play lets the planner have a turn, and returns its revenue.
func (t *town) play() int { return t.serve(t.planner().Menu(t.plenty())) }

// serve plays a turn with our menu, and returns our revenue.
func (t *town) serve(own game.Menu) int {
	turn := TurnRecord{Turn: t.Turn, Meals: map[int][]game.Meal{}}
	menus, revenue := append([]game.Menu{own}, t.rivals...), map[int]int{}
	for i := range menus {
		turn.Meals[i+1] = []game.Meal{}
	}
	for range t.customers {
		if id, item := t.choose(menus); id > 0 {
			t.mealID++
			turn.Meals[id] = append(turn.Meals[id], game.Meal{ID: t.mealID, Status: game.MealServed, ServedDishID: t.Catalogue.DishID(item.Name)})
			revenue[id] += item.Price
		}
	}
	for i, menu := range menus {
		const units = 2000
		id := i + 1
		turn.Bids = append(turn.Bids, game.BidRecord{RestaurantID: id, Ingredient: "Spice 00", Price: 1, Quantity: units, Status: game.BidBought})
		t.balances[id] += game.Stipend + revenue[id] - units
		turn.Restaurants = append(turn.Restaurants, game.Restaurant{ID: id, Open: true, Reputation: 100, Menu: menu, Balance: game.OpeningBalance + t.balances[id]})
		if t.hidden && id != self {
			delete(turn.Meals, id)
		}
	}
	t.History, t.Turn = Trim(append(t.History, turn), self), t.Turn+1
	return revenue[self]
}

func (t *town) choose(menus []game.Menu) (id int, chosen game.MenuItem) {
	if t.rule != nil {
		return t.rule(menus)
	}
	total := 0.0
	for i, menu := range menus {
		for _, item := range menu {
			if item.Price > t.budget {
				continue
			}
			weight := math.Pow(float64(item.Price), -t.elasticity)
			if total += weight; t.rng.Float64()*total < weight {
				id, chosen = i+1, item
			}
		}
	}
	return id, chosen
}

// restaurantFirst has customers pick a menu in proportion to its pull, and then any dish on it.
func (t *town) restaurantFirst(pull func(id int, menu game.Menu) float64) {
	t.rule = func(menus []game.Menu) (id int, chosen game.MenuItem) {
		total := 0.0
		for i, menu := range menus {
			weight := pull(i+1, menu)
			if total += weight; t.rng.Float64()*total < weight {
				id, chosen = i+1, menu[t.rng.IntN(len(menu))]
			}
		}
		return id, chosen
	}
}

func meanPrice(menu game.Menu) float64 {
	total := 0
	for _, item := range menu {
		total += item.Price
	}
	return float64(total) / float64(len(menu))
}

func (t *town) expects(menu game.Menu) float64 {
	return t.planner().Forecast(menu, t.plenty()).Customers
}

func near(got, want, tolerance float64) bool { return math.Abs(got/want-1) <= tolerance }
