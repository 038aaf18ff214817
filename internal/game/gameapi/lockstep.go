package gameapi

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// lockstepHeader is on every reply of an arena that waits for its clients. On the
// request for the stream, it asks such an arena to wait for us from the first phase.
const lockstepHeader = "X-Lockstep"

// Step is the phase in play on a server in lockstep.
type Step struct {
	Turn   int        `json:"turn_id"`
	Phase  game.Phase `json:"phase"`
	Orders int        `json:"orders"` // ours, in this turn
}

// Lockstep reports whether the server's latest reply offered to end each phase
// when we are done with it. Its phases then have no usual length.
func (c *Client) Lockstep() bool { return c.lockstep.Load() }

// Step reads the phase in play. Like Done, it is outside the rate limit.
func (c *Client) Step(ctx context.Context) (step Step, err error) {
	err = c.attempt(ctx, "lockstep", func(ctx context.Context) error {
		return c.fetch(ctx, http.MethodGet, "/lockstep", func(body io.Reader) error { return json.NewDecoder(body).Decode(&step) })
	})
	return step, err
}

// Done says that we have nothing more to do in a phase.
func (c *Client) Done(ctx context.Context, step Step) error {
	return c.attempt(ctx, "lockstep", func(ctx context.Context) error {
		path := fmt.Sprintf("/lockstep?turn_id=%d&phase=%s", step.Turn, step.Phase)
		return c.fetch(ctx, http.MethodPost, path, func(io.Reader) error { return nil })
	})
}
