package llm

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sony/gobreaker/v2"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/platform/wait"
)

const (
	breakerFailures = 5 // in a row
	breakerRest     = 30 * time.Second
	// retestEvery is how often a question goes without a lasting change, to see whether it is still needed.
	retestEvery = 10
)

type endpointKey struct{ baseURL, model string }

// endpoint is all that is remembered of one model on one server.
type endpoint struct {
	log        *zap.Logger
	breaker    *gobreaker.TwoStepCircuitBreaker[Message]
	callsTools atomic.Bool // it has returned a tool call of its own

	mu          sync.Mutex
	pausedUntil time.Time
	// latest and previous are what the last two questions needed, change by
	// change. A change lasts only while both needed it.
	latest, previous dialect
	uses             [changeCount]int
}

func (c *Client) endpoint(baseURL, model string) *endpoint {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := endpointKey{baseURL, model}
	if c.endpoints[key] == nil {
		log := c.options.Log.Named("llm").With(zap.String("model", model))
		c.endpoints[key] = &endpoint{log: log, breaker: newBreaker(log)}
	}
	return c.endpoints[key]
}

// Adaptations lists how the latest requests had to be changed to suit the server.
func (c *Client) Adaptations() (changes []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, e := range c.endpoints {
		e.mu.Lock()
		changes = append(changes, e.latest.describe()...)
		e.mu.Unlock()
	}
	slices.Sort(changes)
	return slices.Compact(changes)
}

func (e *endpoint) lasting() (d dialect) {
	for c := range changeCount {
		d[c] = min(e.latest[c], e.previous[c])
	}
	return d
}

// dialectFor is the form in which to ask a question first.
func (e *endpoint) dialectFor(q question) dialect {
	e.mu.Lock()
	defer e.mu.Unlock()
	d := e.lasting()
	for c := range changeCount {
		if q.differs(d, d.with(c, 0)) {
			if e.uses[c]++; e.uses[c]%retestEvery == 0 {
				d[c] = 0
			}
		}
	}
	return d
}

// learn notes that a question was first asked in one dialect, and answered in another or the same.
func (e *endpoint) learn(q question, first, answered dialect) {
	e.mu.Lock()
	defer e.mu.Unlock()
	before := e.lasting()
	for c := range changeCount {
		switch {
		case answered[c] > first[c]:
			e.previous[c], e.latest[c] = e.latest[c], answered[c]
		case q.differs(answered, answered.with(c, max(e.latest[c], answered[c]))):
			e.latest[c] = answered[c] // it was answered with less than the last one needed
		}
	}
	if after := e.lasting(); after != before {
		e.log.Info("model_requests_adapted", zap.Strings("changes", after.describe()))
	}
}

// newBreaker keeps requests from a server that is failing. While it is open,
// one request in each rest goes through as a probe.
func newBreaker(log *zap.Logger) *gobreaker.TwoStepCircuitBreaker[Message] {
	answered := func(err error) bool { return err == nil || errors.Is(err, ErrBadReply) }
	return gobreaker.NewTwoStepCircuitBreaker[Message](gobreaker.Settings{
		Timeout:      breakerRest,
		ReadyToTrip:  func(counts gobreaker.Counts) bool { return counts.ConsecutiveFailures >= breakerFailures },
		IsSuccessful: answered,
		IsExcluded:   func(err error) bool { return !answered(err) && !serverIsDown(err) },
		OnStateChange: func(_ string, from, _ gobreaker.State) {
			if from == gobreaker.StateClosed {
				log.Warn("model_breaker_opened", zap.Duration("rest", breakerRest))
			}
		},
	})
}

// awaitPause returns nil once the server's Retry-After is over. It does not
// begin a wait that would outlast ctx.
func (e *endpoint) awaitPause(ctx context.Context) error {
	e.mu.Lock()
	until := e.pausedUntil
	e.mu.Unlock()
	if deadline, ok := ctx.Deadline(); ok && deadline.Before(until) {
		return fmt.Errorf("%w: its server asked for a pause of %s", ErrUnavailable, time.Until(until).Round(time.Second))
	}
	if wait.Sleep(ctx, time.Until(until)) != nil {
		return context.Cause(ctx)
	}
	return nil
}

func (e *endpoint) notePause(err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if status, ok := errors.AsType[*StatusError](err); ok && status.RetryAfter > max(time.Until(e.pausedUntil), 0) {
		e.pausedUntil = time.Now().Add(status.RetryAfter)
	}
}
