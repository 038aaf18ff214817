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
func stopDuringOutage(t *testing.T, file string, records ...record.Record) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := absentStore(t)
		journal, _ := newJournal(s)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		journal.Resume(ctx, file)
		addAll(journal, records...)
		must(t, journal.Stop(ctx, file))
	})
}

func TestRecordsThatWaitOutliveStopsAndAreWrittenAtTheNextStart(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, s *store.Store) {
		file := store.UnwrittenFile(t.TempDir(), 5)
		stopDuringOutage(t, file, wholeMatch("m1")...)
		stopDuringOutage(t, file, note("m2"))
		got(got(os.Stat(file)).ok(t).Mode().Perm(), nil).is(t, 0o600)

		journal, _ := newJournal(s)
		journal.Resume(t.Context(), file)

		checkWholeMatch(t, s, "m1")
		got(s.Checkpoint(t.Context(), "arena#5", 5)).is(t, checkpoint("m1", `{"turn":3}`))
		got(s.Notes(t.Context(), "m2", 3)).is(t, []record.Note{note("m2")})
		if _, err := os.Stat(file); err == nil {
			t.Error("the file is still there")
		}
	})
}

func TestAKeptCheckpointDoesNotUndoAStandbysLaterOne(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, s *store.Store) {
		file, later := store.UnwrittenFile(t.TempDir(), 5), checkpoint("m1", `{"turn":9}`)
		later.At = later.At.Add(time.Hour)
		stopDuringOutage(t, file, checkpoint("m1", `{"turn":3}`))
		must(t, s.Write(t.Context(), later))

		journal, _ := newJournal(s)
		journal.Resume(t.Context(), file)

		got(s.Checkpoint(t.Context(), "arena#5", 5)).is(t, later)
		got(journal.Stats().Lost, nil).is(t, 0)
	})
}
