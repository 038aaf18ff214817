package server_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/testkit/recorded"
)

// shape is every path in some JSON documents, with the kinds of value there.
type shape map[string]bool

var (
	// The words of these fields are part of the contract.
	keywordPath = regexp.MustCompile(`\.(status|side|phase|sender|reason)$`)
	textKinds   = map[string]*regexp.Regexp{
		"digits":    regexp.MustCompile(`^\d+$`),
		"timestamp": regexp.MustCompile(`^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$`),
		"results":   regexp.MustCompile(`^(Restaurant \d+ try to buy:\d+ .+ at single price of: \d+ result:Bought \d+ .+ for \d+\n?)+$`),
		"entry":     regexp.MustCompile(`^The restaurant: .+ has created a new market entry\.$`),
		"settled":   regexp.MustCompile(`^Bid phase closed, check your inventory`),
	}
)

func (s shape) add(path string, value any) {
	switch value := value.(type) {
	case map[string]any:
		s[path+" object"] = true
		for key, field := range value {
			if strings.HasSuffix(path, ".ingredients") || strings.HasSuffix(path, ".inventory") {
				key = "*"
			}
			s.add(path+"."+key, field)
		}
	case []any:
		s[path+" array"] = true
		for _, item := range value {
			s.add(path+"[]", item)
		}
	case string:
		kind := "text"
		for name, pattern := range textKinds {
			if pattern.MatchString(value) {
				kind = name
			}
		}
		if keywordPath.MatchString(path) {
			kind = value
		}
		s[path+" "+kind] = true
	default:
		s[fmt.Sprintf("%s %T", path, value)] = true
	}
}

func shapeOf(t *testing.T, documents ...string) []string {
	s := shape{}
	for _, document := range documents {
		var value any
		if document = strings.TrimSpace(document); document == "data: connected" {
			s[document] = true
		} else if err := json.Unmarshal([]byte(document), &value); err != nil {
			t.Fatalf("%v in %.80s", err, document)
		} else if event, ok := value.(map[string]any); ok {
			s.add(fmt.Sprint(event["type"]), value)
		} else {
			s.add("", value)
		}
	}
	return slices.Sorted(maps.Keys(s))
}

// TestRepliesHaveTheRecordedShapes plays a turn in which everything recorded
// happens, and reads the routes when the recordings were read: once it stopped.
// The shapes must be the same both ways, with nothing missing and nothing extra.
func TestRepliesHaveTheRecordedShapes(t *testing.T) {
	t.Parallel()
	config := server.Config{Setup: arena.Setup{Seed: 2, Seats: 3, Recipes: recorded.Recipes(t)}, NoRateLimit: true}
	sit(t, config, func(tb *table) {
		stream := tb.listen()
		dish := tb.openShop()
		tb.must(game.PrepareDish{Dish: dish.Name})
		tb.must(game.PrepareDish{Dish: dish.Name})
		tb.must(game.TakeEntry{EntryID: 1})
		time.Sleep(time.Minute)
		tb.must(game.ServeDish{Dish: dish.Name, CustomerID: tb.meals(1)[0].CustomerID})
		tb.until(game.Stopped)
		ours := map[string]string{
			"recipes.json":                tb.get("/recipes").body,
			"turn-75/restaurants.json":    tb.get("/restaurants").body,
			"turn-73/meals.json":          tb.get("/meals?turn_id=1&restaurant_id=7").body,
			"turn-75/market_entries.json": tb.get("/market/entries").body,
		}
		tb.until(game.ClosedBid)
		for price := 1; price <= 2; price++ {
			tb.must(game.PlaceBids{Bids: []game.Bid{{Ingredient: dish.Ingredients.Names()[0], Price: price, Quantity: 1}}})
		}
		tb.server.Reset()
		tb.until(game.Stopped)
		ours["turn-75/bid_history.json"] = tb.get("/bid_history?turn_id=2").body
		for file, body := range ours {
			if diff := cmp.Diff(shapeOf(tb.t, string(recorded.Read(t, file))), shapeOf(tb.t, body)); diff != "" {
				tb.t.Errorf("%s (-recorded +arena):\n%s", file, diff)
			}
		}

		tb.until(game.Speaking)
		if err := tb.server.Inject(us, server.CosmicRay); err != nil {
			tb.t.Fatal(err)
		}
		theirs := slices.Collect(strings.Lines(string(recorded.Read(t, "stream.log"))))
		if diff := cmp.Diff(shapeOf(tb.t, theirs...), shapeOf(tb.t, stream.take("")...)); diff != "" {
			tb.t.Errorf("the stream (-recorded +arena):\n%s", diff)
		}
	})
}

func TestToolsHaveTheRecordedSchemas(t *testing.T) {
	t.Parallel()
	type list struct {
		Tools []struct {
			Name        string
			InputSchema map[string]any
		}
	}
	byName := func(l list) map[string]any {
		schemas := map[string]any{}
		for _, tool := range l.Tools {
			schemas[tool.Name] = tool.InputSchema
		}
		return schemas
	}
	var theirs list
	if err := json.Unmarshal(recorded.Read(t, "tools.json"), &theirs); err != nil {
		t.Fatal(err)
	}
	sit(t, small(), func(tb *table) {
		var ours struct{ Result list }
		got := tb.send("POST", "/mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)
		if err := json.Unmarshal([]byte(got.body), &ours); err != nil {
			tb.t.Fatal(err)
		}
		anyOrder := cmpopts.SortSlices(func(a, b any) bool { return fmt.Sprint(a) < fmt.Sprint(b) })
		if diff := cmp.Diff(byName(theirs), byName(ours.Result), anyOrder); diff != "" {
			tb.t.Errorf("(-recorded +arena):\n%s", diff)
		}
		hello := tb.send("POST", "/mcp", `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`)
		if !strings.Contains(hello.body, `"protocolVersion":"2025-06-18"`) || hello.header.Get("Mcp-Session-Id") != "" {
			tb.t.Errorf("initialize: %+v", hello)
		}
	})
}
