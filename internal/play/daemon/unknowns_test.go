package daemon_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

// The arena settles each thing that is unknown of the real game in one way.
// These tests make it fall the other.

// quirk answers a request in the arena's place, and reports whether it did.
type quirk func(w http.ResponseWriter, r *http.Request, arena http.Handler) bool

func (q quirk) wrap(arena http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !q(w, r, arena) {
			arena.ServeHTTP(w, r)
		}
	})
}

func turnAsked(r *http.Request) int {
	turn, _ := strconv.Atoi(r.URL.Query().Get("turn_id"))
	return turn
}

func futureTurns(current, code int, body string) quirk {
	return func(w http.ResponseWriter, r *http.Request, _ http.Handler) bool {
		if turnAsked(r) > current {
			http.Error(w, body, code)
		}
		return turnAsked(r) > current
	}
}

func noHistoryWindow(current int) quirk {
	return func(w http.ResponseWriter, r *http.Request, _ http.Handler) bool {
		turn := turnAsked(r)
		if turn == 0 || turn >= current {
			return false
		}
		rows := []map[string]any{}
		if r.URL.Path == "/bid_history" {
			rows = append(rows, map[string]any{"turnId": turn, "status": "COMPLETED"})
		}
		_ = json.NewEncoder(w).Encode(rows)
		return true
	}
}

func noBidHistory(w http.ResponseWriter, r *http.Request, _ http.Handler) bool {
	if r.URL.Path == "/bid_history" {
		fmt.Fprint(w, "[]")
	}
	return r.URL.Path == "/bid_history"
}

// ourRestaurant edits what the game shows of it.
func ourRestaurant(edit func(me map[string]any)) quirk {
	return func(w http.ResponseWriter, r *http.Request, arena http.Handler) bool {
		if r.URL.Path != "/restaurant/1" {
			return false
		}
		reply, me := httptest.NewRecorder(), map[string]any{}
		arena.ServeHTTP(reply, r)
		_ = json.Unmarshal(reply.Body.Bytes(), &me)
		edit(me)
		_ = json.NewEncoder(w).Encode(me)
		return true
	}
}

// during returns a switch that is on for a while as each phase of a kind begins.
func during(config *rig.Config, phase game.Phase, length time.Duration) func() bool {
	var began atomic.Int64
	config.Arena.OnPhase = func(_ int, entered game.Phase) {
		if entered == phase {
			began.Store(time.Now().UnixNano())
		}
	}
	return func() bool { return time.Since(time.Unix(0, began.Load())) < length }
}

func quietGame(firstTurn, turns int) rig.Config {
	config := busyGame(turns)
	config.Arena.FirstTurn, config.Arena.Customers = firstTurn, 6
	return config
}

func wantReconciled(t *testing.T, r *rig.Rig, turns int) {
	t.Helper()
	summaries := rig.Records[record.Summary](r.Process)
	if len(summaries) != turns {
		t.Fatalf("%d summaries, want %d", len(summaries), turns)
	}
	for _, s := range summaries {
		if accounts := s.Summary.Accounts; !accounts.Checked || accounts.Unexplained != 0 || s.Match != summaries[0].Match {
			t.Errorf("turn %d of match %s: %+v", s.Summary.Turn, s.Match, accounts)
		}
	}
}

func TestTheTurnIsFoundHoweverOtherIdsAreAnswered(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		turn   int
		quirk  quirk
		within time.Duration
	}{
		"403":               {45, futureTurns(45, http.StatusForbidden, "no"), 5 * time.Second},
		"500":               {45, futureTurns(45, http.StatusInternalServerError, "oops"), 5 * time.Second},
		"500, early on":     {2, futureTurns(2, http.StatusInternalServerError, "oops"), 5 * time.Second},
		"too old as well":   {45, futureTurns(45, http.StatusBadRequest, "turn_id too old"), 15 * time.Second},
		"no bid history":    {2, noBidHistory, 5 * time.Second},
		"no history window": {80, noHistoryWindow(80), 8 * time.Second},
	} {
		config := quietGame(c.turn, 1)
		config.Wrap = c.quirk.wrap
		rig.Simulate(t, config, func(t *testing.T, r *rig.Rig) {
			r.Until(1, game.Serving)
			r.Kill()
			r.Start()
			time.Sleep(c.within)
			if view := r.Board.View(); view.Turn != c.turn || view.Unsure {
				t.Errorf("%s: turn %d (unsure: %t), want %d", name, view.Turn, view.Unsure, c.turn)
			}
		})
	}
}

