package server_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

func TestStreamIsBareJSONAndNeverAnnouncesSpeaking(t *testing.T) {
	t.Parallel()
	config := small()
	config.FirstTurn = 41
	sit(t, config, func(tb *table) {
		handshake := tb.listen()
		equal(tb.t, "the first line", handshake.take("")[0], "data: connected")
		tb.until(game.Stopped)
		want := []string{
			`{"type":"game_started","data":{"turn_id":41}}`,
			`{"type":"game_phase_changed","data":{"phase":"closed_bid"}}`,
			`{"type":"game_phase_changed","data":{"phase":"waiting"}}`,
			`{"type":"game_phase_changed","data":{"phase":"serving"}}`,
			`{"type":"game_phase_changed","data":{"phase":"stopped"}}`,
		}
		if diff := cmp.Diff(want, handshake.take(`"game_`)); diff != "" {
			tb.t.Error(diff)
		}
		time.Sleep(time.Minute)
		equal(tb.t, "heartbeats in a minute", len(handshake.take("heartbeat")), 4)
	})
}

func TestOneStreamAtATimeAndNothingReplayed(t *testing.T) {
	t.Parallel()
	sit(t, small(), func(tb *table) {
		first := tb.listen()
		equal(tb.t, "a second stream", tb.get("/events/7").status, http.StatusConflict)
		first.hangUp()
		tb.until(game.ClosedBid)
		equal(tb.t, "events after reconnecting", len(tb.listen().take("type")), 0)
	})
}

func TestRoutesRefuseAsTheRealOnesDid(t *testing.T) {
	t.Parallel()
	config := small()
	config.FirstTurn = 10
	sit(t, config, func(tb *table) {
		tb.until(game.Speaking)
		for path, want := range map[string]int{
			"/events/1": 403, "/events/99": 404, "/events/x": 400,
			"/restaurant/1": 403, "/restaurant/99": 404, "/restaurant/7": 200, "/restaurant/1/menu": 200,
			"/meals?turn_id=8&restaurant_id=1": 200, "/meals?turn_id=7&restaurant_id=1": 400, "/meals?turn_id=10": 400,
			"/bid_history?turn_id=8": 200, "/bid_history?turn_id=11": 200, "/bid_history": 400, "/mcp": 405,
		} {
			equal(tb.t, path, tb.get(path).status, want)
		}
		if got := tb.get("/bid_history?turn_id=7"); !strings.Contains(got.body, "turn_id too old; only current and previous 2 turns are accessible") {
			tb.t.Errorf("an old turn: %+v", got)
		}
		for _, path := range []string{"/recipes", "/events/7"} {
			equal(tb.t, "a bad key on "+path, tb.get(path, "x-api-key", "wrong").status, 401)
		}
		body := callBody(game.ToolSetOpen, `{"is_open":true}`)
		equal(tb.t, "a call with no key", tb.send("POST", "/mcp", body, "x-api-key", "").status, 401)
		equal(tb.t, "a call that accepts only JSON", tb.send("POST", "/mcp", body, "Accept", "application/json").status, 406)
		equal(tb.t, "a huge call", tb.send("POST", "/mcp", strings.Repeat(" ", 4<<20+1)).status, 413)
		time.Sleep(time.Second) // net/http lingers before it closes on an unread body
	})
}

func TestRivalsMealsAreForbiddenInWorldsThatHideThem(t *testing.T) {
	t.Parallel()
	config := small()
	config.World = "random"
	for ; ; config.Seed++ {
		if w, _ := world.New("random", config.Seed, game.NewCatalogue(config.Recipes)); w.MealsHidden {
			break
		}
	}
	sit(t, config, func(tb *table) {
		equal(tb.t, "a rival's", tb.get("/meals?turn_id=1&restaurant_id=1").status, 403)
		equal(tb.t, "ours", tb.get("/meals?turn_id=1&restaurant_id=7").status, 200)
	})
}

