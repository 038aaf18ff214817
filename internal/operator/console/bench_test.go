package console_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/operator/report"
	"github.com/brigata-di-cucina/cucina/internal/operator/report/toolbox"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/browser"
	"github.com/brigata-di-cucina/cucina/internal/testkit/pgtest"
	"github.com/brigata-di-cucina/cucina/internal/testkit/sample"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

// longMatch has the real game's sizes, and its champion's number of orders.
var longMatch = sample.Match{ID: "long", Turns: 1000, Restaurants: 25, Orders: 110, Dishes: 280, Ingredients: 62}

// BenchmarkLongMatch times every query, route and report on a 1,000-turn match.
// Each should take under 200 ms.
func BenchmarkLongMatch(b *testing.B) {
	b.Run("sqlite", func(b *testing.B) { benchmarkLongMatch(b, storetest.New(b)) })
	b.Run("postgres", func(b *testing.B) {
		options := store.Options{URL: config.Secret(pgtest.URL(b))}
		benchmarkLongMatch(b, storetest.Open(b, options))
	})
}

func benchmarkLongMatch(b *testing.B, s *store.Store) {
	longMatch.Write(b, s)
	benchmarkTools(b, s)
	b.Run("report/all", func(b *testing.B) {
		for b.Loop() {
			whole, err := report.ReadMatch(b.Context(), s.Query(store.Match{ID: longMatch.ID}))
			check(b, err)
			check(b, report.Write(io.Discard, whole, report.Table))
		}
	})

	k := newKitchen(b, s).open().serve(longMatch)
	load := func(name string, paths ...string) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				for _, path := range paths {
					equal(b, k.request(http.MethodGet, path).code, http.StatusOK)
				}
			}
		})
	}
	load("route/balances", "/api/balances")
	load("route/rivals", "/api/rivals")
	load("route/metrics", "/metrics")
	load("page/all-data", "/", "/api/live", "/api/balances", "/api/turns?limit=50", "/api/turns/1000", "/api/messages?limit=50")
}

// BenchmarkPageLoad times each page of the dashboard in Chromium, on a 100-turn
// match. The browser's own clock runs from the start of navigation until the last
// of the page's data is drawn. The first page should take under 200 ms.
// Only first-visit starts with an empty cache and a new renderer process.
func BenchmarkPageLoad(b *testing.B) {
	night, s := longMatch, storetest.New(b)
	night.Turns = 100
	night.Write(b, s)
	k := newKitchen(b, s).open().serve(night)
	page := browser.Open(b, browser.Start(b), k.url)
	page.Await("#readout", "After turn 100") // the browser's own start is not the page's
	loads := 0
	for _, view := range []struct{ name, drawn string }{
		{"now", "#chart .ours"}, {"turns", "#conversation .request"}, {"rivals", "#their-bids td"},
		{"messages", "#messages li"}, {"brigade", "#agents .agent"}, {"steer", "#limits *"}, {"first-visit", "#chart .ours"},
	} {
		b.Run(view.name, func(b *testing.B) {
			var total time.Duration
			for b.Loop() {
				if view.name == "first-visit" { // as any unknown address does, it opens the first page
					page.Forget()
				}
				loads++ // a new query makes it a new document
				total += page.TimeLoad(fmt.Sprintf("%s/?load=%d#/%s", k.url, loads, view.name), view.drawn)
			}
			b.ReportMetric(float64(total.Milliseconds())/float64(b.N), "ms/load")
			b.ReportMetric(0, "ns/op") // which would count the test's own round trips
		})
	}
}

func benchmarkTools(b *testing.B, s *store.Store) {
	tools := map[string]toolbox.Tool{}
	for _, tool := range toolbox.New(s, "") {
		tools[tool.Name] = tool
	}
	for _, query := range []struct{ tool, variant, arguments string }{
		{"status", "", `{}`},
		{"standings", "", `{"limit":100}`},
		{"turns", "-worst", `{"order":"worst","offset":900,"limit":100}`},
		{"report", "", `{"turn":500}`},
		{"ingredient_prices", "", `{"limit":100}`},
		{"ingredient_prices", "-history", `{"ingredient":"cometa 62","offset":900,"limit":100}`},
		{"menu", "", `{"restaurant":"rossa","turn":500}`},
		{"service", "", `{"turn":500,"limit":100}`},
		{"decisions", "", `{"turn":500,"limit":100}`},
		{"decisions", "-problems", `{"problems":true,"agent":"pr","offset":900}`},
		{"messages", "-flagged", `{"flagged":true,"offset":900}`},
		{"matches", "", `{}`},
	} {
		b.Run("tool/"+query.tool+query.variant, func(b *testing.B) {
			for b.Loop() {
				_, err := tools[query.tool].Call(b.Context(), json.RawMessage(query.arguments))
				check(b, err)
			}
		})
	}
}

// BenchmarkWatching is what the console adds to the recording of a tool call.
func BenchmarkWatching(b *testing.B) {
	k := newKitchen(b, nil)
	step := record.Step{Agent: game.Brigata, Source: game.FromRules, Action: "serve_dish", IsCall: true, Outcome: record.Done}
	for name, journal := range map[string]*store.Journal{"watched": k.Journal, "unwatched": store.NewJournal(k.Store, k.Log)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				journal.Add(step)
			}
		})
	}
}
