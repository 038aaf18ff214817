package agents

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/brigata-di-cucina/cucina/internal/actor"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/guard"
)

// patron runs the turn: it has the plan made, tells the others what phase it
// is, and opens the restaurant. It never asks a model.
type patron struct {
	member
	latest *atomic.Pointer[Phase] // outlives a restart

	planning  int  // the round being planned
	restarted bool // the last Patron failed, perhaps while planning
	noDishes  int  // the round in which the Chef found nothing to cook
	atTheDoor bool // a call to open or close is under way
}

type doorDone struct{ again bool }

func newPatron() func(member) actor.Handler {
	latest := &atomic.Pointer[Phase]{}
	return func(m member) actor.Handler { return &patron{member: m, latest: latest} }
}

func (p *patron) Handle(ctx context.Context, message any) {
	switch message := message.(type) {
	case actor.Started:
		p.restarted = message.Again
		p.self.Go(func() { p.syncRecipes(ctx) })
		p.direct()
	case Phase:
		p.latest.Store(&message)
		p.direct()
	case repeatDirective:
		p.direct()
	case menuReady:
		p.menuReady(message)
	case doorDone:
		if p.atTheDoor = false; message.again {
			p.mindTheDoor()
		}
	case TurnEnded:
		p.crew.Evaluator.Send(turnEnded{view: message.View, tickets: closeAll(message.Tickets), late: message.Late})
	}
}

// direct passes the phase on, once the turn has a plan.
func (p *patron) direct() {
	phase, view := p.latest.Load(), p.Board.View()
	if phase == nil || phase.Round != view.Round || phase.Ctx.Err() != nil {
		return // a newer phase is in the mailbox
	}
	p.mindTheDoor()
	if view.Policy == nil && phase.Phase != game.Stopped {
		p.startPlanning(*phase)
		return
	}
	view.Phase = phase.Phase
	order := directive{ctx: phase.Ctx, view: view, notes: patronNotes(view.LastSummary)}
	p.crew.Chef.Send(order)
	p.crew.Magazzini.Send(order)
	p.crew.PR.Send(order)
}

func (p *patron) startPlanning(phase Phase) {
	if p.planning == phase.Round {
		return
	}
	cautious := p.restarted
	p.planning, p.restarted = phase.Round, false
	p.self.Go(func() {
		if p.plan(phase, cautious) {
			p.self.Send(repeatDirective{})
		}
	})
}

func (p *patron) menuReady(menu menuReady) {
	phase, view := p.latest.Load(), p.Board.View()
	if phase == nil || menu.round != phase.Round || menu.round != view.Round {
		return
	}
	if p.noDishes = 0; menu.dishes == 0 && view.MenuFinal {
		p.noDishes = menu.round
	}
	p.mindTheDoor()
	if view.MenuFinal { // now they can tell what is surplus and what is missing
		order := directive{ctx: phase.Ctx, view: view}
		p.crew.Magazzini.Send(order)
		p.crew.PR.Send(order)
	}
}

// mindTheDoor opens once there is a menu, or as waiting begins if there is none
// yet: that phase can be short, and serving is too late to open.
func (p *patron) mindTheDoor() {
	phase, view := p.latest.Load(), p.Board.View()
	if p.atTheDoor || phase == nil || phase.Round != view.Round || !phase.Phase.Before(game.Serving) {
		return
	}
	open := p.noDishes != view.Round
	if open == (view.Opened && view.Me.Open) || open && len(view.Menu) == 0 && phase.Phase != game.Waiting {
		return
	}
	p.atTheDoor = true
	p.self.Go(func() {
		err := p.setOpen(phase.Ctx, open)
		p.self.Send(doorDone{again: err == nil || phase.Ctx.Err() != nil && p.latest.Load() != phase})
	})
}

func (m member) setOpen(ctx context.Context, open bool) error {
	_, err := insist(ctx, m, func() (string, error) {
		return m.Guard.Do(ctx, guard.Request{Agent: m.agent, Source: game.FromRules, Call: game.SetOpen{Open: open}})
	})
	switch {
	case err == nil && open:
		m.log.Info("restaurant_opened")
	case err == nil:
		m.log.Info("restaurant_closed")
	}
	return err
}

// closeAll fails the tickets that the end of service found open.
func closeAll(tickets []game.Ticket) []game.Ticket {
	for i := range tickets {
		if !tickets[i].State.Closed() {
			tickets[i].State, tickets[i].Failure = game.TicketFailed, game.ServiceEnded
		}
	}
	return tickets
}

// patronNotes uses only numbers, because they go to a model that has tools.
func patronNotes(last *game.Summary) string {
	if last == nil {
		return ""
	}
	return fmt.Sprintf("Turn %d: %d orders (%.0f expected), %d served, revenue %d, costs %d, %d units wasted.",
		last.Turn, last.Orders, last.Forecast.Customers, last.Served, last.Revenue, last.Costs, last.Waste.Units())
}
