package strategy_test

import (
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/testkit/property"
	"github.com/brigata-di-cucina/cucina/strategy"
)

func TestFitNamesWhatIsWrong(t *testing.T) {
	if _, err := strategy.Fit("bold", firstTurn(catalogue(5, 20))); err == nil || !strings.Contains(err.Error(), "classic") {
		t.Errorf("unknown policy: %v", err)
	}
	if _, err := strategy.Fit("classic", strategy.Snapshot{}); err == nil || !strings.Contains(err.Error(), "recipes") {
		t.Errorf("no catalogue: %v", err)
	}
}

func TestAnyIntelGivesASanePlanWithinTheBudget(t *testing.T) {
	t.Parallel()
	c := catalogue(12, 14)
	property.Check(t, func(rt *rapid.T) {
		s := anySnapshot(rt, c)
		for _, name := range strategy.Names() {
			checkSane(rt, s, fit(t, name, s))
		}
	})
}

func TestDegenerateIntelStillGivesAPlanWorthPlaying(t *testing.T) {
	t.Parallel()
	c := catalogue(40, 20)
	dish := c.Recipes()[0]
	for title, turn := range map[string]strategy.TurnRecord{
		"every route failed": {},
		"every rival idle": {
			Restaurants: []game.Restaurant{{ID: self}, {ID: 2}, {ID: 3}},
			Meals:       map[int][]game.Meal{self: {}, 2: {}, 3: {}},
		},
		"one absurd bid": {Bids: []game.BidRecord{
			{RestaurantID: 2, Ingredient: c.Ingredients()[0], Price: 1_000_000_000, Quantity: 1, Status: game.BidBought},
		}},
		"one absurd price": {
			Restaurants: []game.Restaurant{{ID: 2, Open: true, Menu: game.Menu{{Name: dish.Name, Price: 1_000_000_000}}}},
			Meals:       map[int][]game.Meal{2: served(c, 0, 1)},
		},
	} {
		for _, name := range strategy.Names() {
			t.Run(name+"/"+title, func(t *testing.T) {
				s := firstTurn(c)
				turn.Turn, s.Turn = 1, 2
				s.History = []strategy.TurnRecord{turn}
				policy := fit(t, name, s)
				checkSane(t, s, policy)
				if plan := policy.Plan(); plan.Forecast.Served < 5 || plan.Forecast.Profit() <= 0 {
					t.Errorf("%d recipes, forecast %+v", plan.NRecipes, plan.Forecast)
				}
			})
		}
	}
}

func TestNothingIsBidWithoutMoneyOrRecipes(t *testing.T) {
	broke := firstTurn(catalogue(40, 20))
	broke.Balance = 0
	for _, s := range []strategy.Snapshot{broke, firstTurn(game.NewCatalogue(nil))} {
		for _, name := range strategy.Names() {
			policy := fit(t, name, s)
			checkSane(t, s, policy)
			if bids, menu := policy.Plan().Bids(), policy.Menu(nil); len(bids)+len(menu) > 0 {
				t.Errorf("%s: bids %v, menu %v", name, bids, menu)
			}
		}
	}
}

func TestTheSameSnapshotGivesTheSamePlan(t *testing.T) {
	t.Parallel()
	c := catalogue(12, 14)
	for seed := range 10 {
		s := rapid.Custom(func(rt *rapid.T) strategy.Snapshot { return anySnapshot(rt, c) }).Example(seed)
		for _, name := range strategy.Names() {
			if diff := cmp.Diff(fit(t, name, s).Plan(), fit(t, name, s).Plan()); diff != "" {
				t.Errorf("%s: %s", name, diff)
			}
		}
	}
}

