package store_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

// The cases share one database of each kind, and each has a match of its own.
func TestRecords(t *testing.T) {
	t.Parallel()
	storetest.BothOptions(t, func(t *testing.T, opts store.Options) {
		s, db, ctx := storetest.Open(t, opts), storetest.SQL(t, opts), t.Context()

		t.Run("read back as written, however often that is", func(t *testing.T) {
			must(t, s.Write(ctx, wholeMatch("m1")...))
			must(t, s.Write(ctx, wholeMatch("m1")...))

			checkWholeMatch(t, s, "m1")
			got(s.Checkpoint(ctx, "arena#5", 5)).is(t, checkpoint("m1", `{"turn":3}`))
			got(s.Profiles(ctx, "m1")).is(t, []record.Profile{profile("m1")})
			got(s.Matches(ctx)).is(t, []store.Match{{ID: "m1", TeamID: 5, StartedAt: noon, Turns: 1, Balance: 4300}})
		})

		t.Run("give rankings, benchmarks and traffic", func(t *testing.T) {
			for _, row := range []string{
				"intel_rankings WHERE restaurant_id = 6 AND rank = 2 AND balance = 4000",
				"intel_competitor_menus WHERE restaurant_id = 5 AND dishes = 2 AND median_price = 210",
				"intel_price_benchmarks WHERE buyers = 2 AND units = 40 AND min_price = 2 AND max_price = 4 AND avg_winning_price = 3.5",
				"intel_competitor_traffic WHERE restaurant_id = 6 AND arrived = 0",
				"market_history WHERE entry_id = 12 AND status = 'cancelled' AND turn_id = 3",
			} {
				if n := storetest.Count(t, db, row); n != 1 {
					t.Errorf("%d rows in %s", n, row)
				}
			}
		})

		t.Run("of two matches do not mix", func(t *testing.T) {
			other := game.Ticket{Number: 1, Customer: "Bo Tern", State: game.TicketCooking}
			must(t, s.Write(ctx, record.Service{Match: "m2", Turn: 3, Ticket: other}))

			got(s.Tickets(ctx, "m2", 3)).is(t, []game.Ticket{other})
			checkWholeMatch(t, s, "m1")
			if history := got(s.History(ctx, "m2", 5)).ok(t); len(history) != 0 {
				t.Errorf("the new match has a history: %v", history)
			}
			if _, err := s.Summary(ctx, "m2", 0); !errors.Is(err, store.ErrNotFound) {
				t.Errorf("the new match's summary: %v", err)
			}
		})

		t.Run("replace their earlier versions", func(t *testing.T) {
			later, early := summary, ticket
			later.Turn, early.State = 4, game.TicketCooking
			must(t, s.Write(ctx, record.Service{Match: "m3", Turn: 3, Ticket: early}, record.Service{Match: "m3", Turn: 3, Ticket: ticket},
				record.Summary{Match: "m3", Summary: later}, record.Summary{Match: "m3", Summary: summary}, checkpoint("m3", `{"turn":4}`)))

			got(s.Tickets(ctx, "m3", 3)).is(t, []game.Ticket{ticket})
			got(s.Checkpoint(ctx, "arena#5", 5)).is(t, checkpoint("m3", `{"turn":4}`))
			got(s.Summary(ctx, "m3", 0)).is(t, later)
		})

		t.Run("that are notes expire", func(t *testing.T) {
			got(s.Notes(ctx, "m1", 5)).is(t, []record.Note{note("m1")})
			got(s.Notes(ctx, "m1", 6)).is(t, nil)
		})

		t.Run("made in one instant keep their order", func(t *testing.T) {
			must(t, s.Write(ctx, message("m4", "one"), message("m4", "two"), message("m4", "two"), message("m4", "three")))
			got(s.Messages(ctx, "m4", 6, 3)).is(t, []record.Message{message("m4", "two"), message("m4", "two"), message("m4", "three")})
		})

		t.Run("may hold NUL, invalid UTF-8 and arguments that are not JSON", func(t *testing.T) {
			babble := step("m5", "\x00")
			babble.Arguments = json.RawMessage("{oops\x00")
			must(t, s.Write(ctx, message("m5", "a\x00b\xffc"), babble, checkpoint("m5", `{"text":"\u0000"}`)))

			got(s.Messages(ctx, "m5", 6, 1)).is(t, []record.Message{message("m5", "a\uFFFDb\uFFFDc")})
			got(s.Checkpoint(ctx, "arena#5", 5)).is(t, checkpoint("m5", `{"text":"\u0000"}`))
			got(s.Tickets(ctx, "m\x00", 1)).is(t, nil)
			if storetest.Count(t, db, `steps WHERE arguments LIKE '"{oops%"'`) != 1 {
				t.Error("the arguments were not kept as a JSON string")
			}
		})

		t.Run("of a mid-turn reading are not history", func(t *testing.T) {
			must(t, s.Write(ctx, record.Standings{Moment: serving("m6"), Restaurants: turnThree.Restaurants}))
			if history := got(s.History(ctx, "m6", 5)).ok(t); len(history) != 0 {
				t.Errorf("history: %v", history)
			}
		})
	})
}

func TestAMatchIsNamedByItsIDTheStartOfItOrNothing(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		must(t, s.Write(ctx, record.Match{ID: "m10", StartedAt: noon.Add(-time.Hour)}, record.Match{ID: "m1", StartedAt: noon},
			record.Match{ID: "night", StartedAt: noon.Add(time.Hour)}))
		for name, want := range map[string]string{"": "night", "ni": "night", "m1": "m1"} {
			if match := got(s.FindMatch(ctx, name)).ok(t); match.ID != want {
				t.Errorf("%q names %s, want %s", name, match.ID, want)
			}
		}
		_, err := s.FindMatch(ctx, "m")
		wantError(t, err, "could be any of m1, m10")
		_, err = s.FindMatch(ctx, "x")
		wantError(t, err, "holds night, m1, m10")
	})
}

func wantError(t *testing.T, err error, phrase string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), phrase) {
		t.Errorf("got the error %v, want one that says %q", err, phrase)
	}
}
