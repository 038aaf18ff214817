package agents

import (
	"context"
	"strings"

	"github.com/brigata-di-cucina/cucina/brigata"
	"github.com/brigata-di-cucina/cucina/internal/actor"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// magazziniQueue bounds the proposals, and the shortages, that wait their turn.
const magazziniQueue = 64

// magazzini trades on the market. Its mailbox only passes work to goroutines
// that may be slow: one for each waiting phase, and one for emergencies.
type magazzini struct {
	member
	phase     context.Context // the latest directive's
	moved     chan struct{}   // a notice says that the market has changed
	proposals chan tradeProposal
	shortages chan brigata.Shortage
}

func newMagazzini(m member) actor.Handler {
	return &magazzini{
		member:    m,
		moved:     make(chan struct{}, 1),
		proposals: make(chan tradeProposal, magazziniQueue),
		shortages: make(chan brigata.Shortage, magazziniQueue),
	}
}

func (m *magazzini) Handle(ctx context.Context, message any) {
	switch message := message.(type) {
	case actor.Started:
		m.self.Go(func() { m.answerShortages(ctx) })
	case directive:
		m.direct(ctx, message)
	case game.Notice:
		// Auction results run to 74 KB, and a market notice is one line.
		if text := message.Text; len(text) < 1024 && strings.Contains(strings.ToLower(text), "market") {
			post(m.moved, struct{}{})
		}
	case tradeProposal:
		m.receive(message)
	case brigata.Shortage:
		if !post(m.shortages, message) {
			m.self.Go(func() { message.Answer(false) })
		}
	}
}

func (m *magazzini) direct(life context.Context, order directive) {
	if order.ctx == m.phase {
		return
	}
	m.phase = order.ctx
	var work func(context.Context)
	switch {
	case order.view.Phase == game.Waiting:
		work = newMagazziniShift(life, m, order.view.Round).run
	case order.view.Phase == game.Serving && (m.Settings.Get().Flags.MarketSelling || postedAny(m.Board.View().Trades)):
		work = m.clearStall
	default:
		return
	}
	m.self.Go(func() {
		ctx, cancel := within(order.ctx, life)
		defer cancel()
		work(ctx)
	})
}
