package gameapi

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/cenkalti/backoff/v5"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/wait"
)

const (
	firstPause = 250 * time.Millisecond // after a 429 that names no time
	// longestPause is a third of the shortest phase ever seen. Obeying a longer
	// Retry-After could outlast the phase that the call is for.
	longestPause = 5 * time.Second
	maxAttempts  = 8
)

// PhasesLast tells the client how short the game's phases are, so that no
// pause after a 429 takes more than a fraction of one.
func (c *Client) PhasesLast(shortest time.Duration) {
	c.longestPause.Store(int64(min(c.game.Scale(longestPause), max(shortest/3, c.game.Scale(firstPause)))))
}

// paced makes a request of some kind (a route or a tool), and repeats it after
// a 429, which means that it did not happen. Other kinds carry on meanwhile.
func (c *Client) paced(ctx context.Context, kind string, request func() error) error {
	growing := backoff.ExponentialBackOff{InitialInterval: c.game.Scale(firstPause), Multiplier: 2, MaxInterval: c.game.Scale(longestPause)}
	for attempt := 1; ; attempt++ {
		var left time.Duration
		if until, paused := c.pausedUntil.Load(kind); paused {
			left = time.Until(until.(time.Time))
		}
		if err := wait.Sleep(ctx, left); err != nil {
			return err
		}
		// The customer may have left during a pause, so the caller must look before it serves.
		if kind == string(game.ToolServeDish) && (left > 0 || attempt > 1) {
			return &StatusError{Code: http.StatusTooManyRequests}
		}
		err := request()
		status, ok := errors.AsType[*StatusError](err)
		if !ok || status.Code != http.StatusTooManyRequests || attempt == maxAttempts {
			return err
		}
		pause := min(cmp.Or(status.retryAfter, growing.NextBackOff()), time.Duration(c.longestPause.Load()))
		c.pausedUntil.Store(kind, time.Now().Add(pause))
		c.log.Debug("rate_limited", zap.String("kind", kind), zap.Duration("pause", pause))
	}
}
