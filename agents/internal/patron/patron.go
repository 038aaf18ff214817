// Package patron runs the turn: it has the plan made, and made again when its
// grounds change, tells the others to act on it, and opens the restaurant. It
// never asks a model.
package patron

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/brigata-di-cucina/cucina/agents/internal/agent"
	"github.com/brigata-di-cucina/cucina/intel"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/actor"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/strategy/policy"
)

// Options is what the Patron works with.
type Options struct {
	agent.Base
	Planning state.Writer[state.Planning]
	Game     *state.Reader
	Guard    *guard.Guard
	Intel    *intel.Archive
	Policies *policy.Runner

	// Direct tells the others to look at the board, and do what is due. It may be
	// repeated. Before the stopped phase, the view always has a plan.
	Direct   func(state.View)
	Evaluate func(TurnEnded)
	NewGame  func(round int)
}

// Message is what the Patron takes.
type Message interface{ deliver(*patron) }

// Phase tells the Patron where the game stands. It is repeated whenever that
// has been in doubt.
type Phase struct {
	Ctx context.Context // ends with the phase
}

// TurnEnded hands a finished turn to the Patron, and so to the Evaluator.
type TurnEnded struct {
	View    state.View
	Tickets []game.Ticket
	// Late means that the stopped phase was missed: the next turn has begun, and
	// its stipend is in the balance.
	Late bool
}

// MenuReady says that the Chef has done with the menu for now.
type MenuReady struct{}

func (m Phase) deliver(p *patron) {
	if m.Ctx.Err() == nil { // else a newer phase is in the mailbox
		p.review()
	}
}

func (m TurnEnded) deliver(p *patron) { p.Evaluate(m) }
func (MenuReady) deliver(p *patron)   { p.review() }

// New returns the Patron's actor.
func New(options Options) *actor.Actor[Message] {
	return actor.New(string(options.Name), func(self *actor.Life) func(Message) {
		p := &patron{Options: options, self: self}
		self.Go(p.syncRecipes)
		self.Watch(p.watchBoard)
		self.Watch(p.watchIntel)
		p.review()
		return func(m Message) { m.deliver(p) }
	})
}

type patron struct {
	Options
	self *actor.Life

	planning  int       // the round whose plan is being made, or 0
	strategy  string    // the one that this life last planned with
	intelAt   time.Time // when new intel last had a plan made again
	atTheDoor bool      // a call to open or close is under way

	storedRecipes atomic.Pointer[game.Catalogue] // the one that was last journalled
}

// review looks at the board, and sets going whatever is due.
func (p *patron) review() {
	view := p.Board.View()
	if !view.Playing {
		return
	}
	p.syncOpenState()
	p.planIfDue()
	if view.Policy != nil || view.Phase == game.Stopped {
		p.Direct(view)
	}
}

// watchBoard has the turn reviewed when the board or the settings change in a way
// that bears on the plan or on the door.
func (p *patron) watchBoard() {
	type bearing struct {
		strategy                                  string
		share                                     float64
		catalogue                                 *game.Catalogue
		proposed, paused, unsellable, openInPause bool
	}
	read := func(v state.View) bearing {
		s := p.Settings.Get()
		return bearing{s.Strategy, s.Limits.AuctionShare, v.Catalogue, v.Proposal != nil, v.Operator.Paused, v.Play.Unsellable, v.Operator.Paused && v.Me.Open}
	}
	view := p.Board.View()
	last, limits := read(view), view.Limits
	for p.Board.Await(p.self.Ctx, func(v state.View) bool {
		now := read(v)
		changed := now != last || !v.Limits.Equal(limits)
		last, limits = now, v.Limits
		return changed
	}) {
		p.self.Post(p.review)
	}
}

// watchIntel looks at the plan's grounds whenever history or facts arrive.
func (p *patron) watchIntel() {
	for {
		changed := p.Intel.Changed()
		p.self.Post(p.planIfDue)
		select {
		case <-changed:
		case <-p.self.Ctx.Done():
			return
		}
	}
}

// syncOpenState opens or closes the door, if it is not as it should be.
func (p *patron) syncOpenState() {
	view := p.Board.View()
	open, due := doorChange(view)
	if p.atTheDoor || !due {
		return
	}
	p.atTheDoor = true
	ctx := p.self.Within(view.PhaseCtx)
	p.self.Go(func() {
		err := p.SetOpen(ctx, p.Guard, open)
		p.self.Post(func() {
			if p.atTheDoor = false; err == nil || ctx.Err() != nil {
				p.syncOpenState()
			}
		})
	})
}

// doorChange opens once there is a menu, or as waiting begins if there is none
// yet: that phase can be short, and serving is too late to open.
func doorChange(view state.View) (open, due bool) {
	switch {
	case view.Operator.Paused:
		return false, view.Me.Open && view.Phase != game.Stopped
	case !view.Phase.Before(game.Serving):
		return false, false
	case view.NothingToCook:
		return false, view.Me.Open
	}
	return true, (!view.Opened || !view.Me.Open) && (len(view.Menu) > 0 || view.Phase == game.Waiting)
}
