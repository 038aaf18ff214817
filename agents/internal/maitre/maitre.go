// Package maitre reads the orders that the game's usual forms do not cover, and
// closes the door when there is nothing left to offer. Whether a dish is safe for
// a customer is the Brigata's last check, whoever read the order.
package maitre

import (
	"context"
	_ "embed"

	"github.com/brigata-di-cucina/cucina/agents/internal/agent"
	"github.com/brigata-di-cucina/cucina/brigata"
	"github.com/brigata-di-cucina/cucina/intel"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/loose"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/play/actor"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// Soul is the built-in system prompt.
//
//go:embed soul.md
var Soul string

// Options is what the Maitre works with.
type Options struct {
	agent.Base
	Guard *guard.Guard
	Intel *intel.Archive
	Model *llm.Client
	Soul  func() string
}

// Message is what the Maitre takes.
type Message interface{ deliver(maitre) }

type (
	// Question is an order that the Brigata could not read.
	Question brigata.Question
	// SoldOut says that nothing on the menu can be cooked any more.
	SoldOut brigata.SoldOut
)

func (q Question) deliver(m maitre) {
	m.self.Go(func() { q.Answer(m.readFreeOrder(m.self.Within(q.Ctx), q.Ticket)) })
}

func (s SoldOut) deliver(m maitre) {
	m.Decided("close", game.FromRules, "nothing on the menu can be cooked")
	m.self.Go(func() { _ = m.SetOpen(m.self.Within(s.Ctx), m.Guard, false) }) // the guard logs a failure
}

// New returns the Maitre's actor.
func New(options Options) *actor.Actor[Message] {
	return actor.New(string(options.Name), func(self *actor.Life) func(Message) {
		return func(m Message) { m.deliver(maitre{options, self}) }
	})
}

type maitre struct {
	Options
	self *actor.Life
}

// readFreeOrder reads an order that is in none of the game's four forms.
func (m maitre) readFreeOrder(ctx context.Context, ticket game.Ticket) brigata.Reading {
	m.Board.Await(ctx, state.View.HasRecipes)
	catalogue := m.Board.View().Catalogue
	if order := catalogue.ReadOrder(ticket.Order); order.Settled() { // it only came before the recipes did
		return brigata.Reading{Dish: order.Dish, Intolerances: order.Intolerances, Source: game.FromRules}
	}
	guess := catalogue.ReadLoosely(ticket.Order)
	reading := brigata.Reading{Dish: guess.Dish, Intolerances: guess.Intolerances, Source: game.FromRules}
	if reading.Dish == "" && m.Model.EnabledFor(m.Name) {
		reading = m.readByModel(ctx, ticket, reading)
	}
	detail := "not understood"
	if reading.Dish != "" {
		detail = "read as " + reading.Dish
	}
	// The order's words let a trace tell apart two that were read at once.
	m.Record(record.Step{Action: "read_order", Source: reading.Source, Outcome: record.Done, Detail: detail, Arguments: loose.JSON(map[string]string{"read": ticket.Order})})
	return reading
}
