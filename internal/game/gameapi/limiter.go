package gameapi

import (
	"context"
	"math"
	"sync"
	"time"

	"go.uber.org/zap"
	"golang.org/x/time/rate"

	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/platform/wait"
)

const (
	// realRate is a little under the reads a second that the real game allowed.
	realRate = 4.0
	// strainedSeconds in a row of 429s show that the settings are too fast for
	// the server. Fewer may be a passing storm, unless the rate was lowered before.
	strainedSeconds = 3
	// slowFor is how long a lowered rate holds before twice as much is tried.
	slowFor = time.Minute
)

// limiter spaces REST reads evenly, at the rate of the settings or at what the
// server has been seen to allow. Service reads queue for their slot, while
// background reads take only a slot that nobody has queued for.
type limiter struct {
	slots   *rate.Limiter
	allowed rate.Limit // by the settings
	game    config.Game
	log     *zap.Logger

	mu             sync.Mutex
	since, changed time.Time // when the current count began, and when the rate last changed
	taken, refused int
	strained       int // counts in a row with many refusals
}

func newLimiter(game config.Game, log *zap.Logger) *limiter {
	allowed := rate.Limit(game.RateLimit * game.Speed)
	if allowed <= 0 {
		allowed = rate.Inf
	}
	return &limiter{slots: rate.NewLimiter(allowed, 1), allowed: allowed, game: game, log: log}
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

// count notes whether a read got a 429, and reviews the rate once a second.
func (l *limiter) count(refused bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if now := time.Now(); now.Sub(l.since) >= time.Second {
		l.review(now)
		l.since, l.taken, l.refused = now, 0, 0
	}
	if refused {
		l.refused++
	} else {
		l.taken++
	}
}

func (l *limiter) review(now time.Time) {
	if l.strained++; l.refused < 2 || 4*l.refused < l.taken {
		l.strained = 0
	}
	current, seen := l.slots.Limit(), rate.Limit(max(0.6*float64(l.taken), realRate)) // what got through includes the burst that a server allows
	switch {
	case seen < current && (l.strained >= strainedSeconds || l.strained > 0 && current < l.allowed):
		if current == l.allowed {
			l.log.Warn("reads_slowed", zap.Float64("per_second", float64(seen)),
				zap.Float64("GAME_SPEED", l.game.Speed), zap.Float64("GAME_RATE_LIMIT", l.game.RateLimit),
				zap.String("advice", "the server keeps answering 429: set GAME_SPEED to its speed, which is 1 for a real game, or lower GAME_RATE_LIMIT"))
		}
		l.slots.SetLimit(seen)
		l.changed = now
	case current < l.allowed && now.Sub(l.changed) > slowFor:
		l.slots.SetLimit(min(2*current, l.allowed))
		l.changed = now
	}
}

// slowdown is how many times slower than the settings the server seems to be, up to 1,000.
func (l *limiter) slowdown() time.Duration {
	return time.Duration(math.Ceil(min(float64(l.allowed/l.slots.Limit()), 1000)))
}
