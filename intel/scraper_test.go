package intel_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
	"github.com/brigata-di-cucina/cucina/strategy"
)

const ample = 10 * time.Second // for a phase, so that every read fits in it

func scrapingTest(t *testing.T, test func(t *testing.T, s *scraping)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) { test(t, newScraping(t)) })
}

func TestATurnIsFiledAsItEnded(t *testing.T) {
	scrapingTest(t, func(t *testing.T, s *scraping) {
		s.play(4*time.Minute, 1) // so slowly that timed scrapes fall within it

		s.wantHistory("turn 1: balance 1500, 2 bids, meals of 4")
		turn := s.archive.History(2)[0]
		same(t, offerAt(1), turn.Offered)
		same(t, game.MealServed, turn.Meals[ownID][0].Status)
		same(t, []game.Meal{}, turn.Meals[6])
		same(t, 0, len(s.archive.History(1)))
		if time.Since(s.scraper.LastSuccess()) > 4*time.Minute {
			t.Errorf("the last success was at %v", s.scraper.LastSuccess())
		}
	})
}

func TestATurnsEndIsReadFirstAndNothingIsReadTwice(t *testing.T) {
	scrapingTest(t, func(t *testing.T, s *scraping) {
		s.phase(1, game.Waiting, ample)
		s.takeRequests()
		s.phase(1, game.Stopped, ample)
		same(t, "/restaurants", s.takeRequests()[0])
		s.outline()
		written := s.journal.Stats().Written

		s.phase(1, game.Stopped, ample)

		same(t, []string{"/restaurants", "/market/entries"}, s.takeRequests())
		s.wantHistory("turn 1: balance 1500, 2 bids, meals of 4")
		same(t, written, s.journal.Stats().Written)
	})
}

func TestPhasesOfASecondLoseNothing(t *testing.T) {
	scrapingTest(t, func(t *testing.T, s *scraping) {
		s.play(time.Second, 1, 2, 3) // and only four reads fit in each
		time.Sleep(ample)
		s.wantHistory(
			"turn 1: balance 1500, 2 bids, meals of 4",
			"turn 2: balance 2500, 2 bids, meals of 4",
			"turn 3: balance 3500, 2 bids, meals of 4")
	})
}

func TestAReadingFromTheNextTurnIsNotFiled(t *testing.T) {
	scrapingTest(t, func(t *testing.T, s *scraping) {
		s.phase(1, game.Waiting, ample)
		s.moveGame(2, game.Speaking) // the server is ahead of its stream
		s.hear(1, game.Stopped)
		time.Sleep(100 * time.Millisecond)
		s.hear(2, game.Speaking)
		time.Sleep(ample)
		s.wantHistory("turn 1: balance unknown, 2 bids, meals of 4")
	})
}

func TestNothingIsFiledUnderAGuess(t *testing.T) {
	scrapingTest(t, func(t *testing.T, s *scraping) {
		s.phase(1, game.Waiting, ample)
		s.board.Load(func(v *state.View) { v.Phase, v.Unsure = game.Stopped, true })
		s.moveGame(2, game.Serving)
		time.Sleep(10 * time.Minute)
		s.wantHistory("turn 1: balance unknown, 2 bids, meals of 0")

		s.board.Load(func(v *state.View) { v.Turn, v.Phase, v.Unsure = 2, game.Speaking, false })
		s.scraper.Nudge()
		time.Sleep(ample)
		s.wantHistory("turn 1: balance unknown, 2 bids, meals of 4")
	})
}

func TestMissedTurnsAreCaughtUpAsFarAsTheServerRemembers(t *testing.T) {
	scrapingTest(t, func(t *testing.T, s *scraping) {
		for turn := 1; turn <= 4; turn++ {
			s.moveGame(turn, game.Stopped)
		}
		s.phase(5, game.Waiting, ample)
		s.wantHistory(
			"turn 3: balance unknown, 2 bids, meals of 4",
			"turn 4: balance unknown, 2 bids, meals of 4",
			"turn 5: balance unknown, 2 bids, meals of 0")
	})
}

