package daemon

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/platform/logging"
	"github.com/brigata-di-cucina/cucina/internal/platform/wait"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

// One daemon plays a game: the one that has its seat, which is the database's lock
// and the server's event stream. This file takes the seat and keeps it. The router
// stands by while the stream is another's.

const (
	pulsePeriod = 500 * time.Millisecond
	// freezeLength is how long this process must have stood still before another
	// may have taken the seat unnoticed.
	freezeLength = 3 * time.Second
)

var (
	errFrozen  = errors.New("this daemon was frozen, and another may be playing")
	errStandby = errors.New("another daemon is playing")
)

// takeSeat waits as a standby while another daemon holds the game's lock.
// Without a database it plays at once: the game allows only one stream anyway.
func (d *Daemon) takeSeat(ctx context.Context, lock *store.Lock) error {
	attempt, cancel := context.WithTimeout(ctx, restoreTimeout)
	defer cancel()
	// The lock goes first, so that a slow migration cannot use up its time.
	held, err := lock.Try(attempt)
	if unusable := cmp.Or(d.store.Ready(attempt), err); store.Unusable(unusable) {
		return unusable
	}
	if err != nil {
		d.log.Warn("playing_from_memory", zap.Error(err))
	}
	if err != nil || held {
		return ctx.Err()
	}
	d.log.Info("standing_by")
	d.standby.Store(true)
	defer d.standby.Store(false)
	if err := lock.Wait(ctx); err != nil {
		return err
	}
	d.log.Info("taking_over")
	d.router.LockWon()
	return nil
}

// keepSeat holds the lock and follows the stream. After a freeze it proves both
// again before play goes on, and drops the events that were waiting to be read.
func (d *Daemon) keepSeat(ctx context.Context, lock *store.Lock) error {
	listener := d.listener()
	if d.record != nil {
		recording := logging.StartQueue(d.record, func(lost int64) string {
			d.log.Warn("recording_incomplete", zap.Int64("events_lost", lost))
			return ""
		})
		defer recording.Stop()
		listener.Line = func(line []byte) { recording.Offer(string(line)) }
	}
	for {
		d.pulse.resume()
		seat, seated := errgroup.WithContext(ctx)
		seat.Go(func() error { return d.pulse.watch(seated) })
		seat.Go(func() error { return lock.Keep(seated) })
		seat.Go(func() error { return d.client.Listen(seated, listener) })
		if err := seat.Wait(); !errors.Is(err, errFrozen) {
			return err
		}
		d.log.Warn("thawed")
		d.board.Await(ctx, notPlaying)
		if held, err := lock.Try(ctx); err == nil && !held {
			return store.ErrLockLost
		}
	}
}

func (d *Daemon) listener() gameapi.Listener {
	listener := d.router.Listener()
	route := listener.Event
	listener.Event = func(event game.Event) {
		if !d.pulse.stopped() {
			route(event)
		}
	}
	return listener
}

// mayPlay is asked before every tool call. After a freeze all goroutines wake at
// once, so a call cannot rely on keepSeat having noticed first.
func (d *Daemon) mayPlay(ctx context.Context, call game.Call) (err error) {
	switch {
	case d.board.View().Standby, !d.router.MayCall(ctx, call.Tool()):
		err = errStandby
	case d.pulse.stopped():
		err = errFrozen
	default:
		return nil
	}
	// Once the agents' lives have ended, none can take the error for a failed order.
	ctx, cancel := context.WithTimeout(ctx, freezeLength)
	defer cancel()
	d.board.Await(ctx, notPlaying)
	return err
}

func notPlaying(view state.View) bool { return !view.Playing }

// pulse notices that this process has stood still: stopped by a signal or a
// debugger, or on a machine that was suspended.
type pulse struct {
	now    func() time.Time
	thawed func() // called once for each freeze

	mu     sync.Mutex
	last   time.Time // the latest beat; zero until the first
	frozen bool
}

// stopped takes a beat. It is true from the first instant after a freeze until resume.
func (p *pulse) stopped() bool {
	now := p.now().Round(0) // the monotonic clock does not count a suspension
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.frozen && !p.last.IsZero() && now.Sub(p.last) > freezeLength {
		p.frozen = true
		p.thawed()
	}
	p.last = now
	return p.frozen
}

func (p *pulse) resume() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.frozen, p.last = false, time.Time{}
}

// watch beats until ctx ends, or returns errFrozen.
func (p *pulse) watch(ctx context.Context) error {
	for !p.stopped() {
		if err := wait.Sleep(ctx, pulsePeriod); err != nil {
			return err
		}
	}
	return errFrozen
}
