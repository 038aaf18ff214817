package server_test

import (
	"fmt"
	"net/http"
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

func (tb *table) done(turn int, phase game.Phase) int {
	return tb.send(http.MethodPost, fmt.Sprintf("/lockstep?turn_id=%d&phase=%s", turn, phase), "").status
}

// timeUntil is how long it takes for the phase to begin.
func (tb *table) timeUntil(phase game.Phase) time.Duration {
	start := time.Now()
	tb.until(phase)
	return time.Since(start)
}

func TestInLockstepAPhaseEndsWhenAllAreDoneOrAtItsLimit(t *testing.T) {
	config := small()
	config.Lockstep, config.Clients = &server.Lockstep{Limit: time.Hour}, []server.Client{{ID: 1, Key: "other"}}
	sit(t, config, func(tb *table) {
		other := func(phase game.Phase) {
			tb.send(http.MethodPost, "/lockstep?turn_id=1&phase="+string(phase), "", "x-api-key", "other")
		}
		equal(tb.t, "the offer", tb.get("/recipes").header.Get("X-Lockstep"), "/lockstep")
		tb.until(game.Speaking)
		equal(tb.t, "done", tb.done(1, game.Speaking), http.StatusOK)
		equal(tb.t, "who is busy", fmt.Sprint(tb.server.Overview().Busy), "[Restaurant 1]")
		equal(tb.t, "the wait for one who ignores the lockstep", tb.timeUntil(game.ClosedBid), time.Minute)

		other(game.ClosedBid)
		equal(tb.t, "done too late", tb.done(1, game.Speaking), http.StatusConflict)
		equal(tb.t, "done with no phase", tb.done(1, "lunch"), http.StatusBadRequest)
		time.Sleep(30 * time.Minute)
		tb.done(1, game.ClosedBid)
		equal(tb.t, "the wait once all are done", tb.timeUntil(game.Waiting), 0)

		other(game.Waiting)
		equal(tb.t, "the wait for one who has died", tb.timeUntil(game.Serving), time.Hour)
		other(game.Serving)
		equal(tb.t, "the next wait for them", tb.timeUntil(game.Stopped), 3*time.Minute)
	})
}

func TestWithoutLockstepThereIsNoTraceOfIt(t *testing.T) {
	sit(t, small(), func(tb *table) {
		equal(tb.t, "the offer", tb.get("/recipes").header.Get("X-Lockstep"), "")
		equal(tb.t, "done", tb.done(1, game.Speaking), http.StatusNotFound)
	})
}

func TestInLockstepASlowClientEarnsWhatThePerfectWaiterDoes(t *testing.T) {
	t.Parallel()
	// Customers leave after 20 s in this world, and the stock runs out.
	setup := arena.Setup{World: "rulebook", Seed: 3, Rivals: []string{"small", "trader"}, Customers: 400, Recipes: world.Recipes(3, 12)}
	inMemory, err := arena.NewMatch(setup, arena.Guest{ID: us, Player: players.Champion(99)})
	if err != nil {
		t.Fatal(err)
	}
	sit(t, server.Config{Setup: setup, NoRateLimit: true, Lockstep: &server.Lockstep{Limit: 24 * time.Hour}}, func(tb *table) {
		tb.get("/lockstep")
		tb.dawdle(players.Champion(99))
		// Reputation is capped at 100, so it depends on the order in which customers are served and leave.
		options := []cmp.Option{cmpopts.SortSlices(func(a, b rules.Tally) bool { return a.ID < b.ID }), cmpopts.IgnoreFields(rules.Tally{}, "Reputation")}
		if diff := cmp.Diff(inMemory.PlayTurn(), tb.server.Standings(), options...); diff != "" {
			tb.t.Errorf("(-in memory +in lockstep):\n%s", diff)
		}
		if own := tb.lastTally(); own.Served < 10 || own.Served == own.Orders {
			tb.t.Errorf("the turn shows too little: %+v", own)
		}
	})
}

// dawdle plays turn 1 in lockstep, and takes minutes over every step.
func (tb *table) dawdle(player players.Player) {
	catalogue, finish := tb.server.Catalogue(), func(phase, next game.Phase) {
		tb.done(1, phase)
		tb.until(next)
		time.Sleep(10 * time.Minute)
	}
	tb.until(game.Speaking)
	finish(game.Speaking, game.ClosedBid)
	tb.must(game.PlaceBids{Bids: player.Bids(strategy.Snapshot{Catalogue: catalogue, Balance: 2000})})
	finish(game.ClosedBid, game.Waiting)
	tb.must(game.SaveMenu{Items: player.Menu(read[struct{ Inventory game.Stock }](tb, "/restaurant/7").Inventory)})
	tb.must(game.SetOpen{Open: true})
	finish(game.Waiting, game.Serving)
	for _, meal := range tb.meals(1) {
		order := catalogue.ReadOrder(meal.Request)
		dish, _ := catalogue.Recipe(order.Dish)
		unsafe := slices.ContainsFunc(order.Intolerances, func(name string) bool { return dish.Ingredients[name] > 0 })
		if unsafe || !read[struct{ Inventory game.Stock }](tb, "/restaurant/7").Inventory.Covers(dish.Ingredients) {
			continue
		}
		tb.must(game.PrepareDish{Dish: dish.Name})
		time.Sleep(time.Minute)
		tb.must(game.ServeDish{Dish: dish.Name, CustomerID: meal.CustomerID})
	}
	finish(game.Serving, game.Stopped)
}
