// Package actor gives each agent a goroutine, a bounded mailbox that takes one
// type of message, and a fresh start when it panics or stops making progress.
//
// Only the mailbox outlives a restart. An agent keeps on the board whatever else
// it needs, and begins each life by reading the board and doing what is due.
package actor

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

const (
	mailboxSize = 4096 // a real turn brings under 1,000 messages that matter
	chatterSize = 256
	// StallLimit is how long a handler may take over one message.
	StallLimit = 20 * time.Second
	// stopLimit is how long a failed life gets to notice that it has ended.
	stopLimit = 3 * time.Second
)

// Start begins a life of an agent, and returns its handler. Both run on the
// actor's goroutine alone, so the agent's own fields need no lock.
type Start[Message any] func(self *Life) (handle func(Message))

// Supervised is an Actor of any type of message, as a supervisor sees it.
type Supervised interface {
	Serve(ctx context.Context) error
	ServeWithin(ctx context.Context, span func() context.Context) error
	Health() Health
	String() string
	workCount() *workCount
}

// letter is a message, or else a function that one life posted to itself.
type letter[Message any] struct {
	message Message
	run     func()
	posted  time.Time
	retry   bool // worth handing over again, if it brings a handler down
}

// Actor is a mailbox and the goroutine that reads it.
type Actor[Message any] struct {
	name  string
	start Start[Message]

	mail, chatter chan *letter[Message]
	stopped       chan struct{}
	stop          func()
	count         workCount

	mu      sync.Mutex
	health  Health
	served  bool
	current *letter[Message] // being handled, or interrupted by a failure
}

// New returns an actor that takes messages at once, and handles them when served.
func New[Message any](name string, start Start[Message]) *Actor[Message] {
	stopped := make(chan struct{})
	return &Actor[Message]{
		name:    name,
		start:   start,
		mail:    make(chan *letter[Message], mailboxSize),
		chatter: make(chan *letter[Message], chatterSize),
		stopped: stopped,
		stop:    sync.OnceFunc(func() { close(stopped) }),
	}
}

func (a *Actor[Message]) String() string { return a.name }

// Send delivers a message that must not be lost. It waits if the mailbox is full.
func (a *Actor[Message]) Send(message Message) {
	a.deliver(&letter[Message]{message: message, retry: true}, a.stopped)
}

func (a *Actor[Message]) deliver(l *letter[Message], giveUp <-chan struct{}) {
	l.posted = time.Now()
	a.count.begun.Add(1)
	select {
	case a.mail <- l:
	case <-giveUp:
		a.count.ended.Add(1)
	}
}

// Offer delivers chatter, which is read only when nothing else is waiting, and
// is shed when too much of it is. It never waits.
func (a *Actor[Message]) Offer(message Message) {
	a.count.begun.Add(1)
	select {
	case a.chatter <- &letter[Message]{message: message, posted: time.Now()}:
	default:
		a.count.ended.Add(1)
		a.note(func(h *Health) { h.Shed++ })
	}
}

// Serve runs one life of the agent, until ctx ends or the agent fails. It
// returns only when that life has stopped, or can do nothing more.
func (a *Actor[Message]) Serve(ctx context.Context) error {
	return a.ServeWithin(ctx, context.Background)
}

// ServeWithin is Serve for an agent whose knowledge has a scope. Each life ends
// with the context that span gave at its start, and the next begins at once.
func (a *Actor[Message]) ServeWithin(ctx context.Context, span func() context.Context) error {
	a.note(func(h *Health) {
		if h.Running = true; a.served {
			h.Restarts++
		}
		a.served = true
	})
	defer a.note(func(h *Health) { h.Running = false })
	defer context.AfterFunc(ctx, a.stop)()
	for {
		scope := span()
		if err := a.live(ctx, scope); ctx.Err() != nil || err != context.Cause(scope) { //nolint:errorlint // a life that was cut off wraps the cause
			return err
		}
	}
}

func (a *Actor[Message]) live(ctx, scope context.Context) error {
	life := newLife(scope, &a.count, func(run func(), giveUp <-chan struct{}) { a.deliver(&letter[Message]{run: run}, giveUp) })
	defer context.AfterFunc(ctx, func() { life.end(context.Cause(ctx)) })()
	stalled := time.AfterFunc(StallLimit, func() { life.end(fmt.Errorf("no progress for %s", StallLimit)) })
	defer stalled.Stop()
	life.Watch(func() { a.work(life, stalled) })

	<-life.Ctx.Done()
	if !life.wait(stopLimit) {
		// It may yet wake and go on with its message, so nobody else may have that.
		a.note(func(*Health) { a.current = nil })
		return errors.Join(context.Cause(life.Ctx), errors.New("it did not stop, and was cut off"))
	}
	return context.Cause(life.Ctx)
}

func (a *Actor[Message]) work(life *Life, stalled *time.Timer) {
	interrupted := a.begin()
	handle := a.start(life)
	open := func(l *letter[Message]) {
		defer a.count.ended.Add(1)
		stalled.Reset(StallLimit)
		a.pickUp(l)
		if l.run != nil {
			l.run()
		} else {
			handle(l.message)
		}
		a.putDown(l)
	}
	// One more try, in case the fault was the last life's and not the message's.
	if interrupted != nil && interrupted.retry {
		a.count.begun.Add(1)
		open(&letter[Message]{message: interrupted.message, posted: interrupted.posted})
	}
	for {
		stalled.Stop()
		l := a.next(life.Ctx)
		if l == nil {
			return
		}
		open(l)
	}
}

// next waits for a letter, mail before chatter. It returns nil when ctx ends.
func (a *Actor[Message]) next(ctx context.Context) *letter[Message] {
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
