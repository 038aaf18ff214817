package policy

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
)

type panicError struct {
	value string
	stack []byte
}

func (e *panicError) Error() string { return "it panicked: " + e.value }

// programFault is what a program's methods panic with, since a strategy.Policy
// has no other way to fail.
type programFault struct{ error }

// call runs the code of the policy whose turn it is in f's lineup, on a goroutine
// of its own. Go cannot stop one that overruns the deadline, so it is left to
// finish and its answer is dropped.
func call[T any](ctx context.Context, f *Fitted, task string, do func(context.Context) (T, error)) (answer T, err error) {
	name, deadline := f.lineup[len(f.faults)], f.deadline
	late := fmt.Errorf("it gave no answer within %v", deadline)
	if IsProgram(name) && f.process.loadTimeLeft() > 0 {
		deadline, late = deadline+f.process.loadTimeLeft(), fmt.Errorf("%w, after %v to load", late, f.runner.loadTime)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, deadline, late)
	defer cancel()

	var given T
	done := make(chan error, 1)
	go func() {
		err := errors.New("it ended its goroutine")
		defer func() {
			switch value := recover().(type) {
			case nil:
			case programFault:
				err = value.error
			default:
				err = &panicError{fmt.Sprint(value), debug.Stack()}
			}
			done <- err
		}()
		given, err = do(ctx)
	}()
	select {
	case err = <-done:
		if err == nil {
			return given, nil
		}
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	if IsProgram(name) {
		err = f.runner.abandon(f.process, err, ctx.Err() != nil)
	}
	return answer, fmt.Errorf("the policy %q failed to %s: %w", name, task, err)
}

// abandon ends a program that has failed, and adds its last words to the cause.
// One that is only late, and may still be loading, is left to play the next turn.
func (r *Runner) abandon(p *process, cause error, late bool) error {
	if late && p.loadTimeLeft() > 0 {
		cause = fmt.Errorf("%w, and may still be loading", cause)
	} else {
		p.stop(0)
		r.change(func() {
			if r.next == p {
				r.next = nil
			}
		})
	}
	if tail := p.stderr.tail(); tail != "" {
		return fmt.Errorf("%w\nIts standard error ends:\n%s", cause, tail)
	}
	return cause
}
