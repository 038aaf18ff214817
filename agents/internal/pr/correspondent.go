package pr

import (
	"context"
	"maps"
	"slices"

	"github.com/brigata-di-cucina/cucina/agents/internal/agent"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/guard"
	"github.com/brigata-di-cucina/cucina/internal/parley"
	"github.com/brigata-di-cucina/cucina/internal/record"
	"github.com/brigata-di-cucina/cucina/internal/state"
)

// historyLength holds a whole turn's conversation, which the caps are counted from.
const historyLength = maxReceived + maxSent

// correspondent holds the conversation with one rival, and can write to no other.
type correspondent struct {
	office *pr // only its self and modelCalls are safe to use from here
	Options
	match string
	id    int
	inbox chan func(context.Context)
	wake  chan struct{}

	held      *draft // waits for a phase that allows messages
	open      *negotiation
	readings  quota
	proposals quota
}

type (
	draft struct {
		reply   parley.Reply
		purpose guard.Purpose
		source  game.Source
	}
	// negotiation is terms under discussion. They end with the round, as the stock does.
	negotiation struct {
		round int
		terms parley.Terms
	}
)

func newCorrespondent(office *pr, id int) *correspondent {
	return &correspondent{
		office: office, Options: office.Options, match: office.match, id: id,
		inbox: make(chan func(context.Context), 2*maxReceived), wake: make(chan struct{}, 1),
	}
}

func (c *correspondent) run(ctx context.Context) {
	c.Board.Await(ctx, state.View.HasRecipes) // no offer can be read without the ingredients' names
	for {
		select {
		case <-ctx.Done():
			return
		case <-c.wake:
		case job := <-c.inbox:
			job(ctx)
		}
		c.sendHeld(ctx)
	}
}

// history is the latest lines of the conversation, oldest first.
func (c *correspondent) history() []record.Message { return c.Board.View().Conversations[c.id] }

func (c *correspondent) remember(line record.Message) {
	c.Conversations.InMatch(c.match, func(all *map[int][]record.Message) {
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
	c.remember(c.office.file(line, route, source, referred || reading.Intent == parley.Unclear))

	switch reading.Intent {
	case parley.Offer:
		c.open = &negotiation{view.Round, reading.Terms}
	case parley.Advert:
		c.CheckMarket()
	case parley.Refusal, parley.Manipulation:
		c.open = nil
	}
	switch {
	case referred:
		c.held = &draft{parley.Report(parley.Referred, trade), guard.Reply, source}
	case whole:
		c.propose(view.Round, trade)
	default:
		if reply, ok := parley.Answer(reading); ok {
			c.held = &draft{reply, guard.Reply, source}
		}
	}
}

func (c *correspondent) propose(round int, trade game.Trade) {
	answer := func(verdict parley.Verdict) {
		agent.TrySend(c.inbox, func(context.Context) { c.report(verdict, trade) })
	}
	if c.proposals.take(round, maxProposals) {
		c.Propose(trade, answer)
	} else {
		answer(parley.Declined)
	}
}

func (c *correspondent) report(verdict parley.Verdict, trade game.Trade) {
	c.held = &draft{parley.Report(verdict, trade), guard.Reply, game.FromRules}
	if verdict == parley.Taken || verdict == parley.Listed {
		c.open = nil
	}
}

func (c *correspondent) pitch(ctx context.Context, round int, t game.Trade) {
	view := c.Board.View()
	if view.Round != round || view.Phase != game.Waiting || c.distrusted(view.Turn) {
		return
	}
	c.open = &negotiation{round, parley.Terms{Side: t.Side, Ingredient: t.Ingredient, Quantity: t.Quantity, Price: t.Price}}
	c.held = &draft{parley.Pitch(t, c.Settings.Get().Flags.MarketSelling), guard.Outreach, game.FromRules}
	c.sendHeld(ctx)
	c.held = nil // it would not be true later
}
