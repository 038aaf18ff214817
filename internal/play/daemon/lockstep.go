package daemon

import (
	"context"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/platform/wait"
	"github.com/brigata-di-cucina/cucina/internal/play/actor"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
)

const (
	// idleCheckPeriod is how often the crew is looked at while a game in lockstep waits for it.
	idleCheckPeriod = 5 * time.Millisecond
	// stepPeriod is the longest time between two questions to such a game.
	stepPeriod = time.Second
)

// keepInStep tells a server in lockstep each time that we have finished a phase.
func (d *Daemon) keepInStep(ctx context.Context) error {
	var match string
	var unheard gameapi.Step // the phase that the server last showed, if we had not heard of it
	for ctx.Err() == nil && d.board.Await(ctx, func(v state.View) bool { return v.Lockstep && v.Playing }) {
		if now := d.board.Moment().Match; now != match {
			match = now
			d.blog.Nudge() // a match's first plan waits for the blog
		}
		view := d.awaitFinish(ctx)
		step, err := d.client.Step(ctx)
		switch {
		case err != nil:
		case step.Phase == game.Speaking && view.Phase == game.ClosedBid:
			// After a gap the router takes speaking for the auction, and our bids are waiting for it to open.
			err = d.client.Done(ctx, step)
		case step.Phase != view.Phase && step.Turn > 0:
			if step == unheard { // its event was lost, and no other will come while the game waits for us
				d.router.Listener().Event(eventOf(step))
			}
			unheard = step
		case step.Phase == game.Serving && len(d.board.Tickets()) < step.Orders:
			_ = wait.Sleep(ctx, 10*idleCheckPeriod) // their events are on the way
			continue
		case d.finished(view):
			err = d.client.Done(ctx, step)
		default:
			continue
		}
		if err != nil {
			d.log.Debug("lockstep_failed", zap.Error(err))
		}
		pause, cancel := context.WithTimeout(ctx, stepPeriod)
		d.board.Await(pause, func(v state.View) bool { return v.Moment != view.Moment })
		cancel()
	}
	return ctx.Err()
}

// eventOf is the event that announced a phase.
func eventOf(s gameapi.Step) game.Event {
	if s.Phase == game.Speaking {
		return game.GameStarted{Turn: s.Turn}
	}
	return game.PhaseChanged{Phase: s.Phase}
}

// awaitFinish returns the board once we have finished its phase, or after stepPeriod.
func (d *Daemon) awaitFinish(ctx context.Context) state.View {
	ctx, cancel := context.WithTimeout(ctx, stepPeriod)
	defer cancel()
	for {
		if view := d.board.View(); d.finished(view) || wait.Sleep(ctx, idleCheckPeriod) != nil {
			return view
		}
	}
}

// finished reports whether the phase that view shows is still in play, with nothing left to do in it.
func (d *Daemon) finished(view state.View) bool {
	var workDone bool
	switch view.Phase {
	case game.Stopped: // the next plan must find the whole of this turn's history and news
		blogRead := d.settings.Get().BlogURL == "" || d.archive.BlogReadIn() == view.Moment
		workDone = view.Unsure || view.Turn == 0 || blogRead && d.scraper.HasRead(view.Moment)
	case game.Serving:
		workDone = !slices.ContainsFunc(d.board.Tickets(), func(t game.Ticket) bool { return !t.State.Closed() })
	case game.Speaking, game.ClosedBid, game.Waiting:
		workDone = view.Planned()
	}
	return workDone && actor.Idle(d.actors()...) && view.PhaseCtx.Err() == nil
}
