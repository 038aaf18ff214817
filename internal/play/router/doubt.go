package router

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
)

const (
	// missedHeartbeat is the silence after which the stream is not relied on.
	// It is reopened only after three, and a phase can pass in that time.
	missedHeartbeat = 17 * time.Second
	// blindPeriod is how often the server is asked where the game stands while
	// the stream does not say.
	blindPeriod = 3 * time.Second
	// wordlessRefusals is how many failed looks it takes before a refusal in
	// unknown words is taken to be about the phase.
	wordlessRefusals = 6
	// firstWord is how long a first connection waits for an event before asking.
	firstWord = 250 * time.Millisecond
)

// search is the router's effort to settle what its position has in doubt.
type search struct {
	begun    bool // not before the stream is ours: another daemon may be playing
	busy     bool
	heard    int // counts the events that told us the phase
	failures int
	// counted is the turn that an outdated step found. It makes the next one short.
	counted int
	abandon context.CancelFunc // ends the step under way
}

// finding is the result of one step of a search.
type finding struct {
	stale func() bool // the game has moved on since the step began
	apply func(*position)
	phase game.Phase // if that is what was looked for
	turn  int        // likewise
	err   error
}

func (r *router) lookAgain() {
	r.search.busy = false
	r.resolveDoubt()
}

func (r *router) connectionChanged(up bool) {
	r.Position.Update(func(v *state.Position) {
		if v.Connected = up; up {
			v.LastHeartbeat = time.Now()
		}
	})
	if !up {
		return
	}
	r.Log.Info("connected")
	r.replay.connectedAt = time.Now()
	r.lastHeard.Store(time.Now().UnixNano())
	if idle := !r.position.Phase.Known() || r.position.Phase == game.Stopped; idle && !r.search.begun {
		// A game that was waiting for its players starts now, and will say so.
		r.search.busy = true
		r.self.After(r.self.Ctx, firstWord, r.lookAgain)
	}
	r.search.begun = true
	r.search.heard++
	r.move((*position).doubt)
}

// streamRefused lets play begin without a stream that is broken, but not without
// one that another daemon holds.
func (r *router) streamRefused(status int) {
	if r.replay.connectedAt.IsZero() {
		r.search.begun = status >= http.StatusInternalServerError
	}
}

// watchStream keeps the game going through a stream that is down, silent, or leaves out a phase.
func (r *router) watchStream() {
	scale := r.Settings.Get().Game.Scale
	period := scale(blindPeriod)
	if len(r.lengths) > 0 {
		period = min(period, slices.Min(r.lengths)/4)
	}
	r.self.After(r.self.Ctx, max(period, 100*time.Millisecond), r.watchStream)
	silent := time.Since(time.Unix(0, r.lastHeard.Load())) > max(scale(missedHeartbeat), 2*time.Second)
	if r.search.begun && (silent || !r.Board.View().Connected) {
		r.move((*position).doubt)
	} else if r.search.begun {
		r.checkIfOverdue()
		r.checkTurnID()
		r.watchBalance()
	}
}

// resolveDoubt starts the next step of a search. The phase comes first, as it
// says what is due; a bid or a menu does not need the turn's id.
func (r *router) resolveDoubt() {
	if !r.position.unsure() && r.search.abandon != nil {
		r.search.abandon() // its reads would hold up the turn's own
		r.search.counted = 0
	}
	if r.search.busy || !r.search.begun {
		return
	}
	switch from, heard, failures := r.position, r.search.heard, r.search.failures; {
	case from.doubtPhase && !r.DryRun: // which may call no tool, so waits to be told
		r.step(func(ctx context.Context) finding { return r.findPhase(ctx, heard, failures >= wordlessRefusals) })
	case from.doubtTurn && !from.doubtPhase:
		guess := cmp.Or(r.search.counted, from.Turn)
		r.step(func(ctx context.Context) finding { return r.findTurn(ctx, from, guess, heard) })
	}
}

func (r *router) findPhase(ctx context.Context, heard int, anyRefusal bool) finding {
	phase, err := r.locator.phase(ctx, anyRefusal)
	return finding{
		stale: func() bool { return r.search.heard != heard },
		apply: func(p *position) { p.moveTo(phase) },
		phase: phase,
		err:   err,
	}
}

func (r *router) findTurn(ctx context.Context, from position, guess, heard int) finding {
	turn, exact, err := r.locator.turn(ctx, from.Moment, guess)
	if err == nil && turn != from.Turn && from.interrupted && !r.DryRun {
		// Before believing in another turn, see that the phase did not change
		// unheard while we were counting.
		if again := r.findPhase(ctx, heard, false); again.err != nil || again.phase != from.Phase {
			again.turn = turn
			return again
		}
	}
	found := finding{apply: func(p *position) { p.located(turn) }, turn: turn, err: err}
	if !exact {
		found.apply = func(p *position) { p.estimated(turn) }
	}
	found.stale = func() bool {
		now := r.position
		sameFacts := now.Phase == from.Phase || now.Phase.Before(game.Waiting)
		return now.round != from.round || !now.doubtTurn || !exact && !sameFacts
	}
	return found
}

func (r *router) step(find func(context.Context) finding) {
	ctx, cancel := context.WithCancel(r.self.Ctx)
	r.search.busy, r.search.abandon = true, cancel
	r.self.Go(func() {
		defer cancel()
		if found := find(ctx); ctx.Err() == nil {
			r.self.Post(func() { r.found(found) })
		} else {
			r.self.Post(r.lookAgain)
		}
	})
}

func (r *router) found(f finding) {
	if f.err == nil && r.position.unsure() && f.turn > 0 {
		r.search.counted = f.turn
	}
	if f.err != nil || r.lagsBehindEvent(f) {
		if f.err != nil && r.search.failures == 0 && r.self.Ctx.Err() == nil {
			r.Log.Warn("position_not_found", zap.Error(f.err))
		}
		pause := min(100*time.Millisecond<<min(r.search.failures, 8), blindPeriod)
		r.search.failures++
		r.self.After(r.self.Ctx, r.Settings.Get().Game.Scale(pause), r.lookAgain)
		return
	}
	r.search.busy, r.search.failures = false, 0
	if f.stale() {
		r.resolveDoubt()
		return
	}
	r.move(f.apply)
}
