package server_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

func TestAPauseHoldsThePhaseTheCustomersAndTheCooking(t *testing.T) {
	sit(t, small(), func(tb *table) {
		ear := tb.listen()
		dish := tb.openShop()
		time.Sleep(40 * time.Second)
		tb.must(game.PrepareDish{Dish: dish.Name})
		equal(tb.t, "pausing", tb.server.Pause(), nil)
		before := fmt.Sprint(tb.meals(1))
		ear.take("")

		time.Sleep(time.Hour)
		equal(tb.t, "meals", fmt.Sprint(tb.meals(1)), before)
		equal(tb.t, "announcing", tb.server.Announce("Pizza!"), nil)
		lines := ear.take("")
		equal(tb.t, "events but for heartbeats", len(lines)-strings.Count(strings.Join(lines, ""), "heartbeat"), 1)
		equal(tb.t, "the announcement", strings.Contains(strings.Join(lines, ""), `{"type":"message","data":{"sender":"server","payload":"Pizza!"}}`), true)

		equal(tb.t, "resuming", tb.server.Resume(), nil)
		time.Sleep(dish.CookingTime() - time.Millisecond)
		equal(tb.t, "dishes ready early", len(ear.take("preparation_complete")), 0)
		time.Sleep(time.Millisecond)
		equal(tb.t, "dishes ready", len(ear.take("preparation_complete")), 1)
		equal(tb.t, "the rest of serving", tb.timeUntil(game.Stopped), 140*time.Second-dish.CookingTime())
	})
}

func TestTheMatchSaysWhoIsMissingAndStartsWithoutThemWhenTold(t *testing.T) {
	said := make(chan string, 10)
	config := small()
	config.WaitForClients, config.Clients = true, []server.Client{{ID: 1, Key: "other", Name: "Osteria"}}
	config.OnWaiting = func(missing []string) { said <- strings.Join(missing, ", ") }
	sit(t, config, func(tb *table) {
		time.Sleep(time.Hour)
		equal(tb.t, "missing at first", <-said, "Osteria, Restaurant 7")
		tb.listen()
		time.Sleep(time.Hour)
		equal(tb.t, "missing later", <-said, "Osteria")
		equal(tb.t, "the turn", tb.server.Overview().Turn, 0)
		equal(tb.t, "starting", tb.server.Start(), nil)
		equal(tb.t, "the wait for turn 1", tb.timeUntil(game.Speaking), 0)
		equal(tb.t, "starting again", fmt.Sprint(tb.server.Start()), "the match has already started")
	})
}

func TestASavedMatchGoesOnWithItsHistoryAndSkipsTheTurnThatWasCutShort(t *testing.T) {
	routes := []string{"/restaurants", "/meals?turn_id=2&restaurant_id=7", "/bid_history?turn_id=2", "/market/entries"}
	config, shown := small(), map[string]string{}
	config.Seats, config.Turns = 3, 3
	var last atomic.Pointer[[]byte]
	var afterTurn, inMidTurn []byte
	sit(t, config, func(tb *table) {
		tb.server.OnSave(func(saved server.Saved) {
			file, _ := json.Marshal(saved)
			last.Store(&file)
		})
		tb.openShop()
		tb.openShop()
		tb.until(game.Stopped)
		for _, route := range routes {
			shown[route] = strings.ReplaceAll(tb.get(route).body, `"isOpen":true`, `"isOpen":false`)
		}
		afterTurn = *last.Load()
		tb.openShop()
		inMidTurn = *last.Load()
	})
	for turn, file := range map[int][]byte{3: afterTurn, 4: inMidTurn} {
		config.Resume, config.WaitForClients = new(server.Saved), true
		if err := json.Unmarshal(file, config.Resume); err != nil {
			t.Fatal(err)
		}
		sit(t, config, func(tb *table) {
			time.Sleep(time.Hour) // the virtual clock has started again, from before the meals
			for _, route := range routes {
				equal(tb.t, route, tb.get(route).body, shown[route])
			}
			ear := tb.listen()
			tb.until(game.Stopped)
			equal(tb.t, "the start", strings.Join(ear.take("game_started"), ""), fmt.Sprintf(`{"type":"game_started","data":{"turn_id":%d}}`, turn))
			time.Sleep(time.Hour)
			equal(tb.t, "over after three finished turns", ear.over() && len(tb.server.Overview().Turns) == 3, true)
		})
	}
}

func TestAMatchThatIsCutShortInItsFirstTurnStartsAfresh(t *testing.T) {
	config := small()
	sit(t, config, func(tb *table) {
		tb.server.OnSave(func(saved server.Saved) { config.Resume = &saved })
		tb.openShop()
	})
	sit(t, config, func(tb *table) {
		tb.until(game.Speaking)
		equal(tb.t, "the turn", tb.server.Overview().Turn, 1)
	})
}
