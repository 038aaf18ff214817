package daemon_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/recorded"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

// smallGame is a match that is cheap to play and still has rivals.
func smallGame(seed uint64, turns int) rig.Config {
	return rig.Config{Arena: server.Config{
		Setup: arena.Setup{Seed: seed, Seats: 3, Customers: 30, Recipes: world.Recipes(seed, 20)},
		Turns: turns, Phases: arena.Lengths{game.Stopped: 30 * time.Second},
	}}
}

// wantFlawless fails unless the turn was played in full and without a mistake.
func wantFlawless(t *testing.T, turn rules.Tally) {
	t.Helper()
	if turn.Offered == 0 || !turn.NewMenu || !turn.Opened || turn.Served == 0 || turn.Served < turn.Coverable ||
		turn.Wrong+turn.Harmful+turn.Unordered > 0 {
		t.Errorf("turn %d had a flaw: %+v", turn.Turn, turn)
	}
}

func wantNoRestarts(t *testing.T, r *rig.Rig) {
	t.Helper()
	for _, restart := range r.Logs.FilterMessage("restarting").All() {
		t.Errorf("a part failed: %v", restart.ContextMap())
	}
}

func TestPlaysEveryTurnWithoutARefusedCall(t *testing.T) {
	t.Parallel()
	rig.Simulate(t, smallGame(1, 3), func(t *testing.T, r *rig.Rig) {
		for _, turn := range r.Play() {
			wantFlawless(t, turn)
			if turn.Refused > 0 {
				t.Errorf("turn %d had %d refused calls", turn.Turn, turn.Refused)
			}
		}
		wantNoRestarts(t, r)
	})
}

func TestOneSecondPhasesAndDishesThatBeatTheirRows(t *testing.T) {
	t.Parallel()
	lengths := arena.Lengths{}
	for _, phase := range game.Phases {
		lengths[phase] = time.Second
	}
	fast := rig.Config{Arena: server.Config{
		Setup: arena.Setup{Seed: 5, Recipes: recorded.Recipes(t)},
		Turns: 2, Speed: 180, Phases: lengths, MealLag: 150 * time.Millisecond, // a dish takes 83 ms at most
	}}
	// A daemon that was told only the rate limit, and not the speed, must keep up too.
	for _, told := range []float64{fast.Arena.Speed, 1} {
		fast.Settings = func(s *config.Settings) { s.Game.Speed, s.Game.RateLimit = told, 4*fast.Arena.Speed/told }
		rig.Simulate(t, fast, func(t *testing.T, r *rig.Rig) {
			for _, turn := range r.Play() {
				if wantFlawless(t, turn); turn.Refused > 0 {
					t.Errorf("at speed %g, turn %d had %d refused calls", told, turn.Turn, turn.Refused)
				}
			}
		})
	}
}

func TestWhatItStoresAgreesWithTheArena(t *testing.T) {
	t.Parallel()
	stored := busyGame(1)
	stored.Database = true
	rig.Simulate(t, stored, func(t *testing.T, r *rig.Rig) {
		turn := r.Play()[0]
		db := storetest.SQL(t, store.Options{Dir: r.Settings.DataDir})
		if orders, served := storetest.Count(t, db, "service_log"), storetest.Count(t, db, "service_log WHERE state = 'served'"); orders != turn.Orders || served != turn.Served {
			t.Errorf("service_log has %d of %d served, and the arena %d of %d", served, orders, turn.Served, turn.Orders)
		}
		for _, table := range []string{"known_intolerances", "turn_summary", "intel_rankings", "intel_all_bids"} {
			if storetest.Count(t, db, table) == 0 {
				t.Errorf("%s is empty", table)
			}
		}
	})
}

func TestItClosesWhenTheStockRunsOut(t *testing.T) {
	t.Parallel()
	crowded := busyGame(1)
	crowded.Arena.Customers = 200
	rig.Simulate(t, crowded, func(t *testing.T, r *rig.Rig) {
		turn := r.Play()[0]
		if wantFlawless(t, turn); turn.TurnedAway == 0 {
			t.Errorf("it stayed open to the end: %+v", turn)
		}
	})
}

func TestAFloodOfNoticesDelaysNoOrder(t *testing.T) {
	t.Parallel()
	rig.Simulate(t, busyGame(1), func(t *testing.T, r *rig.Rig) {
		r.Until(1, game.Serving)
		for range 3 {
			inject(t, r, server.Flood)
			time.Sleep(2 * time.Second)
		}
		wantFlawless(t, r.Play()[0])
		for _, service := range rig.Records[record.Service](r.Process) {
			if ticket := service.Ticket; ticket.CookingAt.After(ticket.OrderedAt) {
				t.Fatalf("ticket %d waited %s", ticket.Number, ticket.CookingAt.Sub(ticket.OrderedAt))
			}
		}
	})
}

func TestADryRunDecidesAndRecordsButCallsNoTool(t *testing.T) {
	t.Parallel()
	var recording bytes.Buffer
	dry := smallGame(1, 1)
	dry.DryRun, dry.Record = true, &recording
	rig.Simulate(t, dry, func(t *testing.T, r *rig.Rig) {
		r.Until(1, game.ClosedBid)
		inject(t, r, server.DroppedStream)
		r.Play()
		if calls := r.Audit().Calls; len(calls) > 0 || r.Logs.FilterMessage("bid_placed").Len() != 1 {
			t.Errorf("calls made: %v", calls)
		}
	})
	if !strings.HasPrefix(recording.String(), "data: connected\n"+`{"type":"game_started"`) {
		t.Errorf("the recording begins %.80q", recording.String())
	}
	phases := 0
	err := gameapi.Replay(t.Context(), &recording, gameapi.Listener{Event: func(event game.Event) {
		if _, ok := event.(game.PhaseChanged); ok {
			phases++
		}
	}})
	if err != nil || phases != 4 {
		t.Errorf("replayed %d phases, want 4: %v", phases, err)
	}
}

func TestAWrongKeyEndsTheRunAndNamesTheSetting(t *testing.T) {
	t.Parallel()
	rig.Simulate(t, smallGame(1, 1), func(t *testing.T, r *rig.Rig) {
		r.Settings.Game.APIKey = "not-the-key"
		err := r.Start().Wait()
		if setting, ok := errors.AsType[*gameapi.SettingError](err); !ok || setting.Setting != "TEAM_API_KEY" {
			t.Errorf("got %v", err)
		}
	})
}

// Not parallel, so that any goroutine that is left over is the daemon's.
func TestShutdownLeavesNoGoroutine(t *testing.T) {
	before := goleak.IgnoreCurrent()
	t.Cleanup(func() { goleak.VerifyNone(t, before) })
	live := busyGame(1)
	live.Arena.Speed, live.Database, live.Blog = 200, true, true
	live.Settings = func(s *config.Settings) { s.HTTPAddr = "127.0.0.1:0" }
	r := rig.Loopback(t, live)
	r.Until(1, game.Serving)
	if err := r.Stop(); err != nil {
		t.Error(err)
	}
}
