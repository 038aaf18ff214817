package chef

import (
	"context"
	"errors"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
)

// consult asks the model about this phase, beside the mailbox, once the engine's
// choice has reached the server.
func (c *chef) consult() {
	view, ok := c.current()
	if !ok || view.Phase != c.phase.name {
		return
	}
	if due, ok := c.nextStep(view); ok {
		ctx := c.phase.ctx
		c.self.Go(func() { c.take(ctx, due, c.considerInTurn) })
	}
}

// considerInTurn hands an edit to the mailbox, so that it cannot cross with a
// retry or a change of stock, and waits for the verdict.
func (c *chef) considerInTurn(ctx context.Context, e edit) (string, error) {
	var result string
	verdict := make(chan error, 1)
	c.self.Post(func() {
		var err error
		result, err = c.consider(ctx, e)
		verdict <- err
	})
	select {
	case err := <-verdict:
		return result, err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// consider sends an edit through the guard, if it is within the limits.
func (c *chef) consider(ctx context.Context, e edit) (string, error) {
	view, ok := c.current()
	if !ok || ctx.Err() != nil {
		return "", errors.New("the phase is over, or its plan is being made again")
	}
	c.phase.edit = nil
	adviser := c.Adviser
	adviser.Log = c.log()
	return adviser.apply(view, e, func(call game.Call) error {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		_, err := c.Guard.Do(ctx, guard.Request{Agent: c.Name, Source: game.FromModel, Call: call})
		if err == nil && e.tool == game.ToolSaveMenu {
			c.phase.edit = &e
		} else if gameapi.MayHaveHappened(err) {
			// Either version may now be on the server. Make it the known one.
			c.phase.redo = game.FromFallback
			c.retryLater()
		}
		return err
	})
}
