// Package actor gives each agent a goroutine, a bounded mailbox, and a fresh
// start when it panics or stops making progress.
package actor

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"time"
)

const (
	mailboxSize = 4096 // a real turn brings under 1,000 messages that matter
	chatterSize = 256
	// StallLimit is how long a Handler may take over one message.
	StallLimit = 20 * time.Second
)

// Handler is an agent's state and behaviour. Only its actor's goroutine calls
// it, so it needs no lock. Its context ends when the actor stops or restarts.
type Handler interface {
	Handle(ctx context.Context, message any)
}

// Started is the first message that every new Handler gets.
type Started struct {
	Again bool // an earlier Handler failed
}

type letter struct {
	message any
	posted  time.Time
	retry   bool // worth handing over again, if it brings a Handler down
}

// Actor is a mailbox and the goroutine that reads it. The mailbox outlives
// restarts; the Handler does not.
type Actor struct {
	name       string
	newHandler func(self *Actor) Handler

	mail, chatter chan *letter
	faults        chan error // panics in tasks
	stopped       chan struct{}
	stop          func()
	tasks         sync.WaitGroup

	mu      sync.Mutex
	health  Health
	starts  int
	current *letter // being handled, or interrupted by a failure
}

// New returns an actor that takes messages at once, and handles them when served.
func New(name string, newHandler func(self *Actor) Handler) *Actor {
	stopped := make(chan struct{})
	return &Actor{
		name:       name,
		newHandler: newHandler,
		mail:       make(chan *letter, mailboxSize),
		chatter:    make(chan *letter, chatterSize),
		faults:     make(chan error, 1),
		stopped:    stopped,
		stop:       sync.OnceFunc(func() { close(stopped) }),
	}
}

func (a *Actor) String() string { return a.name }

// Send delivers a message that must not be lost. It waits if the mailbox is full.
func (a *Actor) Send(message any) {
	select {
	case a.mail <- &letter{message: message, posted: time.Now(), retry: true}:
	case <-a.stopped:
	}
}

// Offer delivers chatter, which is read only when nothing else is waiting, and
// is shed when too much of it is. It never waits.
func (a *Actor) Offer(message any) {
	select {
	case a.chatter <- &letter{message: message, posted: time.Now()}:
	default:
		a.note(func(h *Health) { h.Shed++ })
	}
}

// Go runs slow work beside the mailbox; the work reports back with Send, and
// must end when its context does. A panic in it restarts the actor.
func (a *Actor) Go(work func()) {
	a.tasks.Go(func() {
		if err := protect(work); err != nil {
			select {
			case a.faults <- err:
			default: // a restart is already due
			}
		}
	})
}

// After sends the actor a message later, unless ctx ends first.
func (a *Actor) After(ctx context.Context, delay time.Duration, message any) {
	a.Go(func() {
		select {
		case <-time.After(delay):
			a.Send(message)
		case <-ctx.Done():
		}
	})
}

// Serve handles messages until ctx ends or the Handler fails. Served again, it
// starts a new Handler on the same mailbox.
func (a *Actor) Serve(ctx context.Context) error {
	life, end := context.WithCancel(ctx)
	defer end()
	a.note(func(h *Health) { h.Running = true })
	defer a.note(func(h *Health) { h.Running = false })
	defer context.AfterFunc(ctx, a.stop)()

	stalled := time.NewTimer(StallLimit)
	defer stalled.Stop()
	done := make(chan error, 1)
	go func() { done <- protect(func() { a.work(life, stalled) }) }()

	select {
	case <-stalled.C:
		return fmt.Errorf("no progress for %s", StallLimit)
	case err := <-a.faults:
		return err
	case err := <-done:
		if err != nil {
			return err
		}
	}
	a.stop()
	a.tasks.Wait()
	return ctx.Err()
}

func (a *Actor) work(ctx context.Context, stalled *time.Timer) {
	again, interrupted := a.begin()
	handler := a.newHandler(a)
	handler.Handle(ctx, Started{Again: again})
	handle := func(l *letter) {
		stalled.Reset(StallLimit)
		a.pickUp(l)
		handler.Handle(ctx, l.message)
		a.putDown(l)
	}
	// One more try, in case the fault was the old Handler's and not the letter's.
	if interrupted != nil && interrupted.retry {
		handle(&letter{message: interrupted.message, posted: interrupted.posted})
	}
	for {
		stalled.Stop()
		l := a.next(ctx)
		if l == nil {
			return
		}
		handle(l)
	}
}

// next waits for a letter, mail before chatter. It returns nil when ctx ends.
func (a *Actor) next(ctx context.Context) *letter {
	if ctx.Err() != nil {
		return nil
	}
	select {
	case l := <-a.mail:
		return l
	default:
	}
	select {
	case l := <-a.mail:
		return l
	case l := <-a.chatter:
		return l
	case <-ctx.Done():
		return nil
	}
}

func protect(work func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	work()
	return nil
}
