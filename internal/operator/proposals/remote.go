package proposals

import (
	"context"

	"github.com/brigata-di-cucina/cucina/internal/operator/control"
)

// The daemon's routes.
const (
	Route        = "/api/proposals"
	PreviewRoute = Route + "/preview"
	VerdictRoute = Route + "/verdict"
)

// Remote is the Desk of a daemon in another process. It finds the daemon at each
// call, since that may start or restart during a conversation.
type Remote func() (*control.Client, error)

// Preview is Desk.Preview.
func (r Remote) Preview(ctx context.Context, request Request) (Outcome, error) {
	return post[Outcome](ctx, r, PreviewRoute, request)
}

// Propose is Desk.Propose.
func (r Remote) Propose(ctx context.Context, request Request) (Proposal, error) {
	return post[Proposal](ctx, r, Route, request)
}

// Decide is Desk.Decide.
func (r Remote) Decide(ctx context.Context, verdict Verdict) (Proposal, error) {
	return post[Proposal](ctx, r, VerdictRoute, verdict)
}

// List is Desk.List.
func (r Remote) List(ctx context.Context) (all []Proposal, err error) {
	daemon, err := r()
	if err == nil {
		err = daemon.Get(ctx, Route, &all)
	}
	return all, err
}

func post[Out, In any](ctx context.Context, find Remote, route string, in In) (out Out, err error) {
	daemon, err := find()
	if err == nil {
		err = daemon.Post(ctx, route, in, &out)
	}
	return out, err
}
