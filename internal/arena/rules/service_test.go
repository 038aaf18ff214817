package rules_test

import (
	"slices"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// walkIn adds an order, always of the same customer, and returns their id.
func (tb *table) walkIn(dish string) int {
	tb.t.Helper()
	if err := tb.WalkIn(1, dish, "the usual "+dish); err != nil {
		tb.t.Fatalf("%v", err)
	}
	meals := tb.Meals(tb.Turn(), 1)
	return meals[len(meals)-1].CustomerID
}

func TestOnlyTheRightDishPaysAndAServeGoesToTheOldestMeal(t *testing.T) {
	t.Parallel()
	tb := newTable(t, "recorded", 1, 1)
	tb.open(1, 10)
	customer := tb.walkIn("Stew")
	tb.walkIn("Soup")
	tb.must(1, game.SetOpen{}, game.PrepareDish{Dish: "Soup"}, game.PrepareDish{Dish: "Soup"})
	serve := game.ServeDish{Dish: "Soup", CustomerID: customer}

	tb.wait(soup.CookingTime() - 1)
	tb.refused(1, serve, "Dish not found in kitchen or not ready")
	tb.wait(1)
	tb.refused(1, game.ServeDish{Dish: "Soup", CustomerID: customer + 1}, "Client is not waiting in your restaurant")
	tb.refused(1, game.ServeDish{Dish: "Soup", CustomerID: 9999}, "Invalid restaurant or client ID")
	tb.refused(1, serve, tb.Meals(1, 1)[0].Customer+" does not have ordered dish Soup. Earned 0")
	equal(t, "revenue once the stew's order got soup", tb.tally(1).Revenue, 0)
	tb.must(1, serve)

	got := tb.tally(1)
	equal(t, "revenue, served, wrong, unordered", [4]int{got.Revenue, got.Served, got.Wrong, got.Unordered}, [4]int{40, 1, 1, 1})
	equal(t, "the first meal's dish", tb.Meals(1, 1)[0].ServedDishID, 1)
	equal(t, "dishes left in the kitchen", len(tb.Kitchen(1)), 0)
}

func TestAHarmfulDishIsFinedAndPaysNothing(t *testing.T) {
	t.Parallel()
	tb := newTable(t, "rulebook", 1, 100)
	tb.open(1, 10)
	tb.must(1, game.PrepareDish{Dish: "Soup"})
	tb.wait(9 * time.Second)
	meals := tb.Meals(1, 1)
	victim := meals[slices.IndexFunc(meals, func(m game.Meal) bool {
		return m.Request != "Soup" && tb.world.Customers[m.CustomerID-1].Intolerance == "Salt"
	})]
	tb.must(1, game.ServeDish{Dish: "Soup", CustomerID: victim.CustomerID})
	got := tb.tally(1)
	equal(t, "harmful, revenue, fines", [3]int{got.Harmful, got.Revenue, got.Fines}, [3]int{1, 0, 200})
	equal(t, "reputation fell", got.Reputation <= 95, true)
}

func TestIgnoredCustomersLeaveAndStillCountAsCoverable(t *testing.T) {
	t.Parallel()
	tb := newTable(t, "recorded", 1, 200)
	tb.open(1, 12)
	stillWaiting := func() bool {
		return slices.ContainsFunc(tb.Meals(1, 1), func(m game.Meal) bool { return m.Status == game.MealWaiting })
	}
	tb.wait(89 * time.Second)
	equal(t, "reputation while they wait", tb.tally(1).Reputation, 100)
	equal(t, "anyone waiting after 89 s", stillWaiting(), true)
	tb.wait(10 * time.Second)
	equal(t, "anyone waiting after 99 s", stillWaiting(), false)
	got := tb.tally(1)
	equal(t, "coverable, with salt for 12", got.Coverable, 12)
	if lost := 100 - got.Reputation; lost < got.Orders/10 || lost > got.Orders*3/10 {
		t.Errorf("%d ignored orders cost %d of reputation, want about 2 for one in ten", got.Orders, lost)
	}
}

func TestTheWaiterServesWhatIsSafeAndCoveredAndThenCloses(t *testing.T) {
	t.Parallel()
	tb := newTable(t, "rulebook", 1, 200)
	tb.open(3, 100)
	tb.wait(time.Minute)
	got := tb.tally(3)
	equal(t, "served, coverable, cooked", [3]int{got.Served, got.Coverable, got.Cooked}, [3]int{100, 100, 100})
	equal(t, "wrong or harmful", got.Wrong+got.Harmful, 0)
	equal(t, "some orders were declined", got.Orders > got.Served, true)
	equal(t, "open", tb.seat(3).Open, false)
	equal(t, "orders and those turned away", got.Orders+got.TurnedAway, 200)
}

func TestNobodyComesToAClosedDoorOrAnEmptyMenu(t *testing.T) {
	t.Parallel()
	tb := newTable(t, "recorded", 1, 50)
	tb.until(game.Waiting)
	tb.must(1, game.SaveMenu{Items: menu})
	tb.must(2, game.SetOpen{Open: true})
	tb.until(game.Serving)
	tb.wait(time.Minute)
	equal(t, "orders", tb.tally(1).Orders+tb.tally(2).Orders, 0)
	equal(t, "a walk-in is refused", tb.WalkIn(1, "Soup", "soup") != nil, true)
}
