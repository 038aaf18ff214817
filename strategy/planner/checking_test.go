package planner

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

func TestOurOwnOutcomeHasTheLastWord(t *testing.T) {
	t.Parallel()
	town, ours := newTown(), 12.0
	town.customers = 250
	town.restaurantFirst(func(id int, _ game.Menu) float64 { return map[bool]float64{true: ours, false: 1}[id == self] })
	menu := town.flatMenu(300)
	for range 4 {
		town.serve(menu)
	}
	if got := town.expects(menu); !near(got, 200, 0.15) {
		t.Errorf("expects %.0f where about 200 have always come", got)
	}

	ours = 0.57
	came := float64(town.serve(menu) / 300)

	if got := town.expects(menu); !near(got, came, 0.3) {
		t.Errorf("expects %.0f after %.0f came", got, came)
	}
}

func TestItFindsTheBestPriceWhenCustomersJudgeAMenuByItsMeanPrice(t *testing.T) {
	t.Parallel()
	town := newTown()
	pull := func(_ int, menu game.Menu) float64 { return float64(len(menu)) * math.Exp(-meanPrice(menu)/120) }
	town.restaurantFirst(pull)
	revenue := func(menu game.Menu) float64 {
		total := pull(0, menu)
		for _, rival := range town.rivals {
			total += pull(0, rival)
		}
		return 120 * pull(0, menu) / total * meanPrice(menu)
	}
	for range 7 {
		town.play()
	}

	plan := town.planner().Plan()

	if got, best := revenue(plan.RecipePool), revenue(town.flatMenu(170)); got < 0.9*best {
		t.Errorf("takes %.0f where %.0f is possible, with %v", got, best, plan.RecipePool.Prices())
	}
	town.serve(plan.RecipePool)
	belief := town.planner().Listing(plan.RecipePool).Plan().Belief
	if want := revenue(plan.RecipePool) / meanPrice(plan.RecipePool); want < belief.Customers[0] || want > belief.Customers[1] || belief.Customers[1] > 2.5*belief.Customers[0] {
		t.Errorf("an interval of %.0f for %.0f customers", belief.Customers, want)
	}
}

func TestItExpectsLittleFromALowerPriceOnceItWinsEveryComparison(t *testing.T) {
	t.Parallel()
	town := newTown()
	town.customers = 400
	for _, price := range []int{30, 50, 160, 200, 400, 800} {
		town.rivals = append(town.rivals, town.flatMenu(price))
	}
	town.rule = func(menus []game.Menu) (int, game.MenuItem) {
		cheapest := slices.MinFunc(town.rng.Perm(len(menus))[:3], func(a, b int) int { return cmp.Compare(meanPrice(menus[a]), meanPrice(menus[b])) })
		return cheapest + 1, menus[cheapest][town.rng.IntN(30)]
	}
	for _, price := range []int{300, 150, 90, 40} {
		town.serve(town.flatMenu(price))
	}

	if got := town.expects(town.flatMenu(20)); !near(got, 120, 0.25) {
		t.Errorf("expects %.0f customers, where only 120 look at our menu", got)
	}
}

func TestItStocksForAFavouriteDishThatNoModelExplains(t *testing.T) {
	t.Parallel()
	town := newTown()
	town.rule = func(menus []game.Menu) (int, game.MenuItem) {
		id := town.rng.IntN(len(menus))
		if price := menus[id].Price("Dish 17"); price > 0 {
			return id + 1, game.MenuItem{Name: "Dish 17", Price: price}
		}
		return 0, game.MenuItem{}
	}
	town.Limits = game.Limits{MinPrice: 400, MaxPrice: 400}
	for range 3 {
		town.serve(town.flatMenu(400))
	}

	stock := game.Stock{}
	for _, bid := range town.planner().Plan().Bids() {
		stock[bid.Ingredient] = bid.Quantity
	}

	if favourite, _ := town.Catalogue.Recipe("Dish 17"); stock.Portions(favourite.Ingredients) < 30 {
		t.Errorf("buys %d portions of the one dish that 30 customers order", stock.Portions(favourite.Ingredients))
	}
}
