package intel_test

import (
	"bytes"
	"errors"
	"fmt"
	"testing"

	"github.com/brigata-di-cucina/cucina/intel"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
	"github.com/brigata-di-cucina/cucina/strategy"
)

func storeTurns(t *testing.T, s *store.Store, match string, turns int) {
	records := []record.Record{record.Match{ID: match, TeamID: ownID}}
	for turn := 1; turn <= turns; turn++ {
		records = append(records, record.Offer{Match: match, Turn: turn, Bids: offerAt(turn)})
	}
	require(t, s.Write(t.Context(), records...))
}

// span says which turns a history holds, of an earlier match and of this one.
func span(history []strategy.TurnRecord) string {
	turns := map[bool][]int{}
	for _, turn := range history {
		turns[turn.Earlier] = append(turns[turn.Earlier], turn.Turn)
	}
	return fmt.Sprint(turns[true], turns[false])
}

func TestAWarmStart(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		storeTurns(t, s, "yesterday", 20)
		storeTurns(t, s, "today", 14)
		var file bytes.Buffer
		_, err := s.Export(ctx, "yesterday", &file)
		require(t, err)
		imported, err := s.Import(ctx, &file)
		require(t, err)

		t.Run("comes first, and gives way to the match's own turns", func(t *testing.T) {
			archive := intel.NewArchive(ownID)
			require(t, archive.Load(ctx, s, "today", imported.Match))
			history := archive.History(15)
			same(t, "[19 20] [1 2 3 4 5 6 7 8 9 10 11 12 13 14]", span(history))
			same(t, offerAt(19), history[0].Offered)
		})

		t.Run("holds after a reset", func(t *testing.T) {
			archive := intel.NewArchive(ownID)
			require(t, archive.Load(ctx, s, "today", "yes"))
			archive.StartMatch("tomorrow")
			same(t, "[5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20] []", span(archive.History(1)))
		})

		t.Run("holds when the reset comes first", func(t *testing.T) {
			archive := intel.NewArchive(ownID)
			archive.StartMatch("tomorrow")
			require(t, archive.Load(ctx, s, "today", "yesterday"))
			same(t, "[5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20] []", span(archive.History(9)))
		})

		t.Run("from the match itself adds nothing", func(t *testing.T) {
			archive := intel.NewArchive(ownID)
			require(t, archive.Load(ctx, s, "today", "today"))
			same(t, "[] [1 2]", span(archive.History(3)))
		})

		t.Run("from an unknown match is an error that loses nothing else", func(t *testing.T) {
			archive := intel.NewArchive(ownID)
			if err := archive.Load(ctx, s, "today", "never"); !errors.Is(err, store.ErrNotFound) {
				t.Errorf("got %v, want ErrNotFound", err)
			}
			same(t, "[] [1 2]", span(archive.History(3)))
		})
	})
}

func TestALateLoadKeepsWhatWasLearntMeanwhile(t *testing.T) {
	scrapingTest(t, func(t *testing.T, s *scraping) {
		s.play(ample, 5)
		stale := game.Moment{Match: matchOne, Turn: 5, Phase: game.Stopped}
		require(t, s.store.Write(t.Context(), record.Offer{Match: matchOne, Turn: 1, Bids: offerAt(1)},
			record.Standings{Moment: stale, Restaurants: []game.Restaurant{{ID: 3, Balance: 1}}}))

		require(t, s.archive.Load(t.Context(), s.store, matchOne, ""))

		s.wantHistory("turn 1: balance unknown, 0 bids, meals of 0", "turn 5: balance 5500, 2 bids, meals of 4")
	})
}

func TestFactsEndWithTheirMatch(t *testing.T) {
	t.Parallel()
	s, archive := storetest.New(t), intel.NewArchive(ownID)
	feast := record.Fact{Match: "m1", Slug: "feast", Fact: game.Fact{Turn: 1, Subject: game.AboutCustomers, Factor: 2}}
	drought := record.Fact{Match: "m1", Slug: "drought", Fact: game.Fact{Turn: 2, Subject: game.AboutSupply, Factor: 0.5}}
	require(t, s.Write(t.Context(), drought, feast, record.Fact{Match: "m0", Slug: "earlier"}))

	for range 2 {
		require(t, archive.Load(t.Context(), s, "m1", ""))
		same(t, []game.Fact{feast.Fact, drought.Fact}, archive.Facts())
	}
	archive.StartMatch("m2")
	require(t, archive.Load(t.Context(), s, "m1", "")) // which has come too late
	same(t, nil, archive.Facts())
}
