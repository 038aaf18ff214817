package scoreboard_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/arena/scoreboard"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/testkit/browser"
)

const key = "key-of-one"

type hosted struct {
	*httptest.Server
	t     *testing.T
	match *server.Server
}

// host serves a match of so many turns, which is reset after its third.
func host(t *testing.T, turns int) hosted {
	h := hosted{t: t}
	config := server.Config{
		Setup:   arena.Setup{World: "contest", Seed: 4, Seats: 6, Customers: 40, Recipes: world.Recipes(1, 30)},
		Clients: []server.Client{{ID: 1, Key: key}}, Turns: turns, Speed: 10_000,
		OnTurn: func(standings []rules.Tally) {
			if standings[0].Turn == 3 {
				h.match.Reset()
			}
		},
	}
	var err error
	if h.match, err = server.New(config); err != nil {
		t.Fatal(err)
	}
	h.Server = httptest.NewServer(scoreboard.Handler(h.match, config, false))
	t.Cleanup(h.Close)
	return h
}

func (h hosted) play() {
	if err := h.match.Play(context.Background()); err != nil {
		h.t.Fatal(err)
	}
}

func (h hosted) send(method, path, key, body string) string {
	request, _ := http.NewRequest(method, h.URL+path, strings.NewReader(body))
	request.Header = http.Header{"X-Api-Key": {key}, "Accept": {"application/json, text/event-stream"}, "Content-Type": {"application/json"}}
	response, err := h.Client().Do(request)
	if err != nil {
		h.t.Fatal(err)
	}
	defer response.Body.Close()
	reply, _ := io.ReadAll(response.Body)
	return string(reply)
}

func (h hosted) call(tool, arguments string) {
	h.send("POST", "/mcp", key, fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, tool, arguments))
}

func TestThePageFollowsAMatchAndExplainsRefusals(t *testing.T) {
	t.Parallel()
	h := host(t, 3)
	page := browser.Open(t, browser.Start(t), h.URL)
	page.Await("#moment", "Waiting for the start")
	page.Await("#callers", "No call was refused")

	h.play()
	h.call("prepare_dish", `{"dish_name":"Soup"}`)
	h.call("prepare_dish", `{"dish_name":"Soup"}`)
	h.call("closed_bid", `{"bids":[]}`)
	h.call("<img src=x onerror=alert(1)>", `{}`)
	h.send("GET", "/restaurant/2", key, "")
	h.send("GET", "/recipes", "wrong", "")

	page.Await("#callers", "401: Invalid or missing API key")
	for selector, want := range map[string]string{
		"#moment":                             "Turn 3 stopped world contest, seed 4",
		"#standings .team":                    "Restaurant 1" + "100" + "4,000",
		"#readout":                            "After turn 3",
		"#callers header":                     "5 calls refused",
		"#callers tbody tr:nth-child(1)":      "GET /restaurant/2403",
		"#callers tbody tr:nth-child(2)":      "<img src=x",
		"#callers tbody tr:nth-child(3)":      "Input validation error",
		"#callers tbody tr:nth-child(4)":      "prepare_dishCannot prepare dishes outside of serving phase2",
		"#callers section:nth-child(2) > *":   "No valid key",
		"#standings tbody tr:first-child > *": "1",
	} {
		page.Await(selector, want)
	}
	page.AwaitCount("#chart polyline", 6+2)
	if images := page.Count("#callers img"); images != 0 {
		t.Errorf("%d images among the refusals", images)
	}
	page.Click(`#standings [data-key="5"] button`)
	page.Await("#readout", "premium")
	page.Photograph("scoreboard")

	page.Do(chromedp.EmulateViewport(380, 700))
	browser.AwaitValue(page, "document.documentElement.scrollWidth <= innerWidth", true)
	page.Await("#connection", "The match is over")
}

func TestTheStateStartsAgainAtAResetAndHoldsNoKey(t *testing.T) {
	t.Parallel()
	h := host(t, 4)
	h.play()
	for i := range 30 {
		h.send("GET", fmt.Sprintf("/%s/%d", key, i), key, "")
	}
	h.send("GET", "/recipes", key, "")

	state := h.send("GET", scoreboard.Path+"state", "", "")

	if !strings.Contains(state, `"turns":[0,1]`) || !strings.Contains(state, `"refused":30`) || strings.Count(state, "GET /[key]/") != 20 || strings.Contains(state, key) {
		t.Error(state)
	}
}