func TestATurnThatExpiredIsNoFailure(t *testing.T) {
	scrapingTest(t, func(t *testing.T, s *scraping) {
		s.moveGame(9, game.Serving)
		s.hear(3, game.Waiting)
		time.Sleep(ample)
		s.wantHistory()
		same(t, 0, s.logs.FilterMessage("scrape_failed").Len())
	})
}

func TestASkippedTurnIDIsNotATurn(t *testing.T) {
	scrapingTest(t, func(t *testing.T, s *scraping) {
		s.play(ample, 7, 9)
		s.wantHistory("turn 7: balance 7500, 2 bids, meals of 4", "turn 9: balance 9500, 2 bids, meals of 4")
	})
}

func TestHiddenMealsAreNotAskedForOverAndOver(t *testing.T) {
	scrapingTest(t, func(t *testing.T, s *scraping) {
		s.answer(http.StatusForbidden, func(r *http.Request) bool { return r.URL.Path == "/meals" && r.FormValue("restaurant_id") != "5" })
		s.play(ample, 1, 2)

		s.wantHistory("turn 1: balance 1500, 2 bids, meals of 1", "turn 2: balance 2500, 2 bids, meals of 1")
		meals := slices.DeleteFunc(s.takeRequests(), func(uri string) bool { return !strings.HasPrefix(uri, "/meals") })
		same(t, 2*3, len(meals)) // our own, and two refusals
		same(t, 1, s.logs.FilterMessage("meals_hidden").Len())
		same(t, 0, s.logs.FilterMessage("scrape_failed").Len())
	})
}

func TestAFailingRouteHoldsUpNoOtherAndIsTriedAgain(t *testing.T) {
	for route, want := range map[string]string{
		"/restaurants":    "turn 1: balance unknown, 2 bids, meals of 4",
		"/bid_history":    "turn 1: balance 1500, 0 bids, meals of 4",
		"restaurant_id=3": "turn 1: balance 1500, 2 bids, meals of 3",
		"/market/entries": "turn 1: balance 1500, 2 bids, meals of 4",
	} {
		t.Run(route, func(t *testing.T) {
			scrapingTest(t, func(t *testing.T, s *scraping) {
				s.answer(http.StatusInternalServerError, func(r *http.Request) bool { return strings.Contains(r.URL.RequestURI(), route) })
				s.play(ample, 1)
				s.wantHistory(want)

				s.game.edit(func() { s.game.override = nil })
				time.Sleep(time.Minute)
				s.wantHistory("turn 1: balance 1500, 2 bids, meals of 4")
			})
		})
	}
}

func TestTurnOneAfterAResetIsANewTurnOne(t *testing.T) {
	scrapingTest(t, func(t *testing.T, s *scraping) {
		s.play(ample, 1, 2)
		s.archive.StartMatch("m2")
		s.board.Load(func(v *state.View) { v.Match = "m2" })
		s.phase(1, game.Waiting, ample)

		s.wantHistory("turn 1: balance unknown, 2 bids, meals of 0")
		same(t, 4, storetest.Count(t, storetest.SQL(t, s.opts), "intel_all_bids WHERE match_id = 'm1'"))
	})
}

func TestOnlyTheWindowStaysInMemory(t *testing.T) {
	scrapingTest(t, func(t *testing.T, s *scraping) {
		const last = strategy.Window + game.HistoryWindow + 3
		for turn := 1; turn <= last; turn++ {
			s.phase(turn, game.Stopped, ample)
		}
		same(t, strategy.Window, len(s.outline()))
		same(t, last-1, s.archive.History(last)[strategy.Window-1].Turn)
		same(t, strategy.Window+game.HistoryWindow+1, s.archive.TurnsHeld())
	})
}
