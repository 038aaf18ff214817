package llm

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/sony/gobreaker/v2"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/platform/wait"
)

const (
	breakerFailures = 5 // in a row
	breakerRest     = 30 * time.Second
)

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

// pause is a server's Retry-After, which holds for every agent.
type pause struct {
	mu    sync.Mutex
	until time.Time
}

// await returns nil once the pause is over. It does not begin a wait that
// would outlast ctx.
func (p *pause) await(ctx context.Context) error {
	p.mu.Lock()
	until := p.until
	p.mu.Unlock()
	if deadline, ok := ctx.Deadline(); ok && deadline.Before(until) {
		return fmt.Errorf("%w: its server asked for a pause of %s", ErrUnavailable, time.Until(until).Round(time.Second))
	}
	if wait.Sleep(ctx, time.Until(until)) != nil {
		return context.Cause(ctx)
	}
	return nil
}

func (p *pause) observe(err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if status, ok := errors.AsType[*StatusError](err); ok && status.RetryAfter > max(time.Until(p.until), 0) {
		p.until = time.Now().Add(status.RetryAfter)
	}
}
