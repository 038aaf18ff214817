// Package patron runs the turn: it has the plan made, and made again when its
// grounds change, tells the others to act on it, and opens the restaurant. It
// never asks a model.
package patron

import (
	"context"
	"sync/atomic"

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
	Ctx   context.Context // ends with the phase
	Turn  context.Context // ends with the round
	Round int
	Phase game.Phase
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
		self.Go(p.watch)
		p.review()
		return func(m Message) { m.deliver(p) }
	})
}

type patron struct {
	Options
	self *actor.Life

	planning  int    // the round whose plan is being made, or 0
	plannedBy choice // the settings of the latest plan
	atTheDoor bool   // a call to open or close is under way

	storedRecipes atomic.Value // a string: the match and the catalogue that were last journalled
}

// review looks at the board, and sets going whatever is due.
func (p *patron) review() {
	view := p.Board.View()
	if !view.Playing {
		return
	}
	p.syncOpenState()
	if p.planning != view.Round && p.needsPlan(view) {
		p.startPlanning(view)
	}
	if view.Policy != nil || view.Phase == game.Stopped {
		p.Direct(view)
	}
}

// watch has the turn reviewed when the settings, the limits or the budget change.
func (p *patron) watch() {
	for last := p.Board.View(); ; {
		chosen := p.choice()
		changed := p.Board.Await(p.self.Ctx, func(now state.View) bool {
			same := now.Limits.Equal(last.Limits) && now.Operator.Paused == last.Operator.Paused &&
				now.Play.Unsellable == last.Play.Unsellable && p.choice() == chosen
			openWhilePaused := now.Operator.Paused && now.Me.Open && !last.Me.Open
			last = now
			return !same || openWhilePaused
		})
		if !changed {
			return
		}
		p.self.Post(p.review)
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
