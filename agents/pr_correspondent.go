package agents

import (
	"context"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/guard"
	"github.com/brigata-di-cucina/cucina/internal/parley"
	"github.com/brigata-di-cucina/cucina/internal/record"
)

const (
	// prHistory holds a whole turn's conversation, which the caps are counted from.
	prHistory       = prMaxReceived + prMaxSent
	prStorePatience = time.Second
)

// prCorrespondent holds the conversation with one rival, and can write to no other.
type prCorrespondent struct {
	office *pr // only its member, phase and modelCalls are safe to use from here
	member
	id    int
	inbox chan any // record.Message, prVerdict or prPitch
	wake  chan struct{}

	history   []record.Message // oldest first
	held      *prLetter        // waits for a phase that allows messages
	open      *prNegotiation
	readings  prQuota
	proposals prQuota
}

type (
	prVerdict struct {
		verdict parley.Verdict
		trade   game.Trade
	}
	prPitch struct {
		round int
		trade game.Trade
	}
	prLetter struct {
		reply   parley.Reply
		purpose guard.Purpose
		source  game.Source
	}
	// prNegotiation is terms under discussion. They end with the round, as the stock does.
	prNegotiation struct {
		round int
		terms parley.Terms
	}
)

func newPRCorrespondent(office *pr, id int) *prCorrespondent {
	return &prCorrespondent{office: office, member: office.member, id: id, inbox: make(chan any, 2*prMaxReceived), wake: make(chan struct{}, 1)}
}

func (c *prCorrespondent) run(ctx context.Context) {
	c.recall(ctx)
	c.await(ctx, c.hasRecipes) // no offer can be read without the ingredients' names
	for {
		select {
		case <-ctx.Done():
			return
		case <-c.wake:
		case item := <-c.inbox:
			switch item := item.(type) {
			case record.Message:
				c.read(ctx, item)
			case prVerdict:
				c.report(item)
			case prPitch:
				c.pitch(ctx, item)
			}
		}
		c.sendHeld(ctx)
	}
}

// recall loads the stored conversation, so that a restart forgets neither it
// nor how much of the cap is used.
func (c *prCorrespondent) recall(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, prStorePatience)
	defer cancel()
	history, err := c.Store.Messages(ctx, c.Board.Moment().Match, c.id, prHistory)
	if err != nil {
		c.log.Debug("conversation_not_loaded", zap.Int("rival", c.id), zap.Error(err))
	}
	c.history = history
}

func (c *prCorrespondent) remember(line record.Message) {
	c.history = append(c.history, line)
	c.history = slices.Delete(c.history, 0, max(len(c.history)-prHistory, 0))
}

func (c *prCorrespondent) read(ctx context.Context, line record.Message) {
	view := c.Board.View()
	reading, route, source := c.route(ctx, view, line)
	trade, whole := reading.Terms.Trade()
	// With selling off, only the operator can act on a yes to our own offer.
	flags := c.Settings.Get().Flags
	referred := whole && trade.Side == game.Sell && flags.ProactiveOutreach && !flags.MarketSelling
	c.remember(c.office.file(line, route, source, referred || reading.Intent == parley.Unclear))

	switch reading.Intent {
	case parley.Offer:
		c.open = &prNegotiation{view.Round, reading.Terms}
	case parley.Refusal, parley.Manipulation:
		c.open = nil
	}
	switch {
	case referred:
		c.held = &prLetter{parley.Report(parley.Referred, trade), guard.Reply, source}
	case whole:
		c.propose(view.Round, trade)
	default:
		if reply, ok := parley.Answer(reading); ok {
			c.held = &prLetter{reply, guard.Reply, source}
		}
	}
}

func (c *prCorrespondent) propose(round int, trade game.Trade) {
	answer := func(verdict parley.Verdict) { post[any](c.inbox, prVerdict{verdict, trade}) }
	if c.proposals.take(round, prMaxProposals) {
		c.crew.Magazzini.Send(tradeProposal{trade: trade, answer: answer})
	} else {
		answer(parley.Declined)
	}
}

func (c *prCorrespondent) report(v prVerdict) {
	c.held = &prLetter{parley.Report(v.verdict, v.trade), guard.Reply, game.FromRules}
	if v.verdict == parley.Taken || v.verdict == parley.Listed {
		c.open = nil
	}
}

func (c *prCorrespondent) pitch(ctx context.Context, p prPitch) {
	view := c.Board.View()
	if view.Round != p.round || view.Phase != game.Waiting || c.distrusted(view.Turn) {
		return
	}
	t := p.trade
	c.open = &prNegotiation{p.round, parley.Terms{Side: t.Side, Ingredient: t.Ingredient, Quantity: t.Quantity, Price: t.Price}}
	c.held = &prLetter{parley.Pitch(t, c.Settings.Get().Flags.MarketSelling), guard.Outreach, game.FromRules}
	c.sendHeld(ctx)
	c.held = nil // it would not be true later
}
