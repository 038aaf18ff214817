package daemon

import (
	"context"
	"errors"
	"time"

	"github.com/thejerf/suture/v4"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/brigata"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/play/actor"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

const flushTimeout = 5 * time.Second

// Run plays until ctx ends, then serves what is cooking, saves its records and
// returns nil. It returns early only with an error that trying again in this
// process would not mend: a *gameapi.SettingError, a store.Unusable one, or
// store.ErrLockLost.
func (d *Daemon) Run(ctx context.Context) error {
	defer d.store.Close()
	defer d.client.Close()
	defer d.policies.Close()

	lock := d.store.Lock(d.settings.Get().Game.ID())
	defer lock.Release()
	if err := d.takeSeat(ctx, lock); err != nil {
		if ctx.Err() != nil {
			return nil // being told to stop is no failure
		}
		return err
	}
	err := d.play(ctx, lock)
	if !errors.Is(err, store.ErrLockLost) { // the checkpoint is the other daemon's now
		d.saveCheckpoint(state.Checkpoint{})
	}
	d.flush()
	return err
}

func (d *Daemon) play(ctx context.Context, lock *store.Lock) error {
	// Play outlives ctx by as long as it takes to serve what is cooking.
	life, stop := context.WithCancelCause(context.WithoutCancel(ctx))
	defer stop(nil)
	d.writeKeptRecords(ctx)
	d.restore(ctx)
	d.control.Restore()
	d.board.SetOperator(d.settings.Get()) // a pause must hold before the first call
	d.router.Begin()
	stopped := actor.Supervise(life, d.log, d.services(lock, stop)...)
	d.playing.Store(true)
	defer d.playing.Store(false)

	select {
	case <-ctx.Done():
		d.drain(life)
	case <-life.Done():
	}
	err := context.Cause(life)
	stop(nil)
	<-stopped
	return err
}

func (d *Daemon) services(lock *store.Lock, stop context.CancelCauseFunc) []suture.Service {
	services := []suture.Service{
		actor.Service("journal", d.journal.Serve),
		actor.Service("checkpoint", d.keepCheckpoint),
		actor.Service("settings", d.followSettings),
		actor.Service("archive", d.keepArchive),
		actor.Service("scraper", d.scraper.Serve),
		actor.Service("blog", d.blog.Serve),
		actor.Service("lockstep", d.keepInStep),
		actor.Service("console", d.console.Serve),
		actor.Service("seat", func(ctx context.Context) error {
			err := d.keepSeat(ctx, lock)
			if _, wrongSetting := errors.AsType[*gameapi.SettingError](err); wrongSetting || errors.Is(err, store.ErrLockLost) {
				stop(err)
			}
			return err
		}),
	}
	services = append(services, d.operatorServices()...)
	for _, a := range d.actors() {
		// The router outlasts a match, and so does the Evaluator, to sum up its last turn.
		if a == d.router || a == d.crew.Evaluator {
			services = append(services, a)
			continue
		}
		services = append(services, actor.Service(a.String(), func(ctx context.Context) error {
			return a.ServeWithin(ctx, func() context.Context { return d.board.View().PlayCtx })
		}))
	}
	return services
}

// followSettings keeps the board's copy of the operator's bounds current, and the
// chosen policy's program loaded.
func (d *Daemon) followSettings(ctx context.Context) error {
	for {
		changed := d.settings.Changed()
		d.board.SetOperator(d.settings.Get())
		d.policies.Start(d.settings.Get().Strategy)
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (d *Daemon) drain(life context.Context) {
	d.log.Info("stopping")
	ctx, done := context.WithTimeout(life, d.settings.Get().ShutdownGrace)
	defer done()
	d.crew.Brigata.Send(brigata.Drain{Done: done})
	if <-ctx.Done(); errors.Is(ctx.Err(), context.DeadlineExceeded) {
		d.log.Warn("dishes_left_cooking")
	}
}

// writeKeptRecords goes before the checkpoint is read, which may be among them.
func (d *Daemon) writeKeptRecords(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, restoreTimeout)
	defer cancel()
	d.journal.Resume(ctx, d.settings.Get().DataDir)
}

func (d *Daemon) flush() {
	ctx, cancel := context.WithTimeout(context.Background(), flushTimeout)
	defer cancel()
	if err := d.journal.Stop(ctx, d.settings.Get().DataDir); err != nil {
		d.log.Error("records_not_saved", zap.Error(err))
	}
}

// PolicyFault says why a stand-in is playing the latest turn. It is nil if none is.
func (d *Daemon) PolicyFault() error { return d.policies.Fault() }
