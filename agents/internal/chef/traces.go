package chef

import (
	"context"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/tracing"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
)

// trace returns the context of a phase that is starting. A turn's three phases
// are spans of one trace, and each ends with its context.
func (c *chef) trace(view state.View) context.Context {
	ctx := c.self.Within(view.PhaseCtx)
	done, newTurn := !view.Phase.Before(game.Serving), view.Round != c.phase.round || c.turn == tracing.Span{}
	if done || newTurn {
		c.turn.End(nil)
		c.turn = tracing.Span{}
	}
	if done {
		return ctx
	}
	if newTurn {
		_, c.turn = tracing.Agent(ctx, c.Name, view.Moment)
	}
	ctx, phase := tracing.Stage(c.turn.Within(ctx), string(view.Phase))
	turn := c.turn
	context.AfterFunc(ctx, func() {
		if phase.End(nil); c.self.Ctx.Err() != nil { // no later phase will end the turn
			turn.End(nil)
		}
	})
	return ctx
}

// log names the turn's trace on each line.
func (c *chef) log() *zap.Logger { return c.Log.With(c.turn.Field()) }
