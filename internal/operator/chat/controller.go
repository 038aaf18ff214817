package chat

import (
	"context"

	"github.com/brigata-di-cucina/cucina/internal/operator/control"
)

// Controller is the control path. Without commit, each method only previews.
type Controller interface {
	Edit(ctx context.Context, edit control.Edit, commit bool) (control.Result, error)
	Say(ctx context.Context, message control.Message, commit bool) (control.Said, error)
}

// Local is the Controller of a chat inside the daemon.
type Local struct{ Control *control.Control }

// Edit implements Controller.
func (l Local) Edit(_ context.Context, edit control.Edit, commit bool) (control.Result, error) {
	if commit {
		return l.Control.Apply(edit, control.Chat)
	}
	return l.Control.Preview(edit)
}

// Say implements Controller.
func (l Local) Say(ctx context.Context, message control.Message, commit bool) (control.Said, error) {
	if commit {
		return l.Control.Say(ctx, message, control.Chat)
	}
	return l.Control.PreviewSay(message)
}

// Remote is the Controller of a chat in another process. It finds the daemon at
// each call, since that may start or restart during a conversation.
type Remote func() (*control.Client, error)

// Edit implements Controller.
func (r Remote) Edit(ctx context.Context, edit control.Edit, commit bool) (control.Result, error) {
	return post[control.Result](ctx, r, "/api/settings", commit, edit)
}

// Say implements Controller.
func (r Remote) Say(ctx context.Context, message control.Message, commit bool) (control.Said, error) {
	return post[control.Said](ctx, r, "/api/say", commit, message)
}

func post[Out, In any](ctx context.Context, find Remote, route string, commit bool, in In) (out Out, err error) {
	daemon, err := find()
	if err != nil {
		return out, err
	}
	if !commit {
		route += "/preview"
	}
	err = daemon.Post(ctx, route+"?via="+string(control.Chat), in, &out)
	return out, err
}