func TestASearchForTheTurnIsNotBegunAfreshAtEachPhase(t *testing.T) {
	t.Parallel()
	var searches atomic.Int64
	config := quietGame(77, 1)
	config.Wrap = quirk(func(_ http.ResponseWriter, r *http.Request, _ http.Handler) bool {
		if turnAsked(r) == 16 {
			searches.Add(1)
		}
		return false
	}).wrap
	config.Arena.Phases = map[game.Phase]time.Duration{game.ClosedBid: 2 * time.Second, game.Waiting: 3 * time.Second}
	rig.Simulate(t, config, func(t *testing.T, r *rig.Rig) {
		r.Await(1, game.ClosedBid)
		r.Start().AwaitView(func(v state.View) bool { return v.Turn == 77 })
		if searches.Load() != 1 {
			t.Errorf("%d searches from the start", searches.Load())
		}
	})
}

func TestAnAuctionWhoseHistoryLagsIsNotTakenForAReset(t *testing.T) {
	t.Parallel()
	config := quietGame(1, 2)
	lagging := during(&config, game.Waiting, 5*time.Second)
	config.Wrap = quirk(func(w http.ResponseWriter, r *http.Request, arena http.Handler) bool {
		return lagging() && turnAsked(r) == 2 && noBidHistory(w, r, arena)
	}).wrap
	rig.Simulate(t, config, func(t *testing.T, r *rig.Rig) {
		r.Until(1, game.Serving)
		inject(t, r, server.EmptyStart)
		wantFlawless(t, r.Play()[1])
		wantReconciled(t, r, 2)
	})
}

func TestAStipendThatComesLateIsWaitedFor(t *testing.T) {
	t.Parallel()
	config := quietGame(1, 2)
	unpaid := during(&config, game.Speaking, time.Second)
	config.Wrap = ourRestaurant(func(me map[string]any) {
		if balance, _ := me["balance"].(float64); unpaid() {
			me["balance"] = balance - game.Stipend
		}
	}).wrap
	rig.Simulate(t, config, func(t *testing.T, r *rig.Rig) {
		r.Play()
		wantReconciled(t, r, 2)
	})
}

func TestStockThatArrivesRowByRowIsWaitedFor(t *testing.T) {
	t.Parallel()
	config := quietGame(1, 1)
	var reads atomic.Int64
	config.Wrap = ourRestaurant(func(me map[string]any) {
		stock, _ := me["inventory"].(map[string]any)
		if len(stock) == 0 {
			return
		}
		if shown := int(reads.Add(1)); shown <= 2 {
			for _, name := range slices.Sorted(maps.Keys(stock))[shown:] {
				delete(stock, name)
			}
		}
	}).wrap
	rig.Simulate(t, config, func(t *testing.T, r *rig.Rig) { wantFlawless(t, r.Play()[0]) })
}

func TestRecipesThatCannotBeReadAgainDoNotHoldUpTheBid(t *testing.T) {
	t.Parallel()
	var reads atomic.Int64
	config := quietGame(1, 2)
	config.Arena.Phases = map[game.Phase]time.Duration{game.Speaking: 5 * time.Second, game.ClosedBid: 5 * time.Second}
	config.Wrap = quirk(func(w http.ResponseWriter, r *http.Request, _ http.Handler) bool {
		throttled := r.URL.Path == "/recipes" && reads.Add(1) > 1
		if throttled {
			w.Header().Set("Retry-After", "60")
			w.WriteHeader(http.StatusTooManyRequests)
		}
		return throttled
	}).wrap
	rig.Simulate(t, config, func(t *testing.T, r *rig.Rig) {
		r.Start().AwaitView(func(v state.View) bool { return v.Connected && len(v.Catalogue.Recipes()) > 0 })
		for _, turn := range r.Play() {
			wantFlawless(t, turn)
		}
	})
}

func TestAGameThatOpensItsDoorsBeforeItBeginsIsPlannedForAgain(t *testing.T) {
	t.Parallel()
	var begun atomic.Bool
	config := quietGame(1, 1)
	config.Wrap = quirk(func(w http.ResponseWriter, r *http.Request, _ http.Handler) bool {
		if begun.Load() || r.URL.Path != "/mcp" {
			return false
		}
		var call struct {
			ID     int
			Params struct{ Name game.Tool }
		}
		_ = json.NewDecoder(r.Body).Decode(&call)
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%d,"result":{"content":[],"isError":%t}}`, call.ID, call.Params.Name == game.ToolClosedBid)
		return true
	}).wrap
	rig.Simulate(t, config, func(t *testing.T, r *rig.Rig) {
		r.Start().AwaitView(func(v state.View) bool { return v.Plan != nil && v.Opened })
		time.Sleep(5 * time.Second)
		begun.Store(true)
		wantFlawless(t, r.Play()[0])
		wantReconciled(t, r, 1)
	})
}
