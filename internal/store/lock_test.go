package store_test

import (
	"context"
	"errors"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/testkit/pgtest"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

// newLock gives a daemon of its own a team's lock.
func newLock(t *testing.T, opts store.Options, teamID int) *store.Lock {
	lock := storetest.Open(t, opts).Lock(game.NewID("http://arena", teamID))
	t.Cleanup(lock.Release)
	return lock
}

// start runs work until it returns or stop is called. Stop gives its error.
func start(t *testing.T, work func(context.Context) error) (done <-chan struct{}, stop func() error) {
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan struct{})
	var err error
	go func() { err = work(ctx); close(ended) }()
	stop = func() error { cancel(); <-ended; return err }
	t.Cleanup(func() { _ = stop() })
	return ended, stop
}

func TestAStandbyGetsTheLockWhenItsHolderGoes(t *testing.T) {
	t.Parallel()
	storetest.BothOptions(t, func(t *testing.T, opts store.Options) {
		holder, standby := newLock(t, opts, 5), newLock(t, opts, 5)
		got(holder.Try(t.Context())).is(t, true)
		got(holder.Try(t.Context())).is(t, true)
		got(standby.Try(t.Context())).is(t, false)
		got(newLock(t, opts, 6).Try(t.Context())).is(t, true)
		elsewhere := storetest.Open(t, opts).Lock(game.NewID("http://practice", 5))
		defer elsewhere.Release()
		got(elsewhere.Try(t.Context())).is(t, true)

		holder.Release()
		must(t, standby.Wait(t.Context()))

		if err := holder.Keep(t.Context()); !errors.Is(err, store.ErrLockLost) {
			t.Errorf("the old holder got %v, want ErrLockLost", err)
		}
	})
}

func TestAPostgresRestartLosesNeitherWritesNorTheLock(t *testing.T) {
	t.Parallel()
	server := pgtest.New(t)
	opts := store.Options{URL: config.Secret(server.NewDatabase(t))}
	s, holder, standby := storetest.Open(t, opts), newLock(t, opts, 5), newLock(t, opts, 5)
	journal, _ := newJournal(s)
	serve(t, journal)
	journal.Add(step("m1", "before"))
	must(t, journal.Flush(t.Context()))
	got(holder.Try(t.Context())).is(t, true)
	got(standby.Try(t.Context())).is(t, false)
	_, stopKeeping := start(t, holder.Keep)
	tookOver, _ := start(t, standby.Wait)

	server.Stop()
	addAll(journal, wholeMatch("m1")...)
	eventually(t, "the journal misses the database", func() bool { return journal.Stats().Error != "" })
	server.Start(t)
	must(t, journal.Flush(t.Context()))

	checkWholeMatch(t, s, "m1")
	db := storetest.SQL(t, opts)
	if n := storetest.Count(t, db, "steps"); n != 2 {
		t.Errorf("%d steps, want 2", n)
	}
	// A standby that only touches the lock never pings the server while it has it.
	eventually(t, "the lock is kept again", func() bool {
		return storetest.Count(t, db, `pg_locks JOIN pg_stat_activity USING (pid) WHERE locktype = 'advisory' AND mode = 'ExclusiveLock' AND query LIKE '%ping%'`) == 1
	})
	if err := stopKeeping(); !errors.Is(err, context.Canceled) {
		t.Fatalf("the holder got %v", err)
	}
	got(holder.Try(t.Context())).is(t, true)
	holder.Release()
	<-tookOver
}
