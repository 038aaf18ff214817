package magazzini

import (
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// freshFor is how long one reading of the market serves for
// emergencies, so that a run on one ingredient does not crowd out service's reads.
const freshFor = 3 * time.Second

// rescuer makes the emergency buys, one order at a time so that two do
// not go for the same lot. It never touches a ticket, and never asks a model.
type rescuer struct {
	*magazzini
	readAt time.Time
	// leftover is what we bought beyond the needs of the orders that it was bought for.
	// Orders that were already waiting may use it. For later ones, the ledger counts it as stock.
	leftover game.Stock
	boughtAt time.Time
}

func (m *magazzini) answerShortages() {
	rescue := rescuer{magazzini: m, leftover: game.Stock{}}
	for {
		select {
		case shortage := <-m.shortages:
			rescue.buy(shortage)
			shortage.Answer()
		case <-m.self.Ctx.Done():
			return
		}
	}
}

func (r *rescuer) buy(shortage Shortage) {
	ctx, round := r.self.Within(shortage.Ctx), r.Board.View().Round
	if ctx.Err() != nil || !r.flags().EmergencyBuy {
		return
	}
	if shortage.Ticket.OrderedAt.After(r.boughtAt) {
		r.leftover = game.Stock{}
	}
	if missing := r.leftover.Missing(shortage.Missing); len(missing) > 0 {
		if time.Since(r.readAt) > r.Scale(freshFor) {
			r.readMarket(ctx)
			r.readAt = time.Now()
		}
		desk, ok := r.desk(round)
		if !ok {
			return
		}
		deal, ok := desk.Rescue(shortage.Ticket.Price, missing)
		if !ok {
			return
		}
		if !r.trade(ctx, deal, game.FromRules) {
			r.readAt = time.Time{} // the reading was out of date
			return
		}
		for _, trade := range deal.Trades {
			r.leftover[trade.Ingredient] += trade.Quantity
		}
		r.boughtAt = time.Now()
	}
	r.leftover.Add(shortage.Missing, -1)
}
