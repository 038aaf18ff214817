// Package agent is what every agent starts from.
package agent

import (
	"context"
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// Base lets an agent read the settings and the board, and say what it decided.
type Base struct {
	Name     game.Agent
	Settings *config.Live
	Board    *state.Board
	Journal  record.Sink
	Log      *zap.Logger
}

// Decided records a decision that is not itself a tool call.
func (b Base) Decided(action string, source game.Source, detail string) {
	b.Record(record.Step{Action: action, Source: source, Outcome: record.Done, Detail: detail})
}

// Record journals a step as this agent's, made now.
func (b Base) Record(step record.Step) {
	step.Moment, step.At, step.Agent = b.Board.Moment(), time.Now(), b.Name
	b.Journal.Add(step)
}

// Scale turns a length of time in the real game into one at this game's speed.
func (b Base) Scale(d time.Duration) time.Duration { return b.Settings.Get().Game.Scale(d) }

// lockstepPatience is as long as the arena waits for a phase by default.
const lockstepPatience = 5 * time.Minute

// ModelPatience is how long to wait for a model whose answer is of use for d in the
// real game. A game in lockstep waits too, so there a slow model races no clock.
func (b Base) ModelPatience(d time.Duration) time.Duration {
	if b.Board.View().Lockstep {
		return lockstepPatience
	}
	return b.Scale(d)
}

// Pauses returns the growing pauses between the tries of one call.
func (b Base) Pauses() *backoff.ExponentialBackOff {
	return &backoff.ExponentialBackOff{InitialInterval: b.Scale(100 * time.Millisecond), Multiplier: 1.6, MaxInterval: b.Scale(2 * time.Second)}
}

// Retry repeats work that is safe to repeat until it succeeds, the guard blocks
// it, or ctx ends.
func Retry[T any](ctx context.Context, b Base, work func() (T, error)) (T, error) {
	return backoff.Retry(ctx, func() (T, error) {
		result, err := work()
		if err != nil && !WorthRepeating(err) {
			err = backoff.Permanent(err)
		}
		return result, err
	}, backoff.WithBackOff(b.Pauses()), backoff.WithMaxElapsedTime(0))
}

// WorthRepeating is true of any failure but the guard's own no. The server's
// refusals may pass: it can be busy, or a moment behind its own events.
func WorthRepeating(err error) bool {
	_, blocked := errors.AsType[*guard.Blocked](err)
	return err != nil && !blocked
}

// SetOpen opens or closes the restaurant, trying until ctx ends.
func (b Base) SetOpen(ctx context.Context, exit *guard.Guard, open bool) error {
	_, err := Retry(ctx, b, func() (string, error) {
		return exit.Do(ctx, guard.Request{Agent: b.Name, Source: game.FromRules, Call: game.SetOpen{Open: open}})
	})
	switch {
	case err == nil && open:
		b.Log.Info("restaurant_opened")
	case err == nil:
		b.Log.Info("restaurant_closed")
	}
	return err
}

// TrySend sends without waiting, and reports whether there was room.
func TrySend[T any](queue chan<- T, item T) bool {
	select {
	case queue <- item:
		return true
	default:
		return false
	}
}