func TestSpeedScalesTheRateLimitAndCooking(t *testing.T) {
	t.Parallel()
	config := small()
	config.NoRateLimit, config.Speed = false, 10
	sit(t, config, func(tb *table) {
		var statuses []int
		for i := range 8 {
			if i == 6 {
				time.Sleep(21 * time.Millisecond)
			}
			statuses = append(statuses, tb.get("/restaurants").status)
		}
		equal(tb.t, "statuses", fmt.Sprint(statuses), "[200 200 200 200 200 429 200 429]")

		stream, dish := tb.listen(), tb.openShop()
		tb.must(game.PrepareDish{Dish: dish.Name})
		time.Sleep(dish.CookingTime()/10 - time.Millisecond)
		equal(tb.t, "dishes ready early", len(stream.take("preparation_complete")), 0)
		time.Sleep(time.Millisecond)
		equal(tb.t, "dishes ready on time", len(stream.take("preparation_complete")), 1)
	})
}

func TestToolsEnforceTheirSchemas(t *testing.T) {
	t.Parallel()
	sit(t, small(), func(tb *table) {
		tb.until(game.ClosedBid)
		broken := []struct {
			tool      game.Tool
			arguments string
		}{
			{game.ToolClosedBid, `{"bids":[]}`},
			{game.ToolClosedBid, `{"bids":[{"ingredient":"x","bid":1.5,"quantity":1}]}`},
			{game.ToolSaveMenu, `{"items":[{"name":"x","price":1001}]}`},
			{game.ToolSetOpen, `{"is_open":true,"extra":1}`},
			{game.ToolSetOpen, `null`},
			{game.ToolServeDish, `{"dish_name":"x","client_id":3}`},
			{game.ToolSendMessage, `{"recipient_id":1,"text":"` + strings.Repeat("è", 1001) + `"}`},
		}
		for _, c := range broken {
			if text, refused := tb.callRaw(c.tool, c.arguments); !refused || !strings.HasPrefix(text, "MCP error -32602: Input validation error: ") {
				tb.t.Errorf("%s %.60s: %s", c.tool, c.arguments, text)
			}
		}
		tb.until(game.Serving)
		text, _ := tb.callRaw(game.ToolServeDish, `{"dish_name":"x","client_id":"Ermes"}`)
		equal(tb.t, "a name for a client id", text, "Invalid restaurant or client ID")
		text, _ = tb.callRaw(game.ToolTakeEntry, `{"market_entry_id":1.5}`)
		equal(tb.t, "a fraction for an entry id", text, "Entry not found")
		tb.until(game.Stopped)
		tb.call(game.SetOpen{})
		tb.until(game.Speaking)
		equal(tb.t, "refusals in the audit", tb.lastTally().Refused, len(broken)+3)
	})
}

func TestAMealsRowCanAppearAfterItsDishIsReady(t *testing.T) {
	t.Parallel()
	config := small()
	config.MealLag = 10 * time.Second
	sit(t, config, func(tb *table) {
		stream, dish := tb.listen(), tb.openShop()
		for len(stream.take("client_spawned")) == 0 {
			time.Sleep(time.Second)
		}
		tb.must(game.PrepareDish{Dish: dish.Name})
		time.Sleep(config.MealLag - time.Millisecond)
		equal(tb.t, "dishes ready", len(stream.take("preparation_complete")), 1)
		equal(tb.t, "rows within the lag", len(tb.meals(1)), 0)
		time.Sleep(time.Millisecond)
		tb.must(game.ServeDish{Dish: dish.Name, CustomerID: tb.meals(1)[0].CustomerID})
		equal(tb.t, "the meal", tb.meals(1)[0].Status, "served")

		tb.until(game.Stopped)
		equal(tb.t, "revenue", tb.lastTally().Revenue, 5)
		calls := tb.server.Audit(us).Calls
		last := calls[len(calls)-1]
		equal(tb.t, "the last call", fmt.Sprintf("%d %s %s %v", last.Turn, last.Phase, last.Tool, last.Refused), "1 serving serve_dish false")
	})
}

