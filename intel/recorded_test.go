package intel_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/testkit/recorded"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

func TestEveryRecordedReplyIsLoaded(t *testing.T) {
	folder := filepath.Dir(recorded.Path(t, "recipes.json"))
	reply := func(turn int, file string) []byte {
		data, _ := os.ReadFile(filepath.Join(folder, fmt.Sprint("turn-", turn), file)) // not every turn has every file
		return data
	}
	routes := []struct{ path, file, table string }{
		{"/restaurants", "restaurants.json", "intel_restaurant_snapshots"},
		{"/bid_history", "bid_history.json", "intel_all_bids"},
		{"/meals", "meals.json", "intel_competitor_meals"},
		{"/market/entries", "market_entries.json", "intel_market_entries"},
	}
	scrapingTest(t, func(t *testing.T, s *scraping) {
		want := map[string]int{}
		for _, turn := range []int{64, 71, 73, 74, 75} {
			replies := map[string][]byte{}
			for _, route := range routes {
				var rows []struct{}
				if data := reply(turn, route.file); data != nil {
					require(t, json.Unmarshal(data, &rows))
					replies[route.path] = data
				}
				want[route.table] += len(rows)
			}
			s.game.edit(func() { s.game.override = replay(turn, replies) })
			s.phase(turn, game.Stopped, 3*ample)
		}

		same(t, 5, len(s.outline()))
		db := storetest.SQL(t, s.opts)
		for _, route := range routes {
			same(t, want[route.table], storetest.Count(t, db, route.table))
		}
		same(t, 105, want["intel_competitor_meals"])
		same(t, 3505, storetest.Count(t, db, "market_history"))
		same(t, 0, s.journal.Stats().Lost+s.logs.FilterMessage("scrape_failed").Len())
	})
}

// replay answers with one turn's recordings, and an empty list for all else.
func replay(turn int, replies map[string][]byte) func(http.ResponseWriter, *http.Request) bool {
	return func(w http.ResponseWriter, r *http.Request) bool {
		asks := func(key string, value int) bool {
			return r.FormValue(key) == "" || r.FormValue(key) == fmt.Sprint(value)
		}
		data := replies[r.URL.Path]
		if data == nil || !asks("turn_id", turn) || !asks("restaurant_id", ownID) {
			data = []byte("[]")
		}
		_, _ = w.Write(data)
		return true
	}
}
