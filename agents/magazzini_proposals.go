package agents

import (
	"context"
	"fmt"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/guard"
	"github.com/brigata-di-cucina/cucina/internal/parley"
	"github.com/brigata-di-cucina/cucina/internal/trading"
)

// tradeProposal is a rival's offer as the PR passes it on: typed terms, and
// none of the rival's words.
type tradeProposal struct {
	trade  game.Trade
	answer func(parley.Verdict) // never blocks; Deferred may be followed by another
	round  int                  // when it was queued; 0 if we did not know where the game stood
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

// consider values a rival's proposal as it would any entry. It never posts a
// BUY on a rival's word, which would cost a fee and tie up money for nothing.
func (s *magazziniShift) consider(ctx context.Context, proposal tradeProposal) parley.Verdict {
	terms := proposal.trade
	if proposal.round != 0 && proposal.round != s.round {
		return parley.TooLate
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
		return parley.Declined
	case terms.Side == game.Buy:
		return parley.Wanted
	case s.attempt(ctx, deal):
		return parley.Listed
	}
	return parley.Declined
}

func (s *magazziniShift) appraise(proposal tradeProposal) (trading.Deal, bool) {
	desk, ok := s.desk(s.round)
	if !ok || !proposal.purpose().Enabled(s.Settings.Get().Flags) {
		return trading.Deal{}, false
	}
	deal, gains := desk.Appraise(proposal.trade)
	return deal, gains && !s.wasTried(deal)
}

// alreadyMade looks in the tally, so that what the PR reports is what took place.
func (s *magazziniShift) alreadyMade(terms game.Trade) (parley.Verdict, bool) {
	for _, made := range s.Board.View().Trades {
		switch {
		case made.Side != terms.Side || made.Ingredient != terms.Ingredient || made.Quantity != terms.Quantity || made.Price != terms.Price:
		case made.Posted:
			return parley.Listed, true
		default:
			return parley.Taken, true
		}
	}
	return "", false
}
