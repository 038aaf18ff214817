package pr

import (
	"context"
	"maps"
	"slices"

	"github.com/brigata-di-cucina/cucina/agents/internal/agent"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/negotiation"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// historyLength holds a whole turn's conversation, which the caps are counted from.
const historyLength = maxReceived + maxSent

// correspondent holds the conversation with one rival, and can write to no other.
type correspondent struct {
	office *pr // only its self and modelCalls are safe to use from here
	Options
	id     int
	inbox  chan func(context.Context) // work for the reading goroutine
	outbox chan draft
	wake   chan struct{} // the phase has changed, so a held draft may go

	// These belong to the reading goroutine.
	open      *openTerms
	readings  quota
	proposals quota
}

type (
	draft struct {
		reply   negotiation.Reply
		purpose guard.Purpose
		source  game.Source
	}
	// openTerms are terms under discussion. They end with the round, as the stock does.
	openTerms struct {
		round int
		terms negotiation.Terms
	}
)

func newCorrespondent(office *pr, id int) *correspondent {
	return &correspondent{
		office: office, Options: office.Options, id: id,
		inbox: make(chan func(context.Context), 2*maxReceived), outbox: make(chan draft, 2*maxReceived), wake: make(chan struct{}, 1),
	}
}

func (c *correspondent) readAll(ctx context.Context) {
	c.Board.Await(ctx, state.View.HasRecipes) // no offer can be read without the ingredients' names
	for {
		select {
		case <-ctx.Done():
			return
		case job := <-c.inbox:
			c.office.self.Work(func() { job(ctx) })
		}
	}
}

// history is the latest lines of the conversation, oldest first.
func (c *correspondent) history() []record.Message { return c.Board.View().Conversations[c.id] }

func (c *correspondent) remember(line record.Message) {
	c.Conversations.InMatch(line.Match, func(all *map[int][]record.Message) {
		byRival, lines := map[int][]record.Message{}, (*all)[c.id]
		maps.Copy(byRival, *all)
		byRival[c.id] = append(slices.Clip(lines[max(len(lines)+1-historyLength, 0):]), line)
		*all = byRival
	})
}

func (c *correspondent) read(ctx context.Context, line record.Message) {
	view := c.Board.View()
	reading, route, source := c.route(ctx, view, line)
	trade, whole := reading.Terms.Trade()
	// With selling off, only the operator can act on a yes to our own offer.
	flags := c.Settings.Get().Flags
	referred := whole && trade.Side == game.Sell && flags.ProactiveOutreach && !flags.MarketSelling
	c.remember(c.office.file(line, route, source, referred || reading.Intent == negotiation.Unclear))

	switch reading.Intent {
	case negotiation.Offer:
		c.open = &openTerms{view.Round, reading.Terms}
	case negotiation.Advert:
		c.CheckMarket()
	case negotiation.Refusal, negotiation.Manipulation:
		c.open = nil
	}
	switch {
	case referred:
		agent.TrySend(c.outbox, draft{negotiation.Report(negotiation.Referred, trade), guard.Reply, source})
	case whole:
		c.propose(view.Round, trade)
	default:
		if reply, ok := negotiation.Answer(reading); ok {
			agent.TrySend(c.outbox, draft{reply, guard.Reply, source})
		}
	}
}

func (c *correspondent) propose(round int, trade game.Trade) {
	answer := func(verdict negotiation.Verdict) {
		agent.TrySend(c.inbox, func(context.Context) { c.report(verdict, trade) })
	}
	if c.proposals.take(round, maxProposals) {
		c.Propose(trade, answer)
	} else {
		answer(negotiation.Declined)
	}
}

func (c *correspondent) report(verdict negotiation.Verdict, trade game.Trade) {
	agent.TrySend(c.outbox, draft{negotiation.Report(verdict, trade), guard.Reply, game.FromRules})
	if verdict == negotiation.Taken || verdict == negotiation.Listed {
		c.open = nil
	}
}

func (c *correspondent) pitch(round int, t game.Trade) {
	view := c.Board.View()
	if view.Round != round || view.Phase != game.Waiting || c.distrusted(view.Turn) {
		return
	}
	c.open = &openTerms{round, negotiation.Terms{Side: t.Side, Ingredient: t.Ingredient, Quantity: t.Quantity, Price: t.Price}}
	agent.TrySend(c.outbox, draft{negotiation.Pitch(t, c.Settings.Get().Flags.MarketSelling), guard.Outreach, game.FromRules})
}
