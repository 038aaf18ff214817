package store_test

import (
	"context"
	"database/sql/driver"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"
	"modernc.org/sqlite"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

func newJournal(s *store.Store) (*store.Journal, *observer.ObservedLogs) {
	core, logs := observer.New(zap.InfoLevel)
	return store.NewJournal(s, zap.New(core)), logs
}

func serve(t *testing.T, journal *store.Journal) {
	var serving sync.WaitGroup
	serving.Go(func() { _ = journal.Serve(t.Context()) })
	t.Cleanup(serving.Wait)
}

func addAll(journal *store.Journal, records ...record.Record) {
	for _, r := range records {
		journal.Add(r)
	}
}

// absentStore returns a store whose folder cannot be made until restore is called.
func absentStore(t *testing.T) (s *store.Store, restore func()) {
	dir, real := filepath.Join(t.TempDir(), "data"), storetest.Dir(t)
	must(t, os.WriteFile(dir, nil, 0o600))
	return storetest.Open(t, store.Options{Dir: dir}), func() {
		must(t, os.Remove(dir))
		must(t, os.Rename(real, dir))
	}
}

func TestWritesWaitOutAnOutage(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		s, restore := absentStore(t)
		journal, logs := newJournal(s)
		observed := 0
		journal.Observe(func(record.Record) { observed++ })
		serve(t, journal)

		addAll(journal, wholeMatch("m1")...)
		time.Sleep(time.Minute)
		if stats := journal.Stats(); stats.Queued != observed || stats.Queued != len(wholeMatch("m1")) || stats.Error == "" {
			t.Errorf("during the outage: %+v, with %d observed", stats, observed)
		}
		restore()
		time.Sleep(5 * time.Second)

		checkWholeMatch(t, s, "m1")
		if stats := journal.Stats(); stats.Queued+stats.QueuedBytes+stats.Lost != 0 || stats.Error != "" {
			t.Errorf("after the outage: %+v", stats)
		}
		if all := logs.All(); len(all) != 2 || all[0].Message != "database_unavailable" || all[1].Message != "database_back" {
			t.Errorf("the log: %v", all)
		}
	})
}

func TestAFullQueueShedsTheLeastValuableAndCountsIt(t *testing.T) {
	t.Parallel()
	journal, logs := newJournal(storetest.New(t))
	addAll(journal, wholeMatch("m1")...)
	const calls = 40
	prompt := strings.Repeat("x", 1<<20)
	for i := range calls {
		journal.Add(record.ModelCall{Moment: serving("m1"), Prompt: prompt})
		if bytes := journal.Stats().QueuedBytes; bytes > 8<<20 {
			t.Fatalf("the queue holds %d bytes after %d calls", bytes, i)
		}
	}

	stats := journal.Stats()
	// The match's own model call was the oldest, and is the only part of it to go.
	if kept := len(wholeMatch("m1")) - 1 + 7; stats.Queued != kept || stats.Lost != calls-7+1 {
		t.Errorf("got %+v, want %d kept and the rest counted as lost", stats, kept)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	wantError(t, journal.Flush(ended), fmt.Sprintf("%d records are not written", stats.Queued))
	if lost := logs.FilterMessage("records_lost").FilterField(zap.Int("records", stats.Lost)); lost.Len() != 1 {
		t.Errorf("the log: %v", logs.All())
	}
}

func TestWaitingVersionsOfOneThingCoalesce(t *testing.T) {
	t.Parallel()
	s := storetest.New(t)
	journal, _ := newJournal(s)
	for i := range 500 {
		changing, figures, thought := ticket, summary, note("m1")
		changing.Price, figures.Revenue, thought.LastTurn = i, i, i
		addAll(journal, checkpoint("m1", fmt.Sprint(i)), record.Service{Match: "m1", Turn: 3, Ticket: changing},
			record.Summary{Match: "m1", Summary: figures}, thought)
	}
	must(t, journal.Flush(t.Context()))

	if stats := journal.Stats(); stats.Written != 4 || stats.Lost != 0 {
		t.Errorf("got %+v, want four writes", stats)
	}
	got(s.Checkpoint(t.Context(), "arena#5", 5)).is(t, checkpoint("m1", "499"))
}

func TestCheckpointsAndTicketsGoAheadOfABacklog(t *testing.T) {
	t.Parallel()
	opts := store.Options{Dir: storetest.Dir(t)}
	// The trigger lets the backlog in only once the urgent rows are there.
	db := storetest.SQL(t, opts)
	got(db.Exec(`CREATE TRIGGER urgent_first BEFORE INSERT ON intel_all_bids
		WHEN NOT EXISTS (SELECT 1 FROM checkpoints, service_log) BEGIN SELECT RAISE(ABORT, 'too early'); END`)).ok(t)
	journal, _ := newJournal(storetest.Open(t, opts))

	addAll(journal, record.Auction{Match: "m1", Turn: 3, Bids: turnThree.Bids}, checkpoint("m1", "1"), record.Service{Match: "m1", Ticket: ticket})
	must(t, journal.Flush(t.Context()))

	if n := storetest.Count(t, db, "intel_all_bids"); n != len(turnThree.Bids) {
		t.Errorf("%d bids were written: %+v", n, journal.Stats())
	}
}

func TestABadRecordHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	storetest.BothOptions(t, func(t *testing.T, opts store.Options) {
		s, db := storetest.Open(t, opts), storetest.SQL(t, opts)
		must(t, s.Ready(t.Context()))
		got(db.Exec(`CREATE UNIQUE INDEX one_of_each ON steps (detail)`)).ok(t)
		journal, logs := newJournal(s)

		addAll(journal, step("m1", "ok"), // the database rejects the second of these
			record.Summary{Match: "m1", Summary: game.Summary{Forecast: game.Forecast{Revenue: math.NaN()}}},
			checkpoint("m1", "{not JSON"), step("m1", strings.Repeat("x", 5<<20)), nil)
		addAll(journal, wholeMatch("m1")...)
		must(t, journal.Flush(t.Context()))

		checkWholeMatch(t, s, "m1")
		if stats := journal.Stats(); stats.Lost != 5 || stats.Queued != 0 || stats.Error != "" {
			t.Errorf("got %+v, want five lost", stats)
		}
		if logs.FilterMessage("records_lost").FilterField(zap.Int("total", 5)).Len() != 1 {
			t.Errorf("the log: %v", logs.All())
		}
	})
}

