// Package brigata takes each ticket from the stove to the right customer.
// A pure ledger decides, and a thin actor makes its calls.
package brigata

import (
	"context"
	"sync"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/actor"
	"github.com/brigata-di-cucina/cucina/internal/config"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/guard"
	"github.com/brigata-di-cucina/cucina/internal/record"
	"github.com/brigata-di-cucina/cucina/internal/state"
)

// Phase tells the Brigata where the game stands. Besides the messages of this
// package, it takes game.DishReady, and the []record.Intolerance of an earlier run.
type Phase struct {
	Ctx  context.Context // ends with the phase
	View state.View
	// Resumed means that events may have been missed.
	Resumed bool
}

// Order is a customer's order, as the Maitre read it.
type Order struct {
	Round int
	game.ClientSpawned
	Reading Reading
}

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

// Question asks the Maitre to read an order: one that the rules did not settle,
// or one found in /meals.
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
	Answer  func(bought bool)
}

// SoldOut tells the Maitre that nothing on the menu can be cooked any more.
type SoldOut struct {
	Ctx context.Context
}

// Options are what the Brigata works with.
type Options struct {
	Settings *config.Live
	Board    *state.Board
	Tickets  state.TicketWriter
	Game     *state.Reader
	Guard    *guard.Guard
	Journal  record.Sink
	Log      *zap.Logger
	// Maitre gets Question and SoldOut, and Magazzini gets Shortage.
	Maitre, Magazzini interface{ Send(message any) }
}

// New returns the Brigata's actor.
func New(options Options) *actor.Actor {
	options.Log = options.Log.Named(string(game.Brigata))
	memory := &memory{}
	return actor.New(string(game.Brigata), func(self *actor.Actor) actor.Handler {
		return &brigata{Options: options, self: self, memory: memory}
	})
}

type brigata struct {
	Options
	self    *actor.Actor
	memory  *memory
	service *service // nil outside the serving phase
	drained func()   // nil until told to drain
}

func (b *brigata) Handle(ctx context.Context, message any) {
	switch message := message.(type) {
	case actor.Started:
		if phase := b.memory.lastPhase(); message.Again && phase.Ctx != nil {
			phase.Resumed = true
			b.enter(ctx, phase)
		}
	case Phase:
		b.memory.setPhase(message)
		b.enter(ctx, message)
	case []record.Intolerance:
		b.memory.add(message...)
	case Drain:
		b.drained = message.Done
	case Order:
		if b.service != nil && message.Round == b.service.round {
			b.tell(func(l *ledger) { l.ordered(message.Customer, message.Order, message.Reading) })
		}
	case game.DishReady:
		b.tell(func(l *ledger) { b.dishReady(l, message.Dish) })
	case news:
		if message.service == b.service {
			b.tell(message.apply)
		}
	}
	if b.drained != nil && (b.service == nil || !b.service.ledger.hasDishesToServe()) {
		b.drained()
	}
}

// enter starts, corrects or ends the service, as the phase requires.
func (b *brigata) enter(ctx context.Context, phase Phase) {
	serving := phase.View.Phase == game.Serving && phase.Ctx.Err() == nil
	if b.service != nil && (!serving || b.service.round != phase.View.Round) {
		b.service.end()
		b.service = nil
	}
	switch {
	case !serving:
	case b.service == nil:
		b.service = b.newService(ctx, phase)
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
	if l.dishReady(dish) || l.lostAt != 0 {
		return
	}
	var pending []string
	for _, ticket := range l.pending() {
		pending = append(pending, ticket.Customer+": "+ticket.Dish+" ("+string(ticket.State)+")")
	}
	b.Log.Warn("dish_matches_no_order", zap.String("dish", dish), zap.Strings("pending", pending))
}

// memory is what must outlive a restart of the actor and is not on the board.
type memory struct {
	mu           sync.Mutex
	phase        Phase
	intolerances []record.Intolerance
}

func (m *memory) setPhase(phase Phase) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.phase = phase
}

func (m *memory) lastPhase() Phase {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.phase
}

func (m *memory) add(intolerances ...record.Intolerance) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.intolerances = append(m.intolerances, intolerances...)
}

// recall returns a match's intolerances by customer, and forgets other matches'.
func (m *memory) recall(match string) map[string][]string {
	m.mu.Lock()
	defer m.mu.Unlock()
	avoid, kept := map[string][]string{}, m.intolerances[:0]
	for _, known := range m.intolerances {
		if known.Match == match {
			avoid[known.Customer], kept = append(avoid[known.Customer], known.Ingredient), append(kept, known)
		}
	}
	m.intolerances = kept
	return avoid
}
