package intel_test

import (
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

func TestTheTablesAgreeWithTheArenaAfterAFastMatch(t *testing.T) {
	t.Parallel()
	truth := map[int][]rules.Tally{}
	match := rig.Config{Database: true, Settings: func(s *config.Settings) { s.Strategy = "classic" }, Arena: server.Config{
		Setup: arena.Setup{Seed: 1, Seats: 4, Customers: 20, Recipes: world.Recipes(1, 12)},
		Turns: 2, Speed: 60, Phases: arena.Lengths{game.Stopped: time.Second},
		OnTurn: func(standings []rules.Tally) { truth[standings[0].Turn] = standings },
	}}
	rig.Simulate(t, match, func(t *testing.T, r *rig.Rig) {
		r.Play()

		opts := store.Options{Dir: r.Settings.DataDir}
		history, err := storetest.Open(t, opts).History(t.Context(), r.Board.Moment().Match, 9)
		require(t, err)
		same(t, len(truth), len(history))
		for _, turn := range history {
			balances, spent := map[int]int{}, map[int]int{}
			for _, restaurant := range turn.Restaurants {
				balances[restaurant.ID] = restaurant.Balance
			}
			for _, bid := range turn.Bids {
				if bid.Status == game.BidBought {
					spent[bid.RestaurantID] += bid.Price * bid.Quantity
				}
			}
			for _, seat := range truth[turn.Turn] {
				same(t, []int{seat.Balance, seat.Spend, seat.Orders}, []int{balances[seat.ID], spent[seat.ID], len(turn.Meals[seat.ID])})
			}
		}
		for _, table := range []string{"intel_rankings", "intel_price_benchmarks", "intel_own_bids", "intel_market_entries", "market_history"} {
			if storetest.Count(t, storetest.SQL(t, opts), table) == 0 {
				t.Errorf("%s is empty", table)
			}
		}
	})
}
