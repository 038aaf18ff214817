// Package notices calls the operator at NOTIFY_URL when something needs them. It
// watches the board, health and the journal's records, and play never waits for it.
package notices

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/operator/report/live"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/platform/wait"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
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
	// Of one event, burst notices in a stormWindow are sent one by one, and the
	// rest as one at its end.
	burst       = 3
	stormWindow = time.Minute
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
	outbox  chan Notice
	wake    chan struct{} // has the watcher look now

	mu     sync.Mutex
	storms map[Event]*storm
	ended  []endedTurn // for the watcher to judge
	fault  error
}

// storm counts one event's notices in the present window.
type storm struct {
	until      time.Time
	sent, held int
	latest     Notice // of those held
}

// New returns a Notifier. Give Observe to the journal, and run its Service.
func New(options Options) *Notifier {
	return &Notifier{options: options, outbox: make(chan Notice, backlog), wake: make(chan struct{}, 1), storms: map[Event]*storm{}}
}

// Fault says why the latest notice was not sent, if it was not.
func (n *Notifier) Fault() error {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.fault
}

// span shortens a time to the game's speed, but not below what a chat can follow.
func (n *Notifier) span(atRealSpeed time.Duration) time.Duration {
	return max(n.options.Settings.Get().Game.Scale(atRealSpeed), atRealSpeed/10)
}

// send queues a notice, or holds it back to be summed up. It never blocks.
func (n *Notifier) send(notice Notice) {
	n.mu.Lock()
	defer n.mu.Unlock()
	s := n.storms[notice.Event]
	if s == nil || s.held == 0 && time.Now().After(s.until) {
		s = &storm{until: time.Now().Add(n.span(stormWindow))}
		n.storms[notice.Event] = s
	}
	if s.sent < burst && s.held == 0 && n.offer(notice) {
		s.sent++
	} else {
		s.held, s.latest = s.held+1, notice
	}
}

func (n *Notifier) offer(notice Notice) bool {
	select {
	case n.outbox <- notice:
		return true
	default:
		return false
	}
}

// sumUp sends one notice for each storm whose window has ended, or for all of them.
// A storm that goes on then has one notice in each window.
func (n *Notifier) sumUp(all bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, s := range n.storms {
		if s.held == 0 || !all && time.Now().Before(s.until) {
			continue
		}
		summary := s.latest
		if s.held > 1 {
			summary.Text = fmt.Sprintf("%d more notices of this kind came close together. The latest: %s", s.held, summary.Text)
		}
		if n.offer(summary) {
			*s = storm{until: time.Now().Add(n.span(stormWindow)), sent: burst}
		}
	}
}

// deliverAll posts the notices in order until ctx ends, and then gives those that
// are left a last chance.
func (n *Notifier) deliverAll(ctx context.Context) error {
	posting, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	context.AfterFunc(ctx, func() { _ = wait.Sleep(posting, lastChance); stop() })
	for ctx.Err() == nil {
		select {
		case notice := <-n.outbox:
			n.deliver(posting, notice)
		case <-ctx.Done():
		}
	}
	for n.sumUp(true); len(n.outbox) > 0; {
		n.deliver(posting, <-n.outbox)
	}
	return ctx.Err()
}

func (n *Notifier) deliver(ctx context.Context, notice Notice) {
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		err := Post(ctx, n.options.Transport, n.options.Settings.Get(), notice)
		n.mu.Lock()
		defer n.mu.Unlock()
		n.fault = err
		return struct{}{}, err
	}, backoff.WithMaxElapsedTime(retryFor))
	if err != nil {
		n.options.Log.Warn("notice_not_sent", zap.String("kind", string(notice.Event)), zap.Error(n.Fault()))
	}
}