// eventually waits for a real database, which no virtual clock can hurry.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func init() {
	sqlite.MustRegisterScalarFunction("dawdle", 0, func(*sqlite.FunctionContext, []driver.Value) (driver.Value, error) {
		time.Sleep(200 * time.Millisecond)
		return nil, nil
	})
}

// The steps together take longer than a write may, and so does the auction alone.
func TestASlowDatabaseStillGetsEveryRecord(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		opts := store.Options{Dir: storetest.Dir(t)}
		db := storetest.SQL(t, opts)
		journal, _ := newJournal(storetest.Open(t, opts))
		for _, table := range []string{"steps", "intel_all_bids"} {
			got(db.Exec("CREATE TRIGGER slow_" + table + " BEFORE INSERT ON " + table + " BEGIN SELECT dawdle(); END")).ok(t)
		}
		auction := record.Auction{Match: "m1", Turn: 1}
		for id := range 100 {
			auction.Bids = append(auction.Bids, game.BidRecord{ID: id})
			journal.Add(record.Step{Moment: game.Moment{Match: "m1", Turn: 1}})
		}
		journal.Add(auction)

		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
		defer cancel()
		must(t, journal.Flush(ctx))

		if bids, steps := storetest.Count(t, db, "intel_all_bids"), storetest.Count(t, db, "steps"); bids != 100 || steps != 100 {
			t.Errorf("%d bids and %d steps are stored", bids, steps)
		}
	})
}

func TestWritesWaitForALockedSQLite(t *testing.T) {
	t.Parallel()
	opts := store.Options{Dir: storetest.Dir(t)}
	intruder := got(storetest.SQL(t, opts).Conn(t.Context())).ok(t)
	defer intruder.Close()
	got(intruder.ExecContext(t.Context(), "BEGIN IMMEDIATE")).ok(t)
	s := storetest.Open(t, opts)
	journal, _ := newJournal(s)
	serve(t, journal)

	addAll(journal, wholeMatch("m1")...)
	eventually(t, "the journal meets the lock", func() bool { return strings.Contains(journal.Stats().Error, "locked") })
	got(intruder.ExecContext(t.Context(), "COMMIT")).ok(t)
	must(t, journal.Flush(t.Context()))

	checkWholeMatch(t, s, "m1")
}

// limitPages makes a SQLite store fill up, as it would on a full disk. The limit
// belongs to a connection, and a store that only writes has just one.
func limitPages(t *testing.T, s *store.Store, pages int) {
	must(t, s.Exec(t.Context(), fmt.Sprintf("PRAGMA max_page_count = %d", pages)))
}

func TestWritesWaitForAFullSQLite(t *testing.T) {
	t.Parallel()
	s := storetest.New(t)
	limitPages(t, s, 1)
	journal, _ := newJournal(s)

	long := message("m1", strings.Repeat("long ", 10_000))
	journal.Add(long)
	flushed := make(chan error, 1)
	go func() { flushed <- journal.Flush(t.Context()) }() // Serve would check the file on a second connection
	eventually(t, "the database is full", func() bool { return strings.Contains(journal.Stats().Error, "full") })
	limitPages(t, s, 1_000_000)
	must(t, <-flushed)

	got(s.Messages(t.Context(), "m1", 6, 9)).is(t, []record.Message{long})
}

func BenchmarkJournalAdd(b *testing.B) {
	journal, _ := newJournal(storetest.New(b))
	r := step("m1", "ok")
	for b.Loop() {
		journal.Add(r)
	}
}
