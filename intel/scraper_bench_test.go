package intel_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"runtime"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

// fullSizeScraping scrapes a game as big as the real one, as fast as it can.
func fullSizeScraping(b *testing.B, marketEntries int) *scraping {
	list := func(n int, row func(i int) object) []object {
		rows := make([]object, n)
		for i := range rows {
			rows[i] = row(i + 1)
		}
		return rows
	}
	ingredient := func(i int) object { return object{"name": fmt.Sprint("Polvere di Luna ", i%62)} }
	menu := list(100, func(i int) object {
		return object{"name": fmt.Sprint("Sinfonia Lenta di Comete in Brodo ", i), "price": i}
	})
	replies := map[string][]byte{}
	for path, rows := range map[string][]object{
		"/restaurants": list(25, func(i int) object { return object{"id": i, "name": "Da Nulla", "balance": i, "menu": menu} }),
		"/bid_history": list(800, func(i int) object {
			return object{"id": i, "restaurantId": i % 25, "quantity": 5, "priceForEach": 2, "status": "COMPLETED", "ingredient": ingredient(i)}
		}),
		"/meals": list(10, func(i int) object {
			return object{"id": i, "status": "served", "request": "I want to eat Sinfonia Lenta di Comete in Brodo 1", "customer": object{"name": "Ada Quill"}}
		}),
		"/market/entries": list(marketEntries, func(i int) object {
			return object{"id": i, "side": "SELL", "quantity": 1, "totalPrice": 9, "status": "cancelled", "ingredient": ingredient(i)}
		}),
	} {
		replies[path], _ = json.Marshal(rows)
	}
	server := &routes{played: map[int]bool{}, override: func(w http.ResponseWriter, r *http.Request) bool {
		_, _ = w.Write(replies[r.URL.Path])
		return true
	}}
	return setUpScraping(b, server, store.Options{Dir: storetest.Dir(b)}, config.Game{Speed: 1e4})
}

// BenchmarkMarketScrape reads 40,000 entries of which none has changed.
func BenchmarkMarketScrape(b *testing.B) {
	s := fullSizeScraping(b, 40_000)
	scrape := s.scraper.Cycle()
	require(b, scrape(b.Context()))
	s.logs.TakeAll()
	b.ReportAllocs()
	for b.Loop() {
		require(b, scrape(b.Context()))
	}
	var written int64
	for _, entry := range s.logs.FilterMessage("market_scraped").All() {
		written += entry.ContextMap()["written"].(int64)
	}
	b.ReportMetric(float64(written), "rows-written")
}

// BenchmarkThousandTurns scrapes and stores a long match, and reports the live
// heap early and late in it.
func BenchmarkThousandTurns(b *testing.B) {
	for b.Loop() {
		s := fullSizeScraping(b, 100)
		scrape := s.scraper.Cycle()
		for turn := 1; turn <= 1000; turn++ {
			s.hear(turn, game.Stopped)
			require(b, scrape(b.Context()))
			require(b, s.journal.Flush(b.Context()))
			s.takeRequests()
			s.logs.TakeAll()
			if turn == 50 || turn == 1000 {
				var memory runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&memory)
				b.ReportMetric(float64(memory.HeapAlloc)/1e6, fmt.Sprint("heap-MB-turn-", turn))
			}
		}
	}
}
