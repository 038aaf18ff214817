// Package brigata takes each ticket from the stove to the right customer.
// A pure ledger decides, and a thin actor makes its calls.
package brigata

import (
	"context"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/actor"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// Message is what the Brigata takes: Phase, Order, Ready or Drain.
type Message interface{ deliver(*brigata) }

// Phase tells the Brigata where the game stands.
type Phase struct {
	Ctx  context.Context // ends with the phase
	View state.View
	// Resumed means that events may have been missed.
	Resumed bool
}

// Order is a customer's order.
type Order struct {
	Round int
	game.ClientSpawned
}

// Ready says that a dish has finished cooking.
type Ready game.DishReady

// Drain tells the Brigata to serve what is cooking, and start nothing more.
type Drain struct {
	Done func() // called once nothing is left to serve, and perhaps again
}

// Reading is what an order was understood to mean.
type Reading struct {
	Dish         string // empty if it was not understood
	Intolerances []string
	Source       game.Source
}

// Question asks the Maitre to read an order that is in none of the game's forms.
type Question struct {
	Ctx    context.Context
	Ticket game.Ticket
	Answer func(Reading)
}

// Shortage asks Magazzini to buy what an order lacks. The ticket waits for the
// answer, and keeps its claim on the rest of its ingredients.
type Shortage struct {
	Ctx     context.Context
	Ticket  game.Ticket
	Missing game.Stock
	Answer  func() // called when the buying is over, whatever came of it
}

// SoldOut tells the Maitre that nothing on the menu can be cooked any more.
type SoldOut struct {
	Ctx context.Context
}

// Options are what the Brigata works with.
type Options struct {
	Settings     *config.Live
	Board        *state.Board
	Tickets      state.TicketWriter
	Game         *state.Reader
	Guard        *guard.Guard
	Journal      record.Sink
	Log          *zap.Logger
	Intolerances state.Writer[[]record.Intolerance]

	Ask     func(Question)
	SoldOut func(SoldOut)
	Shop    func(Shortage)
}

// New returns the Brigata's actor.
func New(o Options) *actor.Actor[Message] {
	o.Log = o.Log.Named(string(game.Brigata))
	return actor.New(string(game.Brigata), func(self *actor.Life) func(Message) {
		b := &brigata{Options: o, self: self}
		if view := o.Board.View(); view.Playing {
			b.enter(Phase{Ctx: view.PhaseCtx, View: view, Resumed: true})
		}
		return func(m Message) {
			m.deliver(b)
			b.checkDrained()
		}
	})
}

type brigata struct {
	Options
	self    *actor.Life
	service *service // nil outside the serving phase
	habits  habits
	drained func() // nil until told to drain
}

func (m Phase) deliver(b *brigata) { b.enter(m) }
func (m Drain) deliver(b *brigata) { b.drained = m.Done }
func (m Ready) deliver(b *brigata) { b.tell(func(l *ledger) { b.dishReady(l, m.Dish) }) }

func (m Order) deliver(b *brigata) {
	if b.service != nil && m.Round == b.service.round {
		b.tell(func(l *ledger) { l.ordered(m.Customer, m.Order) })
	}
}

func (b *brigata) checkDrained() {
	if b.drained != nil && (b.service == nil || !b.service.ledger.hasDishesToServe()) {
		b.drained()
	}
}

// enter starts, corrects or ends the service, as the phase requires.
func (b *brigata) enter(phase Phase) {
	serving := phase.View.Phase == game.Serving && phase.Ctx.Err() == nil
	if b.service != nil && (!serving || b.service.round != phase.View.Round) {
		b.service.end()
		b.service = nil
	}
	switch {
	case !serving:
	case b.service == nil:
		b.service = b.newService(phase)
		b.tell(func(l *ledger) {
			if tickets := b.Board.Tickets(); phase.Resumed || len(tickets) > 0 {
				l.restore(tickets)
			}
		})
	case phase.Resumed || b.service.moment != phase.View.Moment:
		b.service.moment = phase.View.Moment
		b.tell((*ledger).loseTrack)
	}
}

func (b *brigata) tell(apply func(*ledger)) {
	if b.service != nil {
		b.service.step(apply)
	}
}

func (b *brigata) dishReady(l *ledger, dish string) {
	// An event that comes twice, or after a reading showed its dish, needs no warning.
	if l.dishReady(dish) || l.lostAt != 0 || l.wasOrdered(dish) {
		return
	}
	var pending []string
	for _, ticket := range l.pending() {
		pending = append(pending, ticket.Customer+": "+ticket.Dish+" ("+string(ticket.State)+")")
	}
	b.Log.Warn("dish_matches_no_order", zap.String("dish", dish), zap.Strings("pending", pending))
}
