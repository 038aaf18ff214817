package strategy_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy"
)

var builtIn = []string{"adaptive", "classic"}

func TestPoliciesPlanInsideEachLimitAndSaySo(t *testing.T) {
	t.Parallel()
	c := catalogue(40, 20)
	var dishes []string
	for _, recipe := range c.Recipes()[:30] {
		dishes = append(dishes, strings.ToUpper(recipe.Name))
	}
	plenty := game.Stock{}
	for _, name := range c.Ingredients() {
		plenty[name] = 50
	}
	for said, limits := range map[string]game.Limits{
		"at most 150":            {MaxPrice: 150, MaxMenuSize: 10, MinBid: 5},
		"at most 20":             {MaxPrice: 20},
		"at least 990":           {MinPrice: 990},
		"at most 1 dishes":       {MaxMenuSize: 1},
		"at least 7 a unit":      {MinBid: 7, MaxBid: 7},
		"at most 2 units":        {MaxQuantity: 2, MaxBid: 1},
		"at most 11 ingredients": {MaxBidRows: 11},
		"at most 90 in all":      {MaxSpend: 90},
		"is banned":              {BannedDishes: dishes, BannedIngredients: []string{" spice 3 "}},
	} {
		for _, name := range builtIn {
			t.Run(name+"/"+said, func(t *testing.T) {
				s := firstTurn(c)
				s.Limits = limits
				policy := fit(t, name, s)
				checkSane(t, s, policy)

				plan := policy.Plan()
				if bids := plan.Bids(); len(bids) == 0 || !slices.Equal(bids, limits.FitBids(bids, plan.MaxAuctionBudget)) {
					t.Errorf("bids %v", bids)
				}
				for _, menu := range []game.Menu{plan.RecipePool, policy.Menu(plan.IngredientNeeds), policy.Menu(plenty)} {
					if len(menu) == 0 || !slices.Equal(menu, limits.FitMenu(menu, c)) {
						t.Errorf("menu %v", menu)
					}
				}
				reasons := strings.Join(plan.Reasons, " ")
				if !strings.Contains(reasons, said) || plan.Unlimited == nil || len(plan.LimitCosts) == 0 || len(plan.Limits.Describe()) == 0 {
					t.Errorf("limits %+v, reasons: %s", plan.Limits, reasons)
				}
			})
		}
	}
}

func TestAShortMenuIsStockedForAllOfItsCustomers(t *testing.T) {
	t.Parallel()
	c := catalogue(100, 40)
	s, turn := firstTurn(c), strategy.TurnRecord{Turn: 1, Meals: map[int][]game.Meal{}}
	for id := self; id < self+3; id++ {
		r := game.Restaurant{ID: id, Open: true, Reputation: 100}
		for dish, recipe := range c.Recipes()[:10] {
			r.Menu, turn.Meals[id] = append(r.Menu, game.MenuItem{Name: recipe.Name, Price: 150}), append(turn.Meals[id], served(c, dish, 5)...)
		}
		turn.Restaurants = append(turn.Restaurants, r)
	}
	s.Turn, s.History = 2, []strategy.TurnRecord{turn}
	s.Balance, s.Limits = 50_000, game.Limits{MaxPrice: 150, MaxMenuSize: 10, MinBid: 5}

	plan := fit(t, "adaptive", s).Plan()

	if f := plan.Forecast; plan.NRecipes < 8 || f.Customers < 40 || f.Served < 0.9*f.Customers || f.Profit() <= 0 {
		t.Errorf("%d dishes, forecast %+v", plan.NRecipes, f)
	}
}

func TestEveryPlanGivesItsReasons(t *testing.T) {
	t.Parallel()
	for _, name := range builtIn {
		for _, balance := range []int{0, 2000} {
			s := firstTurn(catalogue(40, 20))
			s.Balance = balance
			if reasons := fit(t, name, s).Plan().Reasons; len(reasons) < 3 || strings.Contains(strings.Join(reasons, " "), "limit") {
				t.Errorf("%s with %d: %q", name, balance, reasons)
			}
		}
	}
}
