package planner

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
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
	if got, belief := town.expects(menu), town.planner().Belief(); !near(got, 200, 0.15) || len(belief.Warnings) > 0 {
		t.Errorf("expects %.0f where about 200 have always come, and warns %q", got, belief.Warnings)
	}

	ours = 0.57
	came := float64(town.serve(menu) / 300)

	if got := town.expects(menu); !near(got, came, 0.3) {
		t.Errorf("expects %.0f after %.0f came", got, came)
	}
}

func TestItWarnsWhenItIsFarOffTwiceRunning(t *testing.T) {
	t.Parallel()
	town, ours := newTown(), 1.0
	town.restaurantFirst(func(id int, _ game.Menu) float64 { return map[bool]float64{true: ours, false: 1}[id == self] })
	if belief := town.planner().Belief(); belief.RecentError != nil {
		t.Errorf("an error of %v before any forecast", *belief.RecentError)
	}
	var warned []bool
	for _, ours = range []float64{1, 1, 12, 0.2} {
		town.serve(town.flatMenu(300))
		warned = append(warned, len(town.planner().Belief().Warnings) > 0)
	}

	belief := town.planner().Belief()
	if !slices.Equal(warned, []bool{false, false, false, true}) || *belief.RecentError < 1 || !strings.Contains(belief.Warnings[0], "turn 4") {
		t.Errorf("warned %v, with %+v", warned, belief)
	}
}

func TestTheModelOfTheRightFormGetsTheWeight(t *testing.T) {
	t.Parallel()
	for want, arrange := range map[string]func(*town){
		"dish appeal within budgets": func(town *town) { town.budget, town.elasticity = 400, 1 },
		"lowest price": func(town *town) {
			town.restaurantFirst(func(_ int, menu game.Menu) float64 { return math.Exp(-float64(slices.Min(menu.Prices())) / 200) })
		},
		"dish first": func(town *town) {
			town.rule = func(menus []game.Menu) (id int, chosen game.MenuItem) {
				chosen.Name = town.Catalogue.Recipes()[town.rng.IntN(30)].Name
				for i, menu := range menus {
					if price := menu.Price(chosen.Name); price > 0 && (id == 0 || price < chosen.Price) {
						id, chosen.Price = i+1, price
					}
				}
				return id, chosen
			}
		},
	} {
		t.Run(want, func(t *testing.T) {
			town := newTown()
			town.rivals[0] = town.rivals[0][:10]
			arrange(town)
			for _, lowest := range []int{500, 20, 200, 60} {
				menu := town.flatMenu(500)
				for i := 0; i < len(menu); i += 5 {
					menu[i].Price = lowest
				}
				town.serve(menu)
			}

			if weights := town.planner().Belief().Weights; weights[want] < 0.5 {
				t.Errorf("weights %v", weights)
			}
		})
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

	p := town.planner()
	plan, belief := p.Plan(), p.Belief()

	if got, best := revenue(plan.Menu), revenue(town.flatMenu(170)); got < 0.9*best {
		t.Errorf("takes %.0f where %.0f is possible, with %v", got, best, plan.Menu.Prices())
	}
	if want := revenue(plan.Menu) / meanPrice(plan.Menu); want < belief.Customers[0] || want > belief.Customers[1] || belief.Customers[1] > 2.5*belief.Customers[0] {
		t.Errorf("an interval of %.0f for %.0f customers", belief.Customers, want)
	}
}

func TestAnEarlyExperimentIsNamedAndItsCostIsBounded(t *testing.T) {
	t.Parallel()
	town, experiments := newTown(), 0
	town.elasticity = 1.2
	for range 4 {
		town.play()
		curious := town.planner()
		content := *curious
		content.curiosity = curiosity{}
		trial, best := curious.Plan(), content.within(town.Limits, town.Budget).Plan()
		if named := curious.Belief().Experiment != ""; named == slices.Equal(trial.Menu, best.Menu) {
			t.Errorf("turn %d: the experiment is %q, with %v for %v", town.Turn, curious.Belief().Experiment, trial.Menu.Prices(), best.Menu.Prices())
		} else if named {
			experiments++
		}
		if trial.Forecast.Profit() < 0.8*best.Forecast.Profit() {
			t.Errorf("turn %d: the trial should make %.0f, against %.0f without", town.Turn, trial.Forecast.Profit(), best.Forecast.Profit())
		}
	}
	if experiments == 0 {
		t.Error("nothing was tried")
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
		t.Errorf("expects %.0f customers, where only 120 look at our menu: %v", got, town.planner().Belief().Weights)
	}
}

func TestBaitIsKeptOnlyWhereItPays(t *testing.T) {
	t.Parallel()
	for pays, pull := range map[bool]func(int, game.Menu) float64{
		true: func(_ int, menu game.Menu) (appeal float64) {
			for _, item := range menu {
				appeal += math.Pow(float64(item.Price), -0.6)
			}
			return appeal
		},
		false: func(_ int, menu game.Menu) float64 { return float64(len(menu)) * math.Pow(meanPrice(menu), -0.6) },
	} {
		town := newTown()
		town.customers = 400
		town.restaurantFirst(pull)
		for range 8 {
			town.play()
		}

		if prices := town.planner().Plan().Menu.Prices(); slices.Min(prices) < 20 != pays {
			t.Errorf("bait pays: %v, and the prices are %v", pays, prices)
		}
	}
}

func TestItCopiesARivalWhoseSuccessNoModelExplains(t *testing.T) {
	t.Parallel()
	town := newTown()
	secret := town.flatMenu(330)[4:13]
	town.rivals = append(town.rivals, secret)
	town.restaurantFirst(func(_ int, menu game.Menu) float64 {
		return map[bool]float64{true: 20, false: 1}[slices.Equal(menu, secret)]
	})
	for !slices.Equal(town.planner().Menu(town.plenty()), secret) {
		if town.play(); town.Turn > 8 {
			t.Fatal("it never tried the rival's menu")
		}
	}

	if experiment := town.planner().Belief().Experiment; !strings.Contains(experiment, "rival") {
		t.Errorf("the experiment is %q", experiment)
	}
	town.Limits.MaxPrice = 200
	if prices := town.planner().Plan().Menu.Prices(); slices.Max(prices) > 200 {
		t.Errorf("copies the prices %v past a cap of 200", prices)
	}
}

func TestItKeepsItsMenuOnceNothingPromisesMore(t *testing.T) {
	t.Parallel()
	town := newTown()
	town.restaurantFirst(func(_ int, menu game.Menu) float64 { return float64(len(menu)) * math.Exp(-meanPrice(menu)/200) })
	var menus []string
	for turn := range 14 {
		menu := town.planner().Menu(town.plenty())
		if town.serve(menu); turn >= 8 {
			menus = append(menus, fmt.Sprint(slices.Sorted(slices.Values(menu.Prices()))))
		}
	}

	if kinds := slices.Compact(menus); len(kinds) > 2 {
		t.Errorf("played %d menus in six settled turns: %v", len(kinds), kinds)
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
	for _, bid := range town.planner().Plan().Bids {
		stock[bid.Ingredient] = bid.Quantity
	}

	if favourite, _ := town.Catalogue.Recipe("Dish 17"); stock.Portions(favourite.Ingredients) < 30 {
		t.Errorf("buys %d portions of the one dish that 30 customers order", stock.Portions(favourite.Ingredients))
	}
}
