package daemon

import (
	"context"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/wait"
	"github.com/brigata-di-cucina/cucina/internal/play/actor"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
)

const (
	// idleCheckPeriod is how often the crew is looked at while a game in lockstep waits for it.
	idleCheckPeriod = 5 * time.Millisecond
	// doneAgainPeriod is how often we repeat that we are done, in case the server did not hear.
	doneAgainPeriod = time.Second
)

// keepInStep tells a server in lockstep each time that we have finished a phase.
func (d *Daemon) keepInStep(ctx context.Context) error {
	for ctx.Err() == nil && d.board.Await(ctx, func(v state.View) bool { return v.Lockstep && v.Playing }) {
		view := d.board.View()
		if !d.finished(view) {
			_ = wait.Sleep(ctx, idleCheckPeriod)
			continue
		}
		said, err := d.sayDone(ctx, view)
		if err != nil {
			d.log.Debug("lockstep_failed", zap.Error(err))
		}
		pause := doneAgainPeriod
		if !said && err == nil {
			pause = 10 * idleCheckPeriod // an event is on its way
		}
		sleep, cancel := context.WithTimeout(ctx, pause)
		d.board.Await(sleep, func(v state.View) bool { return v.Moment != view.Moment })
		cancel()
	}
	return ctx.Err()
}

// sayDone ends our part in the phase, unless the server knows of something that we have yet to hear.
func (d *Daemon) sayDone(ctx context.Context, view state.View) (said bool, err error) {
	step, err := d.client.Step(ctx)
	if err != nil {
		return false, err
	}
	unheardOrders := step.Phase == game.Serving && len(d.board.Tickets()) < step.Orders
	if step.Phase != view.Phase || unheardOrders || !d.finished(view) {
		return false, nil
	}
	return true, d.client.Done(ctx, step)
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
