package scoreboard_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/arena/scoreboard"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/testkit/browser"
)

func TestThePageOfAContest(t *testing.T) {
	t.Parallel()
	const teams = 8
	h, paused := hosted{t: t}, make(chan struct{})
	config := server.Config{
		Setup: arena.Setup{World: "contest", Seed: 987654, Seats: teams + 2, Customers: 40, Recipes: world.Recipes(1, 30)},
		Speed: 10_000, WaitForClients: true,
		OnTurn: func(standings []rules.Tally) {
			if standings[0].Turn == 2 && h.match.Pause() == nil {
				close(paused)
			}
		},
	}
	for id := 1; id <= teams; id++ {
		config.Clients = append(config.Clients, server.Client{ID: id, Key: fmt.Sprint(key, id), Name: fmt.Sprint("Trattoria del molo ", id)})
	}
	config.Clients[0].Key = key
	var err error
	if h.match, err = server.New(config); err != nil {
		t.Fatal(err)
	}
	var frozen atomic.Bool
	board := scoreboard.Handler(h.match, config, true)
	h.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if frozen.Load() {
			<-r.Context().Done()
		}
		board.ServeHTTP(w, r)
	}))
	t.Cleanup(h.Close)
	go func() { _ = h.match.Play(t.Context()) }()

	page := browser.Open(t, browser.Start(t), h.URL)
	page.Await("#moment", "Waiting for Trattoria del molo 1, Trattoria del molo 2")
	page.Await("#connection", "Live")
	if err := errors.Join(h.match.Start(), h.match.Announce("<b>Pizza</b> per tutti")); err != nil {
		t.Fatal(err)
	}
	<-paused
	h.call("closed_bid", `{"bids":[]}`)
	page.Await("#callers", "Input validation error")
	page.Await("#connection", "Paused")
	page.Await("#announcements", "<b>Pizza</b> per tutti")
	if state := h.send("GET", scoreboard.Path+"state", "", ""); strings.Contains(state, "987654") || strings.Contains(state, key) {
		t.Errorf("the seed or a key is public: %s", state)
	}

	for selector, property := range map[string]string{"#chart .line.team": "stroke", "#standings .team td": "color"} {
		browser.AwaitValue(page, fmt.Sprintf(`new Set([...document.querySelectorAll(%q)].map((e) => getComputedStyle(e).%s)).size`, selector, property), teams)
	}
	for _, width := range []int64{1280, 380} {
		page.Emulate(width, 800, "light")
		for selector, want := range map[string]int{"#readout .dot": teams + 1, "td.reason": 1} {
			const readWhole = `[...document.querySelectorAll(%q)].filter((e) =>
				e.getBoundingClientRect().right <= e.closest(".panel").getBoundingClientRect().right && e.scrollWidth <= e.clientWidth).length`
			browser.AwaitValue(page, fmt.Sprintf(readWhole, selector), want)
		}
		page.Photograph(fmt.Sprint("contest-", width))
	}

	frozen.Store(true)
	page.Await("#connection", "not answering")
}
