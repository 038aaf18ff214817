package agents

import (
	"context"
	"time"

	"github.com/brigata-di-cucina/cucina/brigata"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// magazziniFreshFor is how long one reading of the market serves for
// emergencies, so that a run on one ingredient does not crowd out service's reads.
const magazziniFreshFor = 3 * time.Second

// magazziniRescue makes the emergency buys, one order at a time so that two do
// not go for the same lot. It never touches a ticket, and never asks a model.
type magazziniRescue struct {
	*magazzini
	readAt time.Time
	// leftover is what the lots bought so far held beyond their own orders' needs.
	// It goes to orders that were already waiting; the ledger sees to later ones.
	leftover game.Stock
	boughtAt time.Time
}

func (m *magazzini) answerShortages(life context.Context) {
	rescue := magazziniRescue{magazzini: m, leftover: game.Stock{}}
	for {
		select {
		case shortage := <-m.shortages:
			shortage.Answer(rescue.buy(life, shortage))
		case <-life.Done():
			return
		}
	}
}

func (r *magazziniRescue) buy(life context.Context, shortage brigata.Shortage) bool {
	ctx, settings, round := shortage.Ctx, r.Settings.Get(), r.Board.View().Round
	if ctx.Err() != nil || !settings.Flags.EmergencyBuy {
		return false
	}
	if shortage.Ticket.OrderedAt.After(r.boughtAt) {
		r.leftover = game.Stock{}
	}
	if missing := r.leftover.Missing(shortage.Missing); len(missing) > 0 {
		if time.Since(r.readAt) > settings.Game.Scale(magazziniFreshFor) {
			r.readMarket(ctx)
			r.readAt = time.Now()
		}
		desk, ok := r.desk(round)
		if !ok {
			return false
		}
		deal, ok := desk.Rescue(shortage.Ticket.Price, missing)
		if !ok {
			return false
		}
		if !r.trade(life, ctx, deal, game.FromRules) {
			r.readAt = time.Time{} // the reading was out of date
			return false
		}
		for _, trade := range deal.Trades {
			r.leftover[trade.Ingredient] += trade.Quantity
		}
		r.boughtAt = time.Now()
	}
	r.leftover.Add(shortage.Missing, -1)
	return true
}
