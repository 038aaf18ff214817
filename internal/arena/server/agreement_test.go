package server_test

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/players"
	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy"
)

func TestAMatchOverHTTPAndOneInMemoryAgree(t *testing.T) {
	t.Parallel()
	for _, name := range world.Names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			setup := arena.Setup{World: name, Seed: 3, Seats: 7, Customers: 80, Recipes: world.Recipes(3, 30)}
			inMemory, err := arena.NewMatch(setup, arena.Guest{ID: us, Player: players.Champion(99)})
			if err != nil {
				t.Fatal(err)
			}
			sit(t, server.Config{Setup: setup, NoRateLimit: true}, func(tb *table) {
				player, served := players.Champion(99), 0
				for turn := 1; turn <= 3; turn++ {
					tb.playTurn(turn, player)
					byID := cmpopts.SortSlices(func(a, b rules.Tally) bool { return a.ID < b.ID })
					if diff := cmp.Diff(inMemory.PlayTurn(), tb.server.Standings(), byID); diff != "" {
						tb.t.Fatalf("turn %d (-in memory +over HTTP):\n%s", turn, diff)
					}
					served += tb.lastTally().Served
				}
				equal(tb.t, "we served customers", served > 10, true)
			})
		})
	}
}

// playTurn takes a player's decisions to the server, and does the service by
// polling, a second or so behind the rules' own waiter.
func (tb *table) playTurn(turn int, player players.Player) {
	type own struct {
		Balance   int
		Inventory game.Stock
	}
	catalogue := tb.server.Catalogue()
	tb.until(game.ClosedBid)
	tb.must(game.PlaceBids{Bids: player.Bids(strategy.Snapshot{Catalogue: catalogue, Balance: read[own](tb, "/restaurant/7").Balance})})
	tb.until(game.Waiting)
	tb.must(game.SaveMenu{Items: player.Menu(read[own](tb, "/restaurant/7").Inventory)})
	tb.must(game.SetOpen{Open: true})
	tb.until(game.Serving)

	for seen, end := 0, time.Now().Add(120*time.Second); time.Now().Before(end); time.Sleep(time.Second) {
		meals := tb.meals(turn)
		for _, meal := range meals[seen:] {
			order := catalogue.ReadOrder(meal.Request)
			dish, _ := catalogue.Recipe(order.Dish)
			if !slices.ContainsFunc(order.Intolerances, func(name string) bool { return dish.Ingredients[name] > 0 }) {
				tb.must(game.PrepareDish{Dish: dish.Name})
				time.AfterFunc(dish.CookingTime(), func() { tb.call(game.ServeDish{Dish: dish.Name, CustomerID: meal.CustomerID}) })
			}
		}
		seen = len(meals)
	}
	tb.until(game.Stopped)
}