func checkSane(t interface{ Errorf(string, ...any) }, s strategy.Snapshot, policy strategy.Policy) {
	plan := policy.Plan()
	limit := max(0, int(float64(s.Balance)*s.MaxAuctionShare))
	if cost := game.BidCost(plan.Bids()); cost > plan.MaxAuctionBudget || plan.MaxAuctionBudget > limit {
		t.Errorf("%s: bids cost %d, budget %d, limit %d", plan.Policy, cost, plan.MaxAuctionBudget, limit)
	}
	for _, bid := range plan.Bids() {
		if bid.Price < 1 || bid.Quantity < 1 || !s.Catalogue.HasIngredient(bid.Ingredient) {
			t.Errorf("%s: bid %+v", plan.Policy, bid)
		}
	}
	menu := policy.Menu(plan.IngredientNeeds)
	seen := map[string]bool{}
	for _, item := range menu {
		recipe, known := s.Catalogue.Recipe(item.Name)
		if !known || seen[item.Name] || !plan.IngredientNeeds.Covers(recipe.Ingredients) || item.Price < 1 || item.Price > game.MaxPrice {
			t.Errorf("%s: menu item %+v", plan.Policy, item)
		}
		seen[item.Name] = true
	}
	for _, f := range []game.Forecast{plan.Forecast, policy.Forecast(menu, plan.IngredientNeeds)} {
		for _, figure := range []float64{f.Customers, f.Served, f.Revenue, f.Spend, f.Waste} {
			if !(figure >= 0) || math.IsInf(figure, 0) {
				t.Errorf("%s: forecast %+v", plan.Policy, f)
			}
		}
	}
}

// anySnapshot has gaps, unknown names, and figures from negative to absurd.
func anySnapshot(t *rapid.T, c *game.Catalogue) strategy.Snapshot {
	amount := rapid.OneOf(rapid.IntRange(-1, 20), rapid.IntRange(0, 1000), rapid.IntRange(0, 1<<30))
	ingredient := rapid.SampledFrom(append([]string{"Unknown"}, c.Ingredients()...))
	dish := rapid.Map(rapid.SampledFrom(append([]game.Recipe{{Name: "Unknown"}}, c.Recipes()...)), func(r game.Recipe) string { return r.Name })
	s := firstTurn(c)
	s.Balance, s.MaxAuctionShare = amount.Draw(t, "balance"), rapid.Float64Range(0, 1).Draw(t, "share")
	count := func(most int) int { return rapid.IntRange(0, most).Draw(t, "count") }
	for range count(3) {
		turn := strategy.TurnRecord{Turn: s.Turn, Earlier: count(4) == 4, Meals: map[int][]game.Meal{}}
		for id := range count(3) {
			r := game.Restaurant{ID: id + 1, Balance: amount.Draw(t, "balance"), Reputation: count(100), Open: count(3) < 3}
			for range count(4) {
				r.Menu = append(r.Menu, game.MenuItem{Name: dish.Draw(t, "dish"), Price: amount.Draw(t, "price")})
			}
			for range count(4) {
				turn.Meals[r.ID] = append(turn.Meals[r.ID], game.Meal{Request: dish.Draw(t, "request"), ServedDishID: count(14)})
			}
			turn.Restaurants = append(turn.Restaurants, r)
		}
		for range count(4) {
			bid := game.Bid{Ingredient: ingredient.Draw(t, "ingredient"), Price: amount.Draw(t, "bid"), Quantity: amount.Draw(t, "wanted")}
			turn.Offered = append(turn.Offered, bid)
			turn.Bids = append(turn.Bids, game.BidRecord{
				RestaurantID: count(3), Ingredient: bid.Ingredient, Price: bid.Price, Quantity: amount.Draw(t, "won"), Status: game.BidBought,
			})
		}
		s.History, s.Turn = append(s.History, turn), s.Turn+1+count(2)
	}
	subjects := []game.Subject{game.AboutNothing, game.AboutCustomers, game.AboutBudgets, game.AboutPrestige, game.AboutSupply, game.AboutBids}
	for range count(3) {
		s.Facts = append(s.Facts, game.Fact{
			Turn: count(s.Turn), Subject: rapid.SampledFrom(subjects).Draw(t, "subject"),
			Factor: rapid.Float64Range(0, 10).Draw(t, "factor"), Confidence: rapid.Float64Range(0, 1).Draw(t, "confidence"),
		})
	}
	return s
}
