package cli_test

import (
	"syscall"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/testkit/pgtest"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

// servedRows counts the served orders that the database holds, and its matches.
func servedRows(t *testing.T, db *store.Store) (served, matches int) {
	t.Helper()
	all, err := db.Matches(t.Context())
	if err != nil || len(all) == 0 {
		return 0, 0
	}
	tickets, err := db.Tickets(t.Context(), all[0].ID, 1)
	if err != nil {
		t.Fatal(err)
	}
	for _, ticket := range tickets {
		if ticket.State == game.TicketServed {
			served++
		}
	}
	return served, len(all)
}

// wantRecorded checks that the database holds every order once, in one match.
func (e *evening) wantRecorded(db *store.Store) {
	e.t.Helper()
	if served, matches := servedRows(e.t, db); served != e.ordered || matches != 1 {
		e.t.Errorf("the database has %d served orders and %d matches, want %d and 1", served, matches, e.ordered)
	}
}

// serveOne returns once an order is served and stored, and with it all that
// the daemon wrote earlier in the turn.
func (e *evening) serveOne(db *store.Store) {
	e.t.Helper()
	e.order(1)
	eventually(e.t, "the order is stored as served", func() bool {
		served, _ := servedRows(e.t, db)
		return served == e.ordered
	})
}

func (e *evening) database(url string) *store.Store {
	return storetest.Open(e.t, store.Options{URL: config.Secret(url), Dir: e.Settings.DataDir, ReadOnly: true})
}

func TestAfterKill9ARestartFinishesTheService(t *testing.T) {
	t.Parallel()
	e := newEvening(t)
	db, first := e.database(""), e.run()
	e.openDoors()
	e.serveOne(db)
	e.startCooking(2)

	first.kill()
	e.order(2) // nobody hears of these
	e.holdMeals.Store(false)
	second := e.run()

	e.wantAllServed()
	second.awaitLog("checkpoint_restored")
	second.signal(syscall.SIGTERM)
	second.wantExit(0)
	e.wantRecorded(db)
}

func TestAStandbyTakesOverInMidService(t *testing.T) {
	t.Parallel()
	for name, databaseURL := range map[string]func(testing.TB) string{
		"SQLite": func(testing.TB) string { return "" }, "PostgreSQL": pgtest.URL,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			url := databaseURL(t)
			e := newEvening(t, "DATABASE_URL="+url)
			db, first := e.database(url), e.run()
			e.openDoors()
			e.serveOne(db)

			streams, standby := e.streams.Load(), e.run()
			standby.systemd.Await(t, "READY=1")
			standby.awaitLog("standing_by")
			standby.systemd.Await(t, "WATCHDOG=1")
			e.startCooking(2)
			if e.streams.Load() != streams {
				t.Error("the standby asked for the stream")
			}

			first.kill()
			e.order(1)
			e.wantAllServed()
			standby.awaitLog("taking_over")
			standby.signal(syscall.SIGTERM)
			standby.wantExit(0)
			e.wantRecorded(db)
		})
	}
}

func TestServiceGoesOnThroughAPostgreSQLRestart(t *testing.T) {
	t.Parallel()
	postgres := pgtest.New(t)
	url := postgres.NewDatabase(t)
	e := newEvening(t, "DATABASE_URL="+url)
	daemon := e.run()
	e.openDoors()
	e.serveOne(e.database(url))
	e.startCooking(1)

	postgres.Stop()
	e.order(2)
	e.wantAllServed()
	daemon.awaitLog("database_unavailable")

	postgres.Start(t)
	daemon.awaitLog("database_back")
	db := e.database(url)
	e.serveOne(db)
	daemon.signal(syscall.SIGTERM)
	daemon.wantExit(0)
	e.wantRecorded(db)
}

// The frozen daemon keeps its stream, so its standby has to play without one.
func TestAFrozenDaemonsStandbyServesAndTheThawedOneCallsNoTool(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	e := newEvening(t, "DATABASE_URL="+url)
	db, first := e.database(url), e.run()
	e.openDoors()
	e.serveOne(db)
	standby := e.run()
	standby.awaitLog("standing_by")

	first.signal(syscall.SIGSTOP)
	standby.awaitLog("taking_over")
	e.order(2)
	e.wantAllServed()
	first.signal(syscall.SIGCONT)
	first.wantExit(1)
	standby.awaitLog("connected")
	e.serveOne(db)
	if cooked := len(e.Calls(game.ToolPrepareDish)); cooked != e.ordered {
		t.Errorf("%d dishes were cooked for %d orders", cooked, e.ordered)
	}
}
