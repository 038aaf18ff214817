package llm

import (
	"context"
	"slices"
	"sync"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// priority orders the queue, lowest first.
type priority int

const (
	forOrder priority = iota // a customer is waiting
	forPhase                 // a phase is running out
	forOther
	forBlog
)

func priorityOf(agent game.Agent) priority {
	switch agent {
	case game.Maitre:
		return forOrder
	case game.Chef:
		return forPhase
	case game.Stagista:
		return forBlog
	default:
		return forOther
	}
}

// gate caps the requests in flight, and lets the most urgent through first.
type gate struct {
	mu      sync.Mutex
	limit   int
	busy    int
	waiting []*waiter // by priority, then by arrival
}

type waiter struct {
	priority priority
	admitted chan struct{}
}

// enter waits for a place, which leave gives back.
func (g *gate) enter(ctx context.Context, agent game.Agent, limit int) error {
	w := &waiter{priority: priorityOf(agent), admitted: make(chan struct{})}
	g.change(func() {
		g.limit = max(limit, 1)
		g.waiting = append(g.waiting, w)
		slices.SortStableFunc(g.waiting, func(a, b *waiter) int { return int(a.priority - b.priority) })
	})
	select {
	case <-w.admitted:
		return nil
	case <-ctx.Done():
		g.change(func() { g.withdraw(w) })
		return context.Cause(ctx)
	}
}

func (g *gate) leave() { g.change(func() { g.busy-- }) }

func (g *gate) withdraw(w *waiter) {
	if i := slices.Index(g.waiting, w); i >= 0 {
		g.waiting = slices.Delete(g.waiting, i, i+1)
	} else {
		g.busy-- // it was admitted just as it gave up
	}
}

// change edits the gate, then admits whoever now fits.
func (g *gate) change(edit func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	edit()
	for len(g.waiting) > 0 && g.busy < g.places(g.waiting[0].priority) {
		close(g.waiting[0].admitted)
		g.waiting = g.waiting[1:]
		g.busy++
	}
}

// places keeps the last one for urgent work: being first in the queue is no
// use while slow requests hold every place.
func (g *gate) places(p priority) int {
	if p > forPhase {
		return max(g.limit-1, 1)
	}
	return g.limit
}