func TestClientsHearOnlyTheirOwnMessages(t *testing.T) {
	t.Parallel()
	config := small()
	config.Clients = []server.Client{{ID: 8, Key: "theirs", Name: "Next Door"}}
	sit(t, config, func(tb *table) {
		stream := tb.listen()
		tb.until(game.Speaking)
		tb.must(game.SendMessage{RecipientID: 8, Text: "not for us"})
		tb.send("POST", "/mcp", callBody(game.ToolSendMessage, `{"recipient_id":7,"text":"<hello>\nthere"}`), "x-api-key", "theirs")
		want := `{"type":"new_message","data":{"messageId":2,"senderId":8,"senderName":"Next Door","text":"<hello>\nthere","datetime":"2000-01-01T00:00:01.000Z"}}`
		equal(tb.t, "messages", strings.Join(stream.take("new_message"), "\n"), want)
	})
}

func TestResetRestartsBalancesAndTurnIDs(t *testing.T) {
	t.Parallel()
	config := small()
	config.FirstTurn = 80
	sit(t, config, func(tb *table) {
		stream := tb.listen()
		tb.openShop()
		tb.server.Reset()
		tb.until(game.Stopped)
		stream.take("")
		tb.until(game.Speaking)
		equal(tb.t, "events", strings.Join(stream.take(`"game_`), ""), `{"type":"game_reset","data":{}}{"type":"game_started","data":{"turn_id":1}}`)
		equal(tb.t, "the balance", read[struct{ Balance int }](tb, "/restaurant/7").Balance, game.OpeningBalance+game.Stipend)
		equal(tb.t, "the old match's meals", len(tb.meals(80)), 0)
		equal(tb.t, "turns in the audit", len(tb.server.Audit(us).Turns), 1)
	})
}

func TestTheFirstTurnCanWaitForTheClients(t *testing.T) {
	t.Parallel()
	config := small()
	config.WaitForClients = true
	sit(t, config, func(tb *table) {
		time.Sleep(time.Hour)
		equal(tb.t, "phases played alone", len(tb.phases), 0)
		equal(tb.t, "turn starts heard", len(tb.listen().take(`"turn_id":1}`)), 1)
	})
}

func TestOneRestaurantCanBeSentEveryCustomer(t *testing.T) {
	t.Parallel()
	config := small()
	config.Seats, config.Customers = 1, 2500
	sit(t, config, func(tb *table) {
		stream := tb.listen()
		tb.openShop()
		tb.until(game.Stopped)
		// Up to 17% cannot tolerate our only dish, and stay at home.
		if orders := tb.lastTally().Orders; orders < 2075 || len(stream.take("client_spawned")) != orders {
			tb.t.Errorf("%d orders, or not as many events", orders)
		}
	})
}

func TestServeEndsOpenStreamsWithItsContext(t *testing.T) {
	t.Parallel()
	config := small()
	config.Clients = []server.Client{{ID: us, Key: ourKey}}
	s, err := server.New(config)
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- server.Serve(ctx, listener, s) }()
	tb := &table{t: t, http: &http.Client{Transport: &http.Transport{}}, url: "http://" + listener.Addr().String()}
	response := tb.request(t.Context(), "GET", "/events/7", "")
	defer response.Body.Close()
	cancel()
	for err == nil {
		_, err = response.Body.Read(make([]byte, 64))
	}
	equal(t, "Serve", <-ended, nil)
	equal(t, "Play is cancelled", errors.Is(s.Play(ctx), context.Canceled), true)
}

func TestABadConfigIsNamed(t *testing.T) {
	t.Parallel()
	for want, config := range map[string]server.Config{
		"speed":          {Speed: math.NaN()},
		"turns":          {Turns: -1},
		`phase "lunch"`:  {Phases: arena.Lengths{"lunch": time.Second}},
		"key of its own": {Clients: []server.Client{{ID: 1, Key: "k"}, {ID: 2, Key: "k"}}},
		"id 3":           {Clients: []server.Client{{ID: 3, Key: "a"}, {ID: 3, Key: "b"}}},
		`named "gremlin`: {Faults: []server.Fault{"gremlins"}},
		`named "mars"`:   {Setup: arena.Setup{World: "mars"}},
		"seats":          {Setup: arena.Setup{Seats: -1}},
	} {
		if _, err := server.New(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error about %s, got %v", want, err)
		}
	}
}
