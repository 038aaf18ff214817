package store_test

import (
	"context"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

// stopDuringOutage runs a journal whose database never answers.
func stopDuringOutage(t *testing.T, dir string, records ...record.Record) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := absentStore(t)
		journal, _ := newJournal(s)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		journal.Resume(ctx, dir)
		addAll(journal, records...)
		must(t, journal.Stop(ctx, dir))
	})
}

func TestRecordsThatWaitOutliveStopsAndAreWrittenAtTheNextStart(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, s *store.Store) {
		dir := t.TempDir()
		stopDuringOutage(t, dir, wholeMatch("m1")...)
		stopDuringOutage(t, dir, note("m2"))
		kept := got(os.ReadDir(dir)).ok(t)
		got(len(kept), nil).is(t, 1)
		got(got(kept[0].Info()).ok(t).Mode().Perm(), nil).is(t, 0o600)

		journal, _ := newJournal(s)
		journal.Resume(t.Context(), dir)

		checkWholeMatch(t, s, "m1")
		got(s.Checkpoint(t.Context(), "arena#5", 5)).is(t, checkpoint("m1", `{"turn":3}`))
		got(s.Notes(t.Context(), "m2", 3)).is(t, []record.Note{note("m2")})
		got(len(got(os.ReadDir(dir)).ok(t)), nil).is(t, 0)
	})
}

func TestAKeptCheckpointDoesNotUndoAStandbysLaterOne(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, s *store.Store) {
		dir, later := t.TempDir(), checkpoint("m1", `{"turn":9}`)
		later.At = later.At.Add(time.Hour)
		stopDuringOutage(t, dir, checkpoint("m1", `{"turn":3}`))
		must(t, s.Write(t.Context(), later))

		journal, _ := newJournal(s)
		journal.Resume(t.Context(), dir)

		got(s.Checkpoint(t.Context(), "arena#5", 5)).is(t, later)
		got(journal.Stats().Lost, nil).is(t, 0)
	})
}
