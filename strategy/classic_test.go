package strategy_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy"
)

func classicAfter(t *testing.T, c *game.Catalogue, turn strategy.TurnRecord) strategy.Plan {
	t.Helper()
	s := firstTurn(c)
	s.Turn, s.Balance, s.History = 2, 50_000, []strategy.TurnRecord{turn}
	return fit(t, "classic", s).Plan()
}

func TestClassicOpensWithOneServingOfFourteenRecipes(t *testing.T) {
	c := catalogue(100, 40)
	plan := fit(t, "classic", firstTurn(c)).Plan()

	if plan.NRecipes != 14 || len(plan.RecipePool) != 14 || plan.ServingsPerRecipe != 1 || plan.MaxAuctionBudget != 400 {
		t.Errorf("plan = %+v", plan)
	}
	want := game.Stock{}
	for _, item := range plan.RecipePool {
		recipe, _ := c.Recipe(item.Name)
		want.Add(recipe.Ingredients, 1)
	}
	if diff := cmp.Diff(want, plan.IngredientNeeds); diff != "" {
		t.Error(diff)
	}
	if f := plan.Forecast; f.Served != 14 || f.Waste != 0 || f.Spend != float64(3*want.Units()) {
		t.Errorf("forecast = %+v", f)
	}
}

func TestClassicServingsFollowDemandUpToThree(t *testing.T) {
	c := catalogue(100, 40)
	for customers, want := range map[int]int{0: 1, 14: 1, 15: 2, 29: 3, 500: 3} {
		plan := classicAfter(t, c, strategy.TurnRecord{Meals: map[int][]game.Meal{self: served(c, 0, customers)}})
		if plan.ServingsPerRecipe != want {
			t.Errorf("after %d customers: %d servings, want %d", customers, plan.ServingsPerRecipe, want)
		}
	}
}

func TestClassicUndercutsRivalsAndOutbidsThem(t *testing.T) {
	c := catalogue(14, 20)
	dish := c.Recipes()[0]
	spice := dish.Ingredients.Names()[0]
	plan := classicAfter(t, c, strategy.TurnRecord{
		Restaurants: []game.Restaurant{
			{ID: self, Balance: 5, Menu: game.Menu{{Name: dish.Name, Price: 999}}},
			{ID: 2, Balance: 9, Menu: game.Menu{{Name: dish.Name, Price: 200}}},
		},
		Bids: []game.BidRecord{
			{RestaurantID: 2, Ingredient: spice, Price: 8, Quantity: 3, Status: game.BidBought},
			{RestaurantID: 3, Ingredient: spice, Price: 4, Quantity: 1, Status: game.BidBought},
			{RestaurantID: 3, Ingredient: spice, Price: 90, Quantity: 9, Status: game.BidSuperseded},
			{RestaurantID: self, Ingredient: spice, Price: 50, Quantity: 9, Status: game.BidBought},
		},
	})

	if price := plan.RecipePool.Price(dish.Name); price != 180 {
		t.Errorf("price = %d, want 10%% under 200", price)
	}
	if bid := plan.BidPrices[spice]; bid != 8 {
		t.Errorf("bid = %d, want 10%% over the mean of 7, rounded up", bid)
	}
	want := strategy.Intel{Rank: 2, Restaurants: 2, LeaderBalance: 9, MedianMenuSize: 1, MedianDishPrice: 200, MeanWinningBid: 7}
	if diff := cmp.Diff(want, plan.CompetitiveIntel); diff != "" {
		t.Error(diff)
	}
}

func TestClassicTakesUpAPopularDish(t *testing.T) {
	c := catalogue(100, 40)
	pool := classicAfter(t, c, strategy.TurnRecord{}).RecipePool
	dish := slices.IndexFunc(c.Recipes(), func(r game.Recipe) bool { return r.Prestige > 60 && pool.Price(r.Name) == 0 })

	plan := classicAfter(t, c, strategy.TurnRecord{Meals: map[int][]game.Meal{2: served(c, dish, 20)}})

	if name := c.Recipes()[dish].Name; plan.RecipePool.Price(name) == 0 || plan.CompetitiveIntel.PopularDishes[0] != name {
		t.Errorf("%s sold best, but the pool is %v", name, plan.RecipePool)
	}
}

func TestClassicCutsWholePortionsToFitTheBudget(t *testing.T) {
	s := firstTurn(catalogue(100, 40))
	s.Balance = 500
	plan := fit(t, "classic", s).Plan()

	if plan.NRecipes == 0 || plan.NRecipes >= 14 || plan.Forecast.Waste != 0 || plan.Forecast.Spend > 100 {
		t.Errorf("%d recipes, forecast %+v", plan.NRecipes, plan.Forecast)
	}
}

func TestClassicFallsBackOnShortRecipesOutsideItsPool(t *testing.T) {
	c := catalogue(100, 40)
	policy := fit(t, "classic", firstTurn(c))
	pool := policy.Plan().RecipePool
	for _, recipe := range c.Recipes() {
		if pool.Price(recipe.Name) > 0 {
			continue
		}
		listed := policy.Menu(recipe.Ingredients).Price(recipe.Name) > 0
		if want := len(recipe.Ingredients) <= 6; listed != want {
			t.Errorf("%s has %d ingredients; listed = %v", recipe.Name, len(recipe.Ingredients), listed)
		}
	}
}
