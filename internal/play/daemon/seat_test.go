package daemon_test

import (
	"slices"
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
		wantFlawless(t, r.Play()[0])
		checkSafety(t, r)
		if calls := callsSince(first, frozen); len(calls) > 0 || !first.Daemon.Standby() {
			t.Errorf("it is not standing by, and made the calls %+v", calls)
		}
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
