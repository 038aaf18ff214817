package state

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Board is the state as everyone may read it. It is safe for concurrent use.
type Board struct {
	mu        sync.RWMutex
	view      View
	tickets   []game.Ticket
	service   serviceCount
	customers map[int]bool
	balanceAt time.Time // when Me.Balance last changed
	changed   chan struct{}

	endPlay, endRound, endPhase context.CancelFunc
}

// View returns the board as it stands.
func (b *Board) View() View {
	b.mu.RLock()
	defer b.mu.RUnlock()
	return b.view
}

// Moment returns the current match, turn and phase.
func (b *Board) Moment() game.Moment {
	b.mu.RLock()
	defer b.mu.RUnlock()
	return b.view.Moment
}

// Balance is for showing: the balance as last read, and what customers have
// paid since. Service has no requests to spare for reading it after each dish.
func (b *Board) Balance() int {
	b.mu.RLock()
	defer b.mu.RUnlock()
	balance := b.view.Me.Balance
	for _, ticket := range b.tickets {
		// A dish that was ready before the reading may be in it already.
		if ticket.State == game.TicketServed && ticket.ReadyAt.After(b.balanceAt) {
			balance += ticket.Price
		}
	}
	return balance
}

// Tickets returns the current round's tickets in order of arrival.
func (b *Board) Tickets() []game.Ticket {
	b.mu.RLock()
	defer b.mu.RUnlock()
	return slices.Clone(b.tickets)
}

// HasCustomer reports whether the server gave us this customer id this round.
func (b *Board) HasCustomer(id int) bool {
	b.mu.RLock()
	defer b.mu.RUnlock()
	return b.customers[id]
}

// Changed returns a channel that is closed at the board's next change.
func (b *Board) Changed() <-chan struct{} {
	b.mu.RLock()
	defer b.mu.RUnlock()
	return b.changed
}

// Await waits until something holds, and reports whether it did before ctx ended.
func (b *Board) Await(ctx context.Context, holds func(View) bool) bool {
	for {
		changed := b.Changed()
		if holds(b.View()) {
			return true
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return false
		}
	}
}

// update makes an edit, and works out all that follows from it.
func (b *Board) update(edit func(*View)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	v := &b.view
	before, balance := v.Position, v.Me.Balance
	edit(v)
	if v.Me.Balance != balance {
		b.balanceAt = time.Now()
	}
	newMatch := v.Match != before.Match && before.Match != ""
	if newMatch {
		*v = View{Position: v.Position, Operator: v.Operator, Server: unknownServer(v.Me.ID)}
	}
	if v.Match != before.Match || v.Turn != before.Turn {
		mergeLimits(v) // announced rules begin and end with turns
	}
	if newMatch || v.Round != before.Round {
		b.beginRound()
	}
	switch {
	case newMatch, before.Playing && !v.Playing:
		b.renewPlay()
	case v.Round != before.Round:
		b.renewRound()
	case v.Phase != before.Phase:
		b.renewPhase()
	}
	v.Play.judge(v, b.service)
	close(b.changed)
	b.changed = make(chan struct{})
}

func (b *Board) beginRound() {
	b.view.Tally = Tally{Planning: Planning{Snapshot: b.view.Snapshot}}
	b.view.Market, b.view.Play.excused = nil, false
	b.view.Me.Open = false // the game closes every door as a turn begins
	b.tickets, b.service, b.customers = nil, serviceCount{}, map[int]bool{}
}

func unknownServer(teamID int) Server {
	return Server{Catalogue: game.NewCatalogue(nil), Me: game.Restaurant{ID: teamID}}
}

func (b *Board) renewPlay() {
	b.view.PlayCtx = renew(context.Background(), &b.endPlay)
	b.renewRound()
}

func (b *Board) renewRound() {
	b.view.RoundCtx = renew(b.view.PlayCtx, &b.endRound)
	b.renewPhase()
}

func (b *Board) renewPhase() { b.view.PhaseCtx = renew(b.view.RoundCtx, &b.endPhase) }

// renew ends the context that end belongs to, if any, and begins the next.
func renew(parent context.Context, end *context.CancelFunc) (ctx context.Context) {
	if *end != nil {
		(*end)()
	}
	ctx, *end = context.WithCancel(parent)
	return ctx
}
