package server_test

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s is not in %.600s", part, text)
		}
	}
}

func TestRealClientsFindWhatTheRealServerSent(t *testing.T) {
	t.Parallel()
	config := small()
	config.Turns = 1
	sit(t, config, func(tb *table) {
		hello := tb.send("POST", "/mcp", `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`)
		wantIn(tb.t, hello.body, `"protocolVersion":"2025-06-18"`)
		tb.until(game.Speaking)
		wantIn(tb.t, tb.send("POST", "/mcp", callBody(game.ToolSetOpen, `{"is_open":true}`)).body, `"isError":false`)
		wantIn(tb.t, tb.get("/restaurant/7").body, `"id":"7"`)
		dish := tb.openShop()
		tb.must(game.CreateEntry{Side: game.Sell, Ingredient: dish.Ingredients.Names()[0], Quantity: 1, Price: 9})
		wantIn(tb.t, tb.get("/market/entries").body, `"status":"active"`)
		if err := tb.server.WalkIn(us, dish.Name, "at once"); err != nil {
			tb.t.Fatal(err)
		}
		wantIn(tb.t, tb.get("/meals?turn_id=1&restaurant_id=7").body, "at once")
		stream := tb.request(tb.t.Context(), "GET", "/events/7", "")
		defer stream.Body.Close()
		if rest, err := io.ReadAll(stream.Body); err != nil || !strings.Contains(string(rest), `"stopped"`) {
			tb.t.Errorf("the stream ended with %v after %s", err, rest)
		}
	})
}

func TestOddValuesRewriteOnlyWhereTheyAreAsked(t *testing.T) {
	t.Parallel()
	sit(t, small(), func(tb *table) {
		tb.until(game.Speaking)
		clean := tb.get("/restaurant/7").body + tb.get("/recipes").body
		for odd, want := range map[server.OddValue]string{
			{Where: "/recipes", Field: "prestige", Form: server.Floats}:         `.0}`,
			{Where: "/restaurant", Field: "inventory", Form: server.OtherEmpty}: `"inventory":[],"isOpen":false,"kitchen":[]`,
			{Form: server.SnakeKeys}:                         `"is_open"`,
			{Form: server.Quoted}:                            `"balance":"2000"`,
			{Where: "/recipes", Form: server.Wrapped}:        "}\n" + `{"data":[`,
			{Field: "ingredients", Form: server.ListedStock}: `"quantity":1}]`,
		} {
			lift := tb.server.Differ(odd)
			wantIn(tb.t, tb.get("/restaurant/7").body+tb.get("/recipes").body, want)
			lift()
		}
		equal(tb.t, "once lifted", tb.get("/restaurant/7").body+tb.get("/recipes").body, clean)
	})
}

func TestLimitsAndPassingRefusals(t *testing.T) {
	t.Parallel()
	sit(t, small(), func(tb *table) {
		tb.until(game.ClosedBid)
		bid := game.PlaceBids{Bids: []game.Bid{{Ingredient: tb.server.Catalogue().Ingredients()[0], Price: 4, Quantity: 1}}}
		for wording, want := range map[server.Wording]string{
			server.Explained: "Minimum bid is 5", server.Italian: "L'offerta minima è 5", server.Unexplained: "Request refused", server.Listed: "-32602",
		} {
			lift := tb.server.Differ(server.Limit{Limits: game.Limits{MinBid: 5}, Wording: wording})
			text, _ := tb.call(bid)
			wantIn(tb.t, text, want)
			listed := tb.send("POST", "/mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`).body
			equal(tb.t, "listed", strings.Contains(listed, `"minimum":5`), wording == server.Listed)
			lift()
		}
		tb.server.Differ(server.PassingRefusal{Tool: game.ToolClosedBid, Times: 2})
		tb.must(game.SetOpen{Open: true})
		_, refused := tb.call(bid)
		tb.server.Differ(server.AsBadRequest)
		arguments := fmt.Sprintf(`{"bids":[{"ingredient":%q,"bid":1,"quantity":1}]}`, bid.Bids[0].Ingredient)
		equal(tb.t, "two calls", fmt.Sprint(refused, tb.send("POST", "/mcp", callBody(game.ToolClosedBid, arguments)).status), "true 400")
		tb.must(bid)
	})
}

func TestOddEventsChangeOnlyWhatIsAnnounced(t *testing.T) {
	t.Parallel()
	// How many events about the auction have come 1 s before it opens, as it does, and 3 s after.
	for change, want := range map[server.Change]string{
		server.Early: "1 0 0", server.Late: "0 0 1", server.Doubled: "0 1 1", server.Missing: "0 0 0", server.Renamed: "0 1 0",
	} {
		config := small()
		config.Differences = []server.Difference{
			server.OddEvent{Type: "game_phase_changed", Phase: game.ClosedBid, Change: change, By: 2 * time.Second, Name: "bidding"},
		}
		sit(t, config, func(tb *table) {
			name := map[bool]string{true: "bidding", false: "closed_bid"}[change == server.Renamed]
			stream := tb.listen()
			time.Sleep(time.Minute)
			before := len(stream.take(name))
			tb.until(game.ClosedBid)
			during := len(stream.take(name))
			time.Sleep(3 * time.Second)
			equal(tb.t, string(change), fmt.Sprint(before, during, len(stream.take(name))), want)
		})
	}
}
