// Package evaluator accounts for each finished turn. It sets the turn's tally
// against the balance, and words the report. It has no tool.
package evaluator

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/agents/internal/agent"
	"github.com/brigata-di-cucina/cucina/intel"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/play/actor"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/play/tally"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// Soul is the built-in system prompt.
//
//go:embed soul.md
var Soul string

// A read that fails is tried a few times, and then the summary does without it.
const (
	readTries    = 3
	readPause    = time.Second
	readPatience = 10 * time.Second
)

// Options is what the Evaluator works with.
type Options struct {
	agent.Base
	Summary state.Writer[*game.Summary]
	Game    *state.Reader
	Intel   *intel.Archive
	Model   *llm.Client
	Soul    func() string
}

// Turn is a finished turn, the one message that the Evaluator takes.
type Turn struct {
	View    state.View
	Tickets []game.Ticket
	Late    bool // the next turn has begun, and its stipend is in the balance
}

// New returns the Evaluator's actor.
func New(options Options) *actor.Actor[Turn] {
	return actor.New(string(options.Name), func(self *actor.Life) func(Turn) {
		// Beside the mailbox, so that a slow turn cannot delay the next one's balance.
		return func(turn Turn) { self.Go(func() { evaluator{options}.evaluate(self.Ctx, turn) }) }
	})
}

type evaluator struct{ Options }

func (e evaluator) evaluate(ctx context.Context, turn Turn) {
	s := account(e.gather(ctx, turn))
	e.publish(turn.View.Match, s)
	e.announce(s)
	if e.Model.EnabledFor(game.Evaluator) {
		s = e.reword(ctx, s)
		e.publish(turn.View.Match, s)
	}
	e.Journal.Add(record.Step{
		Moment: turn.View.Moment, At: time.Now(), Agent: e.Name, Source: s.Source, Action: "summary", Outcome: record.Done,
		Detail: fmt.Sprintf("served %d of %d for a profit of %d", s.Served, s.Orders, s.Profit),
	})
}

func (e evaluator) gather(ctx context.Context, turn Turn) evidence {
	ctx, cancel := context.WithTimeout(ctx, readPatience)
	defer cancel()
	view := turn.View
	ours := evidence{Turn: tally.FromBoard(view, closeAll(turn.Tickets)), View: view}
	ours.Profile = e.Intel.Profile

	all := ours
	// The balance goes first and alone: it changes when the next turn begins.
	all.Closing = e.closingBalance(ctx, turn)
	var reads sync.WaitGroup
	if view.Turn > 0 {
		reads.Go(func() {
			all.Meals, _ = tryRead(ctx, e, func(ctx context.Context) ([]game.Meal, error) { return e.Game.Meals(ctx, view.Turn, view.Me.ID) })
		})
		reads.Go(func() {
			all.History, _ = tryRead(ctx, e, func(ctx context.Context) ([]game.BidRecord, error) { return e.Game.BidHistory(ctx, view.Turn) })
		})
	}
	if view.Posted() { // only the market knows whether anyone took them
		reads.Go(func() { all.Market, _ = tryRead(ctx, e, e.Game.MarketEntries) })
	}
	reads.Go(func() { all.Restaurants, _ = tryRead(ctx, e, e.Game.Restaurants) })
	reads.Wait()

	now := e.Board.View()
	if now.Match != view.Match { // the game was reset, and has answered about another match
		return ours
	}
	if all.Closing != nil && all.Closing.timing == inTime && now.Round != view.Round {
		all.Closing.timing = maybeStipend
	}
	return all
}

func (e evaluator) closingBalance(ctx context.Context, turn Turn) *reading {
	ended, before := turn.View, e.Board.View()
	me, ok := tryRead(ctx, e, e.Game.Me)
	if !ok {
		return nil
	}
	now := e.Board.View()
	// The board may be guessing at the phase, but stock in hand means a settled auction.
	onlyStipendSince := now.Round == ended.Round+1 && now.Turn <= ended.Turn+1 && len(now.Trades) == 0 &&
		now.Phase.Known() && now.Phase.Before(game.Waiting) && me.Inventory.Units() == 0
	read := &reading{Balance: me.Balance}
	switch {
	case now.Round != ended.Round && !onlyStipendSince:
		read.timing = tooLate
	case turn.Late || before.Round != ended.Round:
		read.timing = withStipend
	}
	return read
}

func tryRead[T any](ctx context.Context, e evaluator, read func(context.Context) (T, error)) (T, bool) {
	result, err := backoff.Retry(ctx, func() (T, error) { return read(ctx) }, backoff.WithMaxTries(readTries),
		backoff.WithBackOff(backoff.NewConstantBackOff(e.Scale(readPause))))
	if err != nil && !errors.Is(err, context.Canceled) {
		e.Log.Warn("read_failed", zap.Error(err))
	}
	return result, err == nil
}

// closeAll fails the tickets that the end of service found open.
func closeAll(tickets []game.Ticket) []game.Ticket {
	for i := range tickets {
		if !tickets[i].State.Closed() {
			tickets[i].State, tickets[i].Failure = game.TicketFailed, game.ServiceEnded
		}
	}
	return tickets
}

// reword returns the summary in the model's words, or else marked as the fallback.
func (e evaluator) reword(ctx context.Context, s game.Summary) game.Summary {
	conversation := llm.NewConversation(e.Soul())
	conversation.Rounds = 1
	conversation.Say(draft(s))
	text, err := e.Model.Converse(ctx, e.Name, conversation)
	if err == nil {
		s, err = withWording(s, text)
	}
	if err != nil {
		s.Source = game.FromFallback
		e.Log.Info("wording_discarded", zap.Int("turn", s.Turn), zap.Error(err))
	}
	return s
}

func (e evaluator) publish(match string, s game.Summary) {
	e.Journal.Add(record.Summary{Match: match, At: time.Now(), Summary: s})
	e.Summary.InMatch(match, func(last **game.Summary) {
		if *last == nil || (*last).Turn <= s.Turn {
			*last = &s
		}
	})
}

func (e evaluator) announce(s game.Summary) {
	e.Log.Info("turn_summary", zap.Int("turn", s.Turn), zap.Int("orders", s.Orders), zap.Int("served", s.Served),
		zap.Int("revenue", s.Revenue), zap.Int("costs", s.Costs), zap.Int("profit", s.Profit),
		zap.Int("balance", s.Balance), zap.Int("rank", s.Rank), zap.Int("wasted", s.Waste.Units()))
	if s.Accounts.Unexplained != 0 {
		e.Log.Warn("balance_unexplained", zap.Int("turn", s.Turn), zap.Int("difference", s.Accounts.Unexplained))
	}
}
