package daemon_test

import (
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

// callsSince lists the tool calls that a daemon has sent since a time.
func callsSince(p *rig.Process, since time.Time) []record.Step {
	return slices.DeleteFunc(rig.Records[record.Step](p), func(s record.Step) bool {
		return !s.IsCall || s.Outcome == record.Blocked || s.At.Before(since)
	})
}

// handOver drops the stream until the second daemon wins the race for it.
func handOver(t *testing.T, r *rig.Rig, second *rig.Process) {
	t.Helper()
	for range 20 {
		inject(t, r, server.Conflict)
		for time.Sleep(time.Second); !second.Board.View().Connected && !r.Board.View().Connected; {
			time.Sleep(time.Second)
		}
		if second.Board.View().Connected {
			return
		}
	}
	t.Fatal("the second daemon never got the stream")
}

func TestWhoeverHasLostTheStreamStandsByAndTakesOverAgain(t *testing.T) {
	t.Parallel()
	config := busyGame(2)
	config.Arena.Phases[game.Speaking] = 5 * time.Minute // for the stream to change hands
	rig.Simulate(t, config, func(t *testing.T, r *rig.Rig) {
		r.Until(1, game.Speaking)
		first := r.Process
		second := r.Start()
		r.Process = first
		handOver(t, r, second)
		lost, match := time.Now(), first.Board.Moment().Match
		r.Until(2, game.Serving)
		time.Sleep(11 * time.Second)
		if calls := callsSince(first, lost); len(calls) > 0 || !first.Daemon.Standby() || first.Daemon.Alive() != nil {
			t.Errorf("the first daemon is not standing by, and made the calls %+v", calls)
		}
		second.Kill()
		for _, turn := range r.Play() {
			wantFlawless(t, turn)
		}
		checkSafety(t, r)
		if wantNoRestarts(t, r); first.Board.Moment().Match != match {
			t.Error("it came back to another match")
		}
	})
}

func TestAThawedDaemonWhoseSeatWasTakenCallsNoTool(t *testing.T) {
	t.Parallel()
	rig.Simulate(t, busyGame(1), func(t *testing.T, r *rig.Rig) {
		r.Until(1, game.Serving)
		first := r.Process
		second := r.Start()
		time.Sleep(5500 * time.Millisecond)
		frozen := time.Now()
		first.Freeze(func() {
			time.Sleep(5 * time.Second) // orders pile up on its connection
			inject(t, r, server.DroppedStream)
			second.AwaitView(func(v state.View) bool { return v.Playing })
			time.Sleep(5 * time.Second)
		})
		r.Until(1, game.Stopped)
		if calls := callsSince(first, frozen); len(calls) > 0 || !first.Daemon.Standby() {
			t.Errorf("it is not standing by, and made the calls %+v", calls)
		}
		wantFlawless(t, r.Play()[0])
		checkSafety(t, r)
	})
}

func TestAThawedDaemonThatStillHasItsSeatServesEveryone(t *testing.T) {
	t.Parallel()
	rig.Simulate(t, busyGame(1), func(t *testing.T, r *rig.Rig) {
		r.Until(1, game.Serving)
		time.Sleep(14 * time.Second)
		r.Freeze(func() { time.Sleep(8 * time.Second) })
		wantFlawless(t, r.Play()[0])
		checkSafety(t, r)
		wantNoRestarts(t, r)
	})
}

// lingering answers 409 to the stream for as long as it is set, as a server does that
// has not noticed the end of the last connection.
type lingering struct{ atomic.Bool }

func (l *lingering) answer(w http.ResponseWriter, r *http.Request, _ http.Handler) bool {
	refuse := l.Load() && strings.HasPrefix(r.URL.Path, "/events/") && r.Host == "game"
	if refuse {
		http.Error(w, `{"statusCode":409}`, http.StatusConflict)
	}
	return refuse
}

func TestOurOwnDeadStreamCostsNoTurn(t *testing.T) {
	t.Parallel()
	phases := map[string]game.Phase{}
	for _, phase := range game.Phases {
		phases[string(phase)] = phase
	}
	for name, phase := range inThisRun(phases, "stopped") {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var ghost lingering
			config := busyGame(2)
			config.Arena.Customers, config.Wrap = 12, quirk(ghost.answer).wrap
			rig.Simulate(t, config, func(t *testing.T, r *rig.Rig) {
				r.Until(1, phase)
				time.Sleep(3 * time.Second)
				ghost.Store(true)
				inject(t, r, server.DroppedStream)
				for _, turn := range r.Play() {
					wantFlawless(t, turn)
				}
				checkSafety(t, r)
			})
		})
	}
}

func TestADaemonThatStandsInGivesWayToOneWithTheStream(t *testing.T) {
	t.Parallel()
	var ghost lingering
	config := busyGame(1)
	config.Wrap = quirk(ghost.answer).wrap
	rig.Simulate(t, config, func(t *testing.T, r *rig.Rig) {
		r.Until(1, game.Waiting)
		first := r.Process
		ghost.Store(true)
		inject(t, r, server.DroppedStream)
		first.AwaitView(func(v state.View) bool { return v.StandingIn })
		time.Sleep(10 * time.Second)
		r.Settings.Game.BaseURL = r.Host("near") // where the stream is free
		r.Start()
		r.Until(1, game.Stopped)
		if !first.Daemon.Standby() {
			t.Error("the first daemon still plays")
		}
		// The newcomer shows only once it cooks or serves, so a few dishes may be begun by both.
		if turn := r.Play()[0]; turn.Served < turn.Coverable || turn.Wrong > 0 || turn.Cooked > turn.Orders+5 {
			t.Errorf("got %+v", turn)
		}
	})
}
