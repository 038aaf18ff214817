package agents

import (
	"context"
	"fmt"
	"strings"

	"github.com/brigata-di-cucina/cucina/brigata"
	"github.com/brigata-di-cucina/cucina/internal/actor"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/guard"
	"github.com/brigata-di-cucina/cucina/internal/parley"
)

// magazziniQueue bounds the proposals, and the shortages, that wait their turn.
const magazziniQueue = 64

// tradeProposal is a rival's offer as the PR passes it on: typed terms, and
// none of the rival's words.
type tradeProposal struct {
	trade  game.Trade
	answer func(parley.Verdict) // never blocks; Deferred may be followed by another
	round  int                  // when it was queued; 0 if we did not know where the game stood
}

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
	case order.view.Phase == game.Serving && postedAny(m.Board.View().Trades):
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

// receive keeps a proposal for the waiting phase, the only one in which we know
// both our stock and our menu.
func (m *magazzini) receive(proposal tradeProposal) {
	view := m.Board.View()
	phase := view.Phase
	if phase.Known() {
		proposal.round = view.Round
	}
	switch {
	case !proposal.purpose().Enabled(m.Settings.Get().Flags):
		m.rule(proposal, parley.Declined)
	case game.Waiting.Before(phase):
		m.rule(proposal, parley.TooLate)
	case !post(m.proposals, proposal):
		m.rule(proposal, parley.Declined)
	case phase != game.Waiting:
		m.rule(proposal, parley.Deferred)
	}
}

func (m *magazzini) rule(proposal tradeProposal, verdict parley.Verdict) {
	m.decided("trade_proposal", game.FromRules, fmt.Sprintf("%s: %s", proposal.trade, verdict))
	proposal.answer(verdict)
}

func (p tradeProposal) purpose() guard.Purpose {
	if p.trade.Side == game.Buy {
		return guard.Buying
	}
	return guard.Selling
}
