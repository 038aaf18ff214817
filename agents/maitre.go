package agents

import (
	"context"

	"github.com/brigata-di-cucina/cucina/brigata"
	"github.com/brigata-di-cucina/cucina/internal/actor"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// maitre works out what each customer wants, and closes the door when there is
// nothing left to offer. Whether a dish is safe for a customer is the ledger's
// last check, whoever read the order.
type maitre struct {
	member
}

func newMaitre(m member) actor.Handler { return &maitre{m} }

func (m *maitre) Handle(_ context.Context, message any) {
	switch message := message.(type) {
	case Arrival:
		// An unsettled order goes to the ledger at once too, to keep its place
		// in the queue. It comes back as a Question.
		reading, _ := m.readByRules(message.Order)
		m.crew.Brigata.Send(brigata.Order{Round: message.Round, ClientSpawned: message.ClientSpawned, Reading: reading})
	case brigata.Question:
		if reading, settled := m.readByRules(message.Ticket.Order); settled {
			message.Answer(reading)
		} else {
			m.self.Go(func() { message.Answer(m.puzzleOut(message.Ctx, message.Ticket)) })
		}
	case brigata.SoldOut:
		m.decided("close", game.FromRules, "nothing on the menu can be cooked")
		m.self.Go(func() { _ = m.setOpen(message.Ctx, false) }) // the guard logs a failure
	}
}

func (m *maitre) readByRules(text string) (reading brigata.Reading, settled bool) {
	order := m.Board.View().Catalogue.ReadOrder(text)
	if !order.Settled() {
		return brigata.Reading{Source: game.FromRules}, false
	}
	return brigata.Reading{Dish: order.Dish, Intolerances: order.Intolerances, Source: game.FromRules}, true
}

// puzzleOut reads an order that is in none of the game's four forms.
func (m *maitre) puzzleOut(ctx context.Context, ticket game.Ticket) brigata.Reading {
	m.await(ctx, m.hasRecipes)
	if reading, settled := m.readByRules(ticket.Order); settled { // it only came before the recipes did
		return reading
	}
	loose := m.Board.View().Catalogue.ReadLoosely(ticket.Order)
	reading := brigata.Reading{Dish: loose.Dish, Intolerances: loose.Intolerances, Source: game.FromRules}
	if reading.Dish == "" && m.Model.Enabled() {
		reading = m.readByModel(ctx, ticket, reading)
	}
	detail := "not understood"
	if reading.Dish != "" {
		detail = "read as " + reading.Dish
	}
	m.decided("read_order", reading.Source, detail)
	return reading
}
