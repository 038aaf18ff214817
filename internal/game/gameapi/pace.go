package gameapi

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/platform/wait"
)

const (
	firstPause = 250 * time.Millisecond // after a 429 that names no time
	// longestPause is a third of the shortest phase ever seen. Obeying a longer
	// Retry-After could outlast the phase that the call is for.
	longestPause = 5 * time.Second
	maxAttempts  = 8
)

// pauses remembers which kinds of request the server has asked us to hold.
type pauses struct {
	game config.Game

	mu      sync.Mutex
	until   map[string]time.Time
	longest time.Duration
}

func newPauses(game config.Game) *pauses {
	return &pauses{game: game, until: map[string]time.Time{}, longest: game.Scale(longestPause)}
}

// PhasesLast tells the client how short the game's phases are, so that no
// pause after a 429 takes more than a fraction of one.
func (c *Client) PhasesLast(shortest time.Duration) {
	c.pauses.mu.Lock()
	defer c.pauses.mu.Unlock()
	c.pauses.longest = min(c.game.Scale(longestPause), max(shortest/3, c.game.Scale(firstPause)))
}

func (p *pauses) begin(kind string, pause time.Duration) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	pause = min(pause, p.longest)
	p.until[kind] = time.Now().Add(pause)
	return pause
}

func (p *pauses) left(kind string) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	return time.Until(p.until[kind])
}

// paced makes a request of some kind (a route or a tool), and repeats it after
// a 429, which means that it did not happen. Other kinds carry on meanwhile.
func (c *Client) paced(ctx context.Context, kind string, request func() error) error {
	growing := backoff.ExponentialBackOff{InitialInterval: c.game.Scale(firstPause), Multiplier: 2, MaxInterval: c.game.Scale(longestPause)}
	for attempt := 1; ; attempt++ {
		left := c.pauses.left(kind)
		if err := wait.Sleep(ctx, left); err != nil {
			return err
		}
		if kind == string(game.ToolServeDish) && (left > 0 || attempt > 1) {
			return &StatusError{Code: http.StatusTooManyRequests}
		}
		err := request()
		status, ok := errors.AsType[*StatusError](err)
		if !ok || status.Code != http.StatusTooManyRequests || attempt == maxAttempts {
			return err
		}
		pause := c.pauses.begin(kind, cmp.Or(status.retryAfter, growing.NextBackOff()))
		c.log.Debug("rate_limited", zap.String("kind", kind), zap.Duration("pause", pause))
	}
}
