package toolbox_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/operator/report/toolbox"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/sample"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

func connect(t *testing.T, s *store.Store) *client.Client {
	c, err := client.NewInProcessClient(toolbox.NewMCPServer("test", toolbox.New(s, "")))
	if err == nil {
		_, err = c.Initialize(t.Context(), mcp.InitializeRequest{})
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.Close() })
	return c
}

func call(t *testing.T, c *client.Client, tool, arguments string) (text string, failed bool) {
	t.Helper()
	result, err := c.CallTool(t.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}})
	if err != nil {
		t.Fatal(err)
	}
	return mcp.GetTextFromContent(result.Content[0]), result.IsError
}

func TestEveryToolAnswersAnMCPClient(t *testing.T) {
	t.Parallel()
	s := storetest.New(t)
	sample.Small("m1").Write(t, s)
	c, called := connect(t, s), map[string]bool{}
	for _, want := range []struct {
		tool, arguments, text string
		fails                 bool
	}{
		{"status", `{}`, `"profit":450,"last_finished_turn":3,"balance":4450`, false},
		{"standings", `{"turn":1,"limit":1}`, `"next_offset":1,"items":[{"rank":1,"id":2,"name":"Luna Rossa","balance":2450`, false},
		{"turns", `{"order":"worst"}`, `"items":[{"turn":1,`, false},
		{"report", `{"turn":1}`, `"lost_orders":{"not_understood":1}`, false},
		{"report", `{"section":"waste","limit":1}`, `[{"ingredient":"Pepe di Cometa 2","units":2}]`, false},
		{"report", `{"section":"auction"}`, `"wanted":30,"won":25`, false},
		{"ingredient_prices", `{"ingredient":"cometa 1"}`, `"total":3`, false},
		{"menu", `{"restaurant":"rossa"}`, `{"restaurant":{"id":2,"name":"Luna Rossa"},"turn":3,"total":1`, false},
		{"menu", `{"restaurant_id":3}`, `"name":"Luna Blù"`, false},
		{"menu", `{}`, `"name":"Da Noi"`, false},
		{"service", `{"state":"failed"}`, `"total":1`, false},
		{"decisions", `{"problems":true,"agent":"pr"}`, `"total":3`, false},
		{"messages", `{"restaurant_id":2,"turn":2}`, `"total":1`, false},
		{"matches", `{}`, `"id":"m1"`, false},
		{"explain", `{"turn":1}`, `"reasons":["The turn made a loss of 50 (the forecast was 984)."`, false},
		{"rivals", `{"limit":1}`, `"name":"Luna Rossa","balance":4950`, false},
		{"rivals", `{"restaurant":"rossa"}`, `"price":100,"our_price":100}]`, false},
		{"rivals", `{"restaurant_id":2,"section":"bids"}`, `"bid":6,"units":1,"our_bid":3,`, false},
		{"announcements", `{}`, `"total":0`, false},
		{"report", `{"turn":null,"section":null,"match":null,"limit":null}`, `"turn":3`, false},
		{"report", `{"turn":"2","Section":"waste"}`, `"turn":2`, false},
		{"what_if", `{}`, `no recipes of this match`, true},
		{"status", `null`, `"balance":4450`, false},

		{"menu", `{"restaurant":"luna"}`, `"choices":[{"id":2,"name":"Luna Rossa"},{"id":3,"name":"Luna Blù"}]`, true},
		{"menu", `{"restaurant_id":9}`, `no restaurant is known`, true},
		{"report", `{"turn":12}`, `from turn 1 to 3`, true},
		{"status", `{"match":"m2"}`, `the database holds m1`, true},
		{"turns", `{"limit":5000}`, `limit`, true},
		{"turns", `{"sql":"DROP TABLE steps"}`, `sql`, true},
	} {
		called[want.tool] = true
		if text, failed := call(t, c, want.tool, want.arguments); failed != want.fails || !strings.Contains(text, want.text) {
			t.Errorf("%+v: failed = %v, with %s", want, failed, text)
		}
	}

	listed, err := c.ListTools(t.Context(), mcp.ListToolsRequest{})
	if err != nil || len(listed.Tools) != len(called) {
		t.Fatalf("the tools are %v: %v", listed, err)
	}
	for _, tool := range listed.Tools {
		if !*tool.Annotations.ReadOnlyHint {
			t.Errorf("%s is not marked read-only", tool.Name)
		}
	}
}

func TestLargeItemsComeInShorterPagesWithNoneLost(t *testing.T) {
	t.Parallel()
	s := storetest.New(t)
	c := connect(t, s) // before there is any match, as an editor would start it
	records := []record.Record{record.Match{ID: "m1"}}
	for i := range 9 {
		records = append(records, record.Message{Moment: game.Moment{Match: "m1", Turn: 1}, RivalID: i, Text: strings.Repeat("<", 1000)})
	}
	if err := s.Write(t.Context(), records...); err != nil {
		t.Fatal(err)
	}

	seen := map[int]bool{}
	for offset := 0; offset > 0 || len(seen) == 0; {
		text, _ := call(t, c, "messages", fmt.Sprintf(`{"limit":100,"offset":%d}`, offset))
		var page store.Page[store.Letter]
		if err := json.Unmarshal([]byte(text), &page); err != nil || len(text) > 12<<10 || len(page.Items) == 0 {
			t.Fatalf("a page of %d bytes and %d items: %v", len(text), len(page.Items), err)
		}
		for _, letter := range page.Items {
			seen[letter.RivalID] = true
		}
		offset = page.NextOffset
	}
	if len(seen) != 9 {
		t.Errorf("the pages held only %v", seen)
	}
}

func TestExplainFitsInAResultDespiteFullMenusAndLongAnnouncements(t *testing.T) {
	t.Parallel()
	s, match := storetest.New(t), sample.Small("m1")
	match.Dishes = 287
	match.Write(t, s)
	at, menu := game.Moment{Match: match.ID, Turn: 3}, record.ForecastMenu{Menu: match.Standings(3)[0].Menu}
	step := func(action string, arguments any) record.Step {
		encoded, _ := json.Marshal(arguments)
		return record.Step{Moment: at, Action: action, Arguments: encoded, Outcome: record.Done}
	}
	long := record.Message{Moment: at, Text: strings.Repeat("regola ", 570), Route: record.AnnouncementRoute}
	err := s.Write(t.Context(), long, long, long,
		step(string(game.ToolSaveMenu), game.SaveMenu{Items: menu.Menu}), step(record.MenuChoiceAction, record.MenuChoice{Engine: menu, Model: menu}))
	if err != nil {
		t.Fatal(err)
	}
	if text, failed := call(t, connect(t, s), "explain", `{}`); failed || !strings.Contains(text, `"menus"`) || !strings.Contains(text, "regola") {
		t.Error(text)
	}
}
