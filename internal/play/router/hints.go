package router

import (
	"context"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

const (
	// earliestEvent is how far a phase's event may run ahead of the server.
	earliestEvent = 5 * time.Second
	// hintChecks is how often the server is asked after a phase of an unknown name.
	hintChecks = 5
	// maxFruitless is how often in a row one kind of unusable event may lead nowhere.
	maxFruitless = 3
	maxHintKinds = 64
)

// lookout notices phases that a working stream does not announce in words we know.
// Its checks leave the position as it is unless the server has moved on.
type lookout struct {
	busy         bool
	turnChecked  int       // the round whose id was last checked
	since        time.Time // when we entered this phase
	idleCheck    time.Time // the latest check in serving or stopped
	balance      *int      // ours, as first read in the stopped phase of balanceRound
	balanceRound int
	lastHeard    game.Phase
	heardAt      time.Time
	lengths      map[game.Phase]time.Duration // as last seen
	fruitless    map[string]int               // by the reason for which an event was skipped
}

// stepsBetween counts the phases from one to another, round the end of a turn.
func stepsBetween(from, to game.Phase) int {
	return (slices.Index(game.Phases, to) - slices.Index(game.Phases, from) + len(game.Phases)) % len(game.Phases)
}

func phaseAfter(phase game.Phase) game.Phase {
	return game.Phases[(slices.Index(game.Phases, phase)+1)%len(game.Phases)]
}

// unknownPhase takes an event that says only that the phase has changed.
func (r *router) unknownPhase(name string) {
	if r.firstOfItsKind("phase " + name) {
		r.Log.Warn("phase_unknown", zap.String("name", name))
	}
	if r.DryRun && r.position.Phase.Known() { // which may call no tool, so goes by the order of a turn
		r.hear(func(p *position) { p.entered(phaseAfter(p.Phase)) })
		return
	}
	r.checkUntilMoved(r.Board.View().PhaseCtx, "", 0)
}

// costlyIfFalse reports whether believing a phase's event would give up something
// that is still due. A server may name its phases wrongly, or far too early.
func (r *router) costlyIfFalse(phase game.Phase) bool {
	now, view := r.position, r.Board.View()
	if now.doubtPhase || !now.Phase.Known() || now.Phase == game.Stopped || phase == now.Phase || r.DryRun || view.Operator.Paused {
		return false
	}
	switch {
	case phase != phaseAfter(now.Phase):
		return true
	case now.Phase == game.ClosedBid:
		return view.Bids == nil
	case now.Phase == game.Waiting:
		return !view.MenuFinal || !view.Opened
	}
	tickets := r.Board.Tickets()
	return now.Phase == game.Serving && (len(tickets) == 0 && view.Me.Open || slices.ContainsFunc(tickets, func(t game.Ticket) bool { return !t.State.Closed() }))
}

// checkUntilMoved asks several times, since the event may have run ahead of the server.
func (r *router) checkUntilMoved(phase context.Context, named game.Phase, tries int) {
	r.check(hint{announced: true, named: named}, func(moved bool) {
		if !moved && tries+1 < hintChecks {
			pause := r.Settings.Get().Game.Scale(earliestEvent) >> (hintChecks - 1 - tries)
			r.self.After(phase, pause, func() { r.checkUntilMoved(phase, named, tries+1) })
		}
	})
}

// skipped takes an event that could not be used. It may have been the start of
// a turn or a phase under another name.
func (r *router) skipped(reason string) {
	if r.firstOfItsKind(reason) {
		r.Log.Warn("event_skipped", zap.String("reason", reason))
	}
	// In speaking a check would take the auction for open, and serving shows its own end.
	count, tracked := r.lookout.fruitless[reason]
	if !tracked || count >= maxFruitless || r.position.Phase == game.Speaking || r.position.Phase == game.Serving {
		return
	}
	r.check(hint{}, func(moved bool) {
		if r.lookout.fruitless[reason]++; moved {
			r.lookout.fruitless[reason] = 0
		}
	})
}

func (r *router) firstOfItsKind(kind string) bool {
	if _, seen := r.lookout.fruitless[kind]; seen || len(r.lookout.fruitless) == maxHintKinds {
		return false
	}
	r.lookout.fruitless[kind] = 0
	return true
}

// hint is why the server is asked for the phase.
type hint struct {
	announced bool       // an event told of a change, so a refusal in unknown words counts as one
	named     game.Phase // by that event. It is believed unless the server says otherwise.
}

// check asks the server for the phase, and moves to it if it is a later one.
func (r *router) check(why hint, then func(moved bool)) {
	from := r.position
	if r.lookout.busy || from.doubtPhase || !from.Phase.Known() || r.DryRun {
		then(false)
		return
	}
	r.lookout.busy = true
	ctx := r.self.Within(r.Board.View().PhaseCtx)
	r.self.Go(func() {
		phase, err := r.locator.phase(ctx, why.announced && !from.Phase.Before(game.Waiting))
		r.self.Post(func() {
			r.lookout.busy = false
			// The phase before ours is a server that has yet to catch up with its event.
			steps := stepsBetween(from.Phase, phase)
			current := ctx.Err() == nil && r.position.Moment == from.Moment
			moved := current && err == nil && steps > 0 && steps < len(game.Phases)-1
			if current && why.named != "" && (err != nil || phase == why.named) {
				moved = true
				r.enter(why.named)
			} else if moved {
				r.Log.Info("phase_found", zap.String("found", string(phase)))
				r.search.heard++
				r.move(func(p *position) { p.moveTo(phase); p.interrupted = true })
			}
			then(moved)
		})
	})
}

// lagsBehindEvent reports whether a finding may only show that the latest event
// ran ahead of the server.
func (r *router) lagsBehindEvent(f finding) bool {
	now := r.position
	if time.Since(r.lookout.heardAt) > r.Settings.Get().Game.Scale(earliestEvent) || r.lookout.lastHeard != now.Phase {
		return false
	}
	return f.phase.Known() && phaseAfter(f.phase) == now.Phase || now.Phase == game.Speaking && f.turn > 0 && f.turn == now.Turn-1
}
