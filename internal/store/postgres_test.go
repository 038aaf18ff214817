package store_test

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/pgtest"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

func options(url string) store.Options { return store.Options{URL: config.Secret(url)} }

func wantTry(t *testing.T, who string, lock *store.Lock, want bool) {
	t.Helper()
	if held, err := lock.Try(t.Context()); held != want || err != nil {
		t.Fatalf("%s got the lock: %v, %v; want %v", who, held, err, want)
	}
}

func wantWait(t *testing.T, lock *store.Lock) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	must(t, lock.Wait(ctx))
}

// database is an empty database for a test that runs in parallel.
func database(t *testing.T) string {
	url := pgtest.URL(t) // before Parallel, so that the tests share one server
	t.Parallel()
	return url
}

func TestADaemonTakesTheLockFromItsOwnOrphan(t *testing.T) {
	url := database(t)
	proxy := pgtest.NewProxy(t, url, 0)
	holder, twin := newLock(t, options(proxy.URL), 5), newLock(t, options(url), 5)
	holder.Hurry(100*time.Millisecond, time.Hour)
	wantTry(t, "the holder", holder, true)

	proxy.Silence()
	wantTry(t, "the twin, beside the orphan,", twin, false)
	// The orphan takes a moment to end, which Keep allows for.
	wantWait(t, holder)
	wantTry(t, "the twin", twin, false)
}

func TestTheOrphanOfADeadDaemonExpiresAndItsSuccessorIsLeftAlone(t *testing.T) {
	url := database(t)
	proxy := pgtest.NewProxy(t, url, 0)
	earlier, successor := newLock(t, options(proxy.URL), 5), newLock(t, options(url), 5)
	earlier.Hurry(100*time.Millisecond, 500*time.Millisecond)
	wantTry(t, "the first daemon", earlier, true)

	proxy.Silence()
	wantWait(t, successor)

	wantTry(t, "the first daemon, come back,", earlier, false)
	wantTry(t, "the successor", successor, true)
}

func TestTheLockDoesNotHoldBackVacuum(t *testing.T) {
	url := database(t)
	wantTry(t, "the daemon", newLock(t, options(url), 5), true)
	if n := storetest.Count(t, storetest.SQL(t, options(url)), `pg_stat_activity
		WHERE datname = current_database() AND state = 'idle in transaction' AND backend_xmin IS NULL AND backend_xid IS NULL`); n != 1 {
		t.Errorf("%d open transactions leave VACUUM free, want the lock's", n)
	}
}

func TestAWriteThatDiedHalfSentBlocksNoLaterOne(t *testing.T) {
	url := database(t)
	proxy := pgtest.NewProxy(t, url, 0)
	s := storetest.Open(t, options(proxy.URL))
	write := func(patience time.Duration) error {
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		defer cancel()
		return s.Write(ctx, record.Checkpoint{TeamID: 5, Match: "m1", State: []byte(`{}`)})
	}
	must(t, write(time.Minute))

	proxy.SilenceMidWrite()
	if err := write(2500 * time.Millisecond); err == nil {
		t.Fatal("the write got through")
	}
	must(t, write(time.Minute))
}

func TestAnAuctionIsStoredInAFewRoundTrips(t *testing.T) {
	url := database(t)
	must(t, storetest.Open(t, options(url)).Ready(t.Context()))
	proxy := pgtest.NewProxy(t, url, 100*time.Millisecond)
	journal := store.NewJournal(storetest.Open(t, options(proxy.URL)), zap.NewNop())
	auction := record.Auction{Match: "m1", Turn: 1}
	for id := range 1609 {
		auction.Bids = append(auction.Bids, game.BidRecord{ID: id, RestaurantID: id % 26, Ingredient: "Slurm", Price: 3, Quantity: 1, Status: game.BidBought})
	}

	journal.Add(auction)
	for range 200 {
		journal.Add(record.Step{Moment: game.Moment{Match: "m1", Turn: 1}})
	}
	must(t, journal.Flush(t.Context()))

	db := storetest.SQL(t, options(url))
	if bids, steps := storetest.Count(t, db, "intel_all_bids"), storetest.Count(t, db, "steps"); bids != 1609 || steps != 200 {
		t.Errorf("%d bids and %d steps are stored", bids, steps)
	}
	t.Logf("%d round trips", proxy.RoundTrips())
	if trips := proxy.RoundTrips(); trips > 12 {
		t.Errorf("it took %d round trips", trips)
	}
}

func TestBehindPgBouncerOneDaemonPlaysAndAllIsStored(t *testing.T) {
	url := pgtest.PgBouncer(t, database(t), "transaction")
	var daemons sync.WaitGroup
	for team := range 3 {
		s := storetest.Open(t, options(url))
		daemons.Go(func() {
			for range 5 {
				err := s.Write(t.Context(), record.Checkpoint{TeamID: team, Match: "m1", State: []byte(`{}`)})
				if _, readErr := s.Checkpoint(t.Context(), "arena#5", team); err != nil || readErr != nil {
					t.Errorf("write: %v; read: %v", err, readErr)
				}
			}
		})
	}
	daemons.Wait()
	_, err := storetest.Open(t, store.Options{URL: config.Secret(url), ReadOnly: true}).Checkpoint(t.Context(), "arena#5", 0)
	must(t, err)

	holder, twin := newLock(t, options(url), 5), newLock(t, options(url), 5)
	for range 3 {
		wantTry(t, "the holder", holder, true)
		wantTry(t, "the twin", twin, false)
	}
	holder.Release()
	wantWait(t, twin)
}

func TestAPoolerWithoutTransactionsIsRefusedByName(t *testing.T) {
	url := pgtest.PgBouncer(t, database(t), "statement")
	_, lockErr := newLock(t, options(url), 5).Try(t.Context())
	for _, err := range []error{lockErr, storetest.Open(t, options(url)).Ready(t.Context())} {
		if !errors.Is(err, store.ErrNoTransactions) {
			t.Errorf("got %v, want ErrNoTransactions", err)
		}
	}
}
