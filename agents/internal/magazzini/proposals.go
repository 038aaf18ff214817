package magazzini

import (
	"context"
	"fmt"

	"github.com/brigata-di-cucina/cucina/agents/internal/agent"
	"github.com/brigata-di-cucina/cucina/agents/internal/magazzini/trading"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/negotiation"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
)

// receive keeps a proposal for the waiting phase, the only one in which we know
// both our stock and our menu.
func (m *magazzini) receive(proposal Proposal) {
	view := m.Board.View()
	phase := view.Phase
	if phase.Known() {
		proposal.round = view.Round
	}
	switch {
	case !proposal.purpose().Enabled(m.flags()):
		m.answer(proposal, negotiation.Declined)
	case game.Waiting.Before(phase):
		m.answer(proposal, negotiation.TooLate)
	case !agent.TrySend(m.proposals, proposal):
		m.answer(proposal, negotiation.Declined)
	case phase != game.Waiting:
		m.answer(proposal, negotiation.Deferred)
	}
}

func (m *magazzini) answer(proposal Proposal, verdict negotiation.Verdict) {
	m.Decided("trade_proposal", game.FromRules, fmt.Sprintf("%s: %s", proposal.Trade, verdict))
	proposal.Answer(verdict)
}

func (p Proposal) purpose() guard.Purpose {
	if p.Trade.Side == game.Buy {
		return guard.Buying
	}
	return guard.Selling
}

// consider values a rival's proposal as it would any entry. It never posts a
// BUY on a rival's word, which would cost a fee and tie up money for nothing.
func (s *shift) consider(ctx context.Context, proposal Proposal) negotiation.Verdict {
	terms := proposal.Trade
	if proposal.round != 0 && proposal.round != s.round {
		return negotiation.TooLate
	}
	if _, worthIt := s.appraise(proposal); worthIt {
		s.visit(ctx) // they may have posted it already
	}
	if verdict, done := s.alreadyMade(terms); done {
		return verdict
	}
	deal, worthIt := s.appraise(proposal)
	switch {
	case !worthIt:
		return negotiation.Declined
	case terms.Side == game.Buy:
		return negotiation.Wanted
	case s.attempt(ctx, deal):
		return negotiation.Listed
	}
	return negotiation.Declined
}

func (s *shift) appraise(proposal Proposal) (trading.Deal, bool) {
	desk, ok := s.desk(s.round)
	if !ok || !proposal.purpose().Enabled(s.flags()) {
		return trading.Deal{}, false
	}
	deal, gains := desk.Appraise(proposal.Trade)
	return deal, gains && !s.wasTried(deal)
}

// alreadyMade looks for the terms among this turn's accepted trades, so that the PR
// reports only what took place.
func (s *shift) alreadyMade(terms game.Trade) (negotiation.Verdict, bool) {
	for _, made := range s.Board.View().Trades {
		switch {
		case made.Side != terms.Side || made.Ingredient != terms.Ingredient || made.Quantity != terms.Quantity || made.Price != terms.Price:
		case made.Posted:
			return negotiation.Listed, true
		default:
			return negotiation.Taken, true
		}
	}
	return "", false
}
