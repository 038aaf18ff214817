// Package notices calls the operator at NOTIFY_URL when something needs them. It
// watches the board, health and the journal's records, and play never waits for it.
package notices

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/operator/report/live"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/platform/wait"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// Event is the kind of a notice.
type Event string

// The events.
const (
	Health       Event = "health"       // a part of health failed, or recovered
	TurnLost     Event = "turn_lost"    // nobody was served
	Profit       Event = "profit"       // it collapsed, or came back
	Announcement Event = "announcement" // one came, or its rules took hold
	Confirm      Event = "confirm"      // something waits for the operator
	Test         Event = "test"         // from `cucina doctor`
)

// Notice is one message.
type Notice struct {
	Text  string `json:"text"`
	Event Event  `json:"event"`
	Match string `json:"match"`
	Turn  int    `json:"turn"`
}

// HealthPart names the part of health that fails while notices cannot be sent.
const HealthPart = "notices"

const (
	// backlog is how many notices may wait for a slow webhook before more are summed up.
	backlog = 16
	// retryFor is how long one notice is tried, and lastChance how long a stop waits for all.
	retryFor   = 10 * time.Minute
	lastChance = 2 * time.Second
)

// Options is what a Notifier watches.
type Options struct {
	Settings *config.Live
	Board    *state.Board
	Health   func() live.Health
	// Waiting describes each thing that waits for Confirm, by a key of its own.
	Waiting   func() map[string]string
	Transport http.RoundTripper // nil for the network
	Log       *zap.Logger
}

// Notifier is safe for concurrent use.
type Notifier struct {
	options Options
	records chan record.Record // for the watcher
	outbox  chan Notice
	fault   atomic.Pointer[error]
}

// New returns a Notifier. Give Observe to the journal, and run its Service.
func New(options Options) *Notifier {
	n := &Notifier{options: options, records: make(chan record.Record, 1024), outbox: make(chan Notice, backlog)}
	n.fault.Store(new(error))
	return n
}

// Fault says why the latest notice was not sent, if it was not.
func (n *Notifier) Fault() error { return *n.fault.Load() }

// Observe picks announcements, their rules and the ends of turns from the journal's records. It never blocks.
func (n *Notifier) Observe(r record.Record) {
	message, _ := r.(record.Message)
	step, _ := r.(record.Step)
	if _, turnEnded := r.(record.Summary); turnEnded || message.Route == record.AnnouncementRoute || step.Action == record.RulesAction {
		select {
		case n.records <- r:
		default:
		}
	}
}

// Service returns what watches and delivers until its context ends. Call it
// before play begins, while the board still shows where the last run stopped.
func (n *Notifier) Service() func(context.Context) error {
	w := &watcher{
		Notifier: n, lastSure: n.options.Board.Moment(), away: true,
		failed: map[string]bool{}, differs: map[string]time.Time{}, storms: map[Event]*storm{},
	}
	return func(ctx context.Context) error {
		watched := make(chan struct{})
		go func() {
			defer close(watched)
			w.watch(ctx)
		}()
		n.deliverAll(ctx, watched)
		return ctx.Err()
	}
}

// deliverAll posts the notices in order until the watcher has ended and none is
// left. Once ctx has ended, all that are left share a last chance.
func (n *Notifier) deliverAll(ctx context.Context, watched <-chan struct{}) {
	posting, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	context.AfterFunc(ctx, func() { _ = wait.Sleep(posting, lastChance); stop() })
	for {
		select {
		case notice := <-n.outbox:
			n.deliver(posting, notice)
		case <-watched:
			if len(n.outbox) == 0 {
				return
			}
		}
	}
}

func (n *Notifier) deliver(ctx context.Context, notice Notice) {
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		err := Post(ctx, n.options.Transport, n.options.Settings.Get(), notice)
		n.fault.Store(&err)
		return struct{}{}, err
	}, backoff.WithMaxElapsedTime(retryFor))
	if err != nil {
		n.options.Log.Warn("notice_not_sent", zap.String("kind", string(notice.Event)), zap.Error(n.Fault()))
	}
}
