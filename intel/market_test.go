package intel_test

import (
	"slices"
	"testing"
	"testing/synctest"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

// scrapeMarket runs a scrape, and returns how many entries it wrote.
func (s *scraping) scrapeMarket() int {
	s.t.Helper()
	s.logs.TakeAll()
	s.phase(1, game.Waiting, ample)
	scrapes := s.logs.FilterMessage("market_scraped").All()
	if len(scrapes) != 1 {
		s.t.Fatalf("the log: %v", s.logs.All())
	}
	return int(scrapes[0].ContextMap()["written"].(int64))
}

func TestTheMarketIsWrittenOnlyWhereItChanged(t *testing.T) {
	scrapingTest(t, func(t *testing.T, s *scraping) {
		s.game.edit(func() { s.game.entries = []string{"cancelled", "open", "open"} })
		same(t, 3, s.scrapeMarket())
		same(t, 0, s.scrapeMarket())
		s.game.edit(func() { s.game.entries = []string{"cancelled", "closed", "open", "open"} })
		same(t, 2, s.scrapeMarket())

		db := storetest.SQL(t, s.opts)
		same(t, 4, storetest.Count(t, db, "intel_market_entries"))
		same(t, 1, storetest.Count(t, db, "intel_market_entries WHERE status = 'closed'"))
		same(t, 2, storetest.Count(t, db, "market_history WHERE entry_id = 2"))
	})
}

func TestEntriesThatCouldNotBeWrittenAreWrittenLater(t *testing.T) {
	scrapingTest(t, func(t *testing.T, s *scraping) {
		db := storetest.SQL(t, s.opts)
		_, err := db.Exec(`ALTER TABLE market_history RENAME TO away`)
		require(t, err)
		s.game.edit(func() { s.game.entries = []string{"cancelled", "open"} })
		s.play(ample, 1)
		same(t, 0, storetest.Count(t, db, "intel_market_entries"))

		_, err = db.Exec(`ALTER TABLE away RENAME TO market_history`)
		require(t, err)
		same(t, 2, s.scrapeMarket())
	})
}

// storeWithMarket makes a database that holds so many cancelled entries.
func storeWithMarket(t testing.TB, entries int) store.Options {
	opts := store.Options{Dir: storetest.Dir(t)}
	_, err := storetest.SQL(t, opts).Exec(`WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < $1)
		INSERT INTO intel_market_entries SELECT 'm1', id, 3, 'SELL', 'untouched', 1, 9, 'cancelled', 0 FROM n`, entries)
	require(t, err)
	return opts
}

func TestARestartDoesNotWriteALongMarketHistoryAgain(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		const history = 40_000
		opts := storeWithMarket(t, history)
		server := &routes{played: map[int]bool{}, entries: append(slices.Repeat([]string{"cancelled"}, history-1), "closed", "open")}

		startScraping(t, server, opts)

		db := storetest.SQL(t, opts)
		same(t, 2, storetest.Count(t, db, "market_history"))
		same(t, history-1, storetest.Count(t, db, "intel_market_entries WHERE ingredient = 'untouched'"))
	})
}
