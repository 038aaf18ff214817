package gameapi

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"go.uber.org/zap"
	"golang.org/x/time/rate"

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

// limiter spaces REST reads evenly. Service reads queue for their slot, while
// background reads take only a slot that nobody has queued for.
type limiter struct {
	slots *rate.Limiter
}

func newLimiter(perSecond float64) *limiter {
	if perSecond <= 0 {
		return &limiter{rate.NewLimiter(rate.Inf, 1)}
	}
	return &limiter{rate.NewLimiter(rate.Limit(perSecond), 1)}
}

func (l *limiter) wait(ctx context.Context) error {
	if !inBackground(ctx) {
		return l.slots.Wait(ctx)
	}
	for !l.slots.Allow() {
		untilFree := (1 - l.slots.Tokens()) / float64(l.slots.Limit())
		if err := wait.Sleep(ctx, max(time.Duration(untilFree*float64(time.Second)), time.Microsecond)); err != nil {
			return err
		}
	}
	return nil
}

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

func (p *pauses) begin(kind string, pause time.Duration, attempt int) time.Duration {
	if pause <= 0 {
		pause = p.game.Scale(firstPause) << attempt
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	pause = min(pause, p.longest)
	p.until[kind] = time.Now().Add(pause)
	return pause
}

func (p *pauses) wait(ctx context.Context, kind string) error {
	p.mu.Lock()
	until := p.until[kind]
	p.mu.Unlock()
	return wait.Sleep(ctx, time.Until(until))
}

// paced makes a request of some kind (a route or a tool), and repeats it after
// a 429, which means that it did not happen. Other kinds carry on meanwhile.
func (c *Client) paced(ctx context.Context, kind string, request func() error) error {
	for attempt := 0; ; attempt++ {
		if err := c.pauses.wait(ctx, kind); err != nil {
			return err
		}
		err := request()
		status, ok := errors.AsType[*StatusError](err)
		if !ok || status.Code != http.StatusTooManyRequests || attempt+1 == maxAttempts {
			return err
		}
		pause := c.pauses.begin(kind, status.retryAfter, attempt)
		c.log.Debug("rate_limited", zap.String("kind", kind), zap.Duration("pause", pause))
	}
}
