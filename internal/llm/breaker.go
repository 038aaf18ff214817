package llm

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

const (
	breakerFailures = 5 // in a row
	breakerRest     = 30 * time.Second
)

// breaker keeps requests from a server that is failing, or that has asked for
// a pause. While it is open, one request in each rest goes through as a probe.
type breaker struct {
	mu        sync.Mutex
	failures  int
	nextProbe time.Time
	pausedTo  time.Time // from Retry-After, which holds for every agent
}

// await returns nil once a request may be sent. It does not begin a wait that
// would outlast ctx.
func (b *breaker) await(ctx context.Context) error {
	resume, open := b.admit()
	if open {
		return ErrUnavailable
	}
	pause := time.Until(resume)
	if pause <= 0 {
		return nil
	}
	if deadline, ok := ctx.Deadline(); ok && deadline.Before(resume) {
		return fmt.Errorf("%w: its server asked for a pause of %s", ErrUnavailable, pause.Round(time.Second))
	}
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (b *breaker) admit() (resume time.Time, open bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.failures >= breakerFailures {
		if time.Now().Before(b.nextProbe) {
			return time.Time{}, true
		}
		b.nextProbe = time.Now().Add(breakerRest)
	}
	return b.pausedTo, false
}

// observe takes a request's outcome, and reports whether it opened the breaker.
func (b *breaker) observe(err error) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if status, ok := errors.AsType[*StatusError](err); ok && status.RetryAfter > time.Until(b.pausedTo) {
		b.pausedTo = time.Now().Add(status.RetryAfter)
	}
	switch {
	case err == nil || errors.Is(err, ErrBadReply):
		b.failures = 0
	case serverIsDown(err):
		b.failures++
		b.nextProbe = time.Now().Add(breakerRest)
		return b.failures == breakerFailures
	}
	return false
}
