package actor

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"time"
)

// Life is one run of an agent, from its start to a failure or the daemon's stop.
// Once it has ended it takes no message, what it posts is dropped, and the guard
// refuses its calls, whose contexts all derive from Ctx.
type Life struct {
	Ctx context.Context

	end   context.CancelCauseFunc
	post  func(run func(), giveUp <-chan struct{})
	tasks sync.WaitGroup
	count *workCount
}

func newLife(ctx context.Context, count *workCount, post func(func(), <-chan struct{})) *Life {
	life := &Life{post: post, count: count}
	life.Ctx, life.end = context.WithCancelCause(ctx)
	return life
}

// Go runs slow work beside the mailbox. The work reports back with Post, and
// must end when its context does. A panic in it ends the life.
func (l *Life) Go(work func()) {
	l.count.begun.Add(1)
	l.Watch(func() {
		defer l.count.ended.Add(1)
		work()
	})
}

// Work runs one job of a Watch loop, during which the actor is not Idle.
func (l *Life) Work(job func()) {
	l.count.begun.Add(1)
	defer l.count.ended.Add(1)
	job()
}

// Watch is Go for a loop that waits for things to happen. It leaves the actor Idle,
// so a game in lockstep does not wait for it to end.
func (l *Life) Watch(work func()) {
	l.tasks.Go(func() {
		defer func() {
			if cause := recover(); cause != nil {
				l.end(fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
			}
		}()
		work()
	})
}

// Post has a function run on the actor's goroutine, in its turn among the messages.
func (l *Life) Post(run func()) {
	l.post(func() {
		if l.Ctx.Err() == nil {
			run()
		}
	}, l.Ctx.Done())
}

// After posts a function later, unless ctx ends first. The actor is not Idle meanwhile.
func (l *Life) After(ctx context.Context, delay time.Duration, run func()) {
	l.Go(func() {
		select {
		case <-time.After(delay):
			l.Post(run)
		case <-ctx.Done():
		case <-l.Ctx.Done():
		}
	})
}

// Within returns a context that ends with a phase or a round, or sooner if the life does.
func (l *Life) Within(span context.Context) context.Context {
	ctx, cancel := context.WithCancel(span)
	unhook := context.AfterFunc(l.Ctx, cancel)
	context.AfterFunc(ctx, func() { unhook() })
	return ctx
}

// wait reports whether the handler and all of its tasks stopped in time.
func (l *Life) wait(limit time.Duration) bool {
	stopped := make(chan struct{})
	go func() {
		l.tasks.Wait()
		close(stopped)
	}()
	select {
	case <-stopped:
		return true
	case <-time.After(limit):
		return false
	}
}
