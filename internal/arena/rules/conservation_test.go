package rules_test

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/testkit/property"
)

// TestMoneyAndStockAreConserved has three seats make calls at random, valid or
// not. After each step, all that they hold must be explained by what the public
// routes show: stipends, auction rows, entries, meals and kitchens.
func TestMoneyAndStockAreConserved(t *testing.T) {
	t.Parallel()
	property.Check(t, func(t *rapid.T) {
		tb := newTable(t, rapid.SampledFrom(world.Names).Draw(t, "world"), rapid.Uint64().Draw(t, "seed"), 12)
		for range 2 {
			money, firstEntry := game.Stipend*3, len(tb.Market())
			for _, r := range tb.Restaurants() {
				money += r.Balance
			}
			for range game.Phases {
				tb.step()
				for id := 1; id <= 3 && tb.Phase() == game.ClosedBid; id++ {
					tb.must(id, drawBids(t), game.SaveMenu{Items: menu}, game.SetOpen{Open: true})
				}
				for range rapid.IntRange(2, 25).Draw(t, "calls") {
					tb.callAtRandom(t)
					tb.checkMoney(money, firstEntry)
					tb.checkStock(firstEntry)
				}
			}
			for _, y := range tb.Tallies() {
				if y.Balance != y.Opening+y.Revenue+y.Traded-y.Spend-y.Fees-y.Fines {
					t.Fatalf("the tally does not add up: %+v", y)
				}
			}
		}
	})
}

func drawBids(t *rapid.T) game.Call {
	return bids(rapid.IntRange(1, 60).Draw(t, "bid"), rapid.IntRange(1, 30).Draw(t, "units"), items...)
}

func (tb *table) callAtRandom(t *rapid.T) {
	if tb.Phase() == game.Serving {
		tb.wait(time.Duration(rapid.IntRange(0, 5).Draw(t, "seconds")) * time.Second)
	}
	id, dish := rapid.IntRange(1, 2).Draw(t, "seat"), rapid.SampledFrom(menu).Draw(t, "dish").Name
	entry := len(tb.Market()) - rapid.IntRange(0, 2).Draw(t, "entry")
	calls := []game.Call{
		game.PrepareDish{Dish: dish}, game.TakeEntry{EntryID: entry}, game.DeleteEntry{EntryID: entry}, drawBids(t),
		game.CreateEntry{
			Side: rapid.SampledFrom([]game.Side{game.Buy, game.Sell}).Draw(t, "side"), Ingredient: rapid.SampledFrom(items).Draw(t, "item"),
			Quantity: rapid.IntRange(0, 12).Draw(t, "quantity"), Price: rapid.IntRange(-1, 2500).Draw(t, "price"),
		},
	}
	for _, meal := range tb.Meals(tb.Turn(), id) {
		calls = append(calls, game.ServeDish{Dish: dish, CustomerID: meal.CustomerID})
	}
	before := tb.Restaurants()
	_, err := tb.Do(id, rapid.SampledFrom(calls).Draw(t, "call"), tb.now)
	if err != nil && !strings.HasSuffix(err.Error(), "Earned 0") && !reflect.DeepEqual(before, tb.Restaurants()) {
		t.Fatalf("a refused call (%v) changed the game", err)
	}
}

func (tb *table) checkMoney(want, firstEntry int) {
	got := 0
	for _, bid := range tb.BidHistory(tb.Turn()) {
		if bid.Status == game.BidBought {
			want -= bid.Price * bid.Quantity
		}
	}
	for _, entry := range tb.Market()[firstEntry:] {
		want -= game.MarketFee
		if entry.Status == game.EntryOpen && entry.Side == game.Buy {
			got += entry.Price
		}
	}
	for _, r := range tb.Restaurants() {
		if r.Balance < 0 {
			tb.t.Fatalf("restaurant %d is in debt", r.ID)
		}
		got += r.Balance
		want -= tb.tally(r.ID).Fines
		for _, meal := range tb.Meals(tb.Turn(), r.ID) {
			want += tb.paidFor(meal)
		}
	}
	if got != want {
		tb.t.Fatalf("%d credits in %s, want %d", got, tb.Phase(), want)
	}
}

func (tb *table) paidFor(meal game.Meal) int {
	ordered, _ := tb.world.Catalogue.Recipe(tb.world.Catalogue.ReadOrder(meal.Request).Dish)
	if meal.ServedDishID != tb.world.Catalogue.DishID(ordered.Name) || !tb.world.Customers[meal.CustomerID-1].Tolerates(ordered) {
		return 0
	}
	return menu.Price(ordered.Name)
}

func (tb *table) checkStock(firstEntry int) {
	bought, found, wasted := game.Stock{}, game.Stock{}, 0
	for _, bid := range tb.BidHistory(tb.Turn()) {
		if bid.Status == game.BidBought {
			bought[bid.Ingredient] += bid.Quantity
		}
	}
	for _, entry := range tb.Market()[firstEntry:] {
		if entry.Status == game.EntryOpen && entry.Side == game.Sell {
			found[entry.Ingredient] += entry.Quantity
		}
	}
	for _, r := range tb.Restaurants() {
		found.Add(r.Inventory, 1)
		wasted += tb.tally(r.ID).Waste
		for _, p := range tb.Kitchen(r.ID) {
			dish, _ := tb.world.Catalogue.Recipe(p.Dish)
			found.Add(dish.Ingredients, 1)
		}
		for _, meal := range tb.Meals(tb.Turn(), r.ID) {
			if meal.ServedDishID > 0 {
				found.Add(tb.world.Catalogue.Recipes()[meal.ServedDishID-1].Ingredients, 1)
			}
		}
	}
	if !bought.Covers(found) || bought.Units() != found.Units()+wasted {
		tb.t.Fatalf("in %s, %v was bought, but there is %v and %d wasted", tb.Phase(), bought, found, wasted)
	}
}
