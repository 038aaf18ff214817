package agents

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/actor"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/record"
	"github.com/brigata-di-cucina/cucina/internal/state"
	"github.com/brigata-di-cucina/cucina/internal/summary"
)

// A read that fails is tried a few times, and then the summary does without it.
const (
	evaluatorTries    = 3
	evaluatorPause    = time.Second
	evaluatorPatience = 10 * time.Second
)

// evaluator accounts for each finished turn. It has no tool.
type evaluator struct{ member }

func newEvaluator(m member) actor.Handler { return evaluator{m} }

func (e evaluator) Handle(ctx context.Context, message any) {
	if turn, ok := message.(turnEnded); ok {
		// Beside the mailbox, so that a slow turn cannot delay the next one's balance.
		e.self.Go(func() { e.evaluate(ctx, turn) })
	}
}

func (e evaluator) evaluate(ctx context.Context, turn turnEnded) {
	s := summary.Compute(e.gather(ctx, turn))
	e.publish(turn.view.Match, s)
	e.announce(s)
	if e.Model.Enabled() {
		s = e.reword(ctx, s)
		e.publish(turn.view.Match, s)
	}
	e.Journal.Add(record.Step{
		Moment: turn.view.Moment, At: time.Now(), Agent: e.agent, Source: s.Source, Action: "summary", Outcome: record.Done,
		Detail: fmt.Sprintf("served %d of %d for a profit of %d", s.Served, s.Orders, s.Profit),
	})
}

func (e evaluator) gather(ctx context.Context, turn turnEnded) summary.Evidence {
	ctx, cancel := context.WithTimeout(ctx, evaluatorPatience)
	defer cancel()
	view := turn.view
	ours := summary.Evidence{View: view, Tickets: turn.tickets, Profile: e.Intel.Profile}

	all := ours
	// The balance goes first and alone: it changes when the next turn begins.
	all.Closing = e.closingBalance(ctx, turn)
	var reads sync.WaitGroup
	if view.Turn > 0 {
		reads.Go(func() {
			all.Meals, _ = evaluatorRead(ctx, e, func(ctx context.Context) ([]game.Meal, error) { return e.Game.Meals(ctx, view.Turn, view.Me.ID) })
		})
		reads.Go(func() {
			all.Bids, _ = evaluatorRead(ctx, e, func(ctx context.Context) ([]game.BidRecord, error) { return e.Game.BidHistory(ctx, view.Turn) })
		})
	}
	if postedAny(view.Trades) { // only the market knows whether anyone took them
		reads.Go(func() { all.Market, _ = evaluatorRead(ctx, e, e.Game.MarketEntries) })
	}
	reads.Go(func() { all.Restaurants, _ = evaluatorRead(ctx, e, e.Game.Restaurants) })
	reads.Wait()

	now := e.Board.View()
	if now.Match != view.Match { // the game was reset, and has answered about another match
		return ours
	}
	if all.Closing != nil && all.Closing.Timing == summary.InTime && now.Round != view.Round {
		all.Closing.Timing = summary.MaybeStipend
	}
	return all
}

func (e evaluator) closingBalance(ctx context.Context, turn turnEnded) *summary.Reading {
	ended, before := turn.view, e.Board.View()
	me, ok := evaluatorRead(ctx, e, e.Game.Me)
	if !ok {
		return nil
	}
	now := e.Board.View()
	// The board may be guessing at the phase, but stock in hand means a settled auction.
	onlyStipendSince := now.Round == ended.Round+1 && now.Turn <= ended.Turn+1 && len(now.Trades) == 0 &&
		now.Phase.Known() && now.Phase.Before(game.Waiting) && me.Inventory.Units() == 0
	reading := &summary.Reading{Balance: me.Balance}
	switch {
	case now.Round != ended.Round && !onlyStipendSince:
		reading.Timing = summary.TooLate
	case turn.late || before.Round != ended.Round:
		reading.Timing = summary.WithStipend
	}
	return reading
}

func evaluatorRead[T any](ctx context.Context, e evaluator, read func(context.Context) (T, error)) (T, bool) {
	result, err := backoff.Retry(ctx, func() (T, error) { return read(ctx) }, backoff.WithMaxTries(evaluatorTries),
		backoff.WithBackOff(backoff.NewConstantBackOff(e.Settings.Get().Game.Scale(evaluatorPause))))
	if err != nil && !errors.Is(err, context.Canceled) {
		e.log.Warn("read_failed", zap.Error(err))
	}
	return result, err == nil
}

func postedAny(trades []game.Trade) bool {
	return slices.ContainsFunc(trades, func(t game.Trade) bool { return t.Posted })
}

// reword returns the summary in the model's words, or else marked as the fallback.
func (e evaluator) reword(ctx context.Context, s game.Summary) game.Summary {
	conversation := llm.NewConversation(e.Souls.Get(e.agent))
	conversation.Rounds = 1
	conversation.Say(summary.Draft(s))
	text, err := e.Model.Converse(ctx, e.agent, conversation)
	if err == nil {
		s, err = summary.Reword(s, text)
	}
	if err != nil {
		s.Source = game.FromFallback
		e.log.Info("wording_discarded", zap.Int("turn", s.Turn), zap.Error(err))
	}
	return s
}

func (e evaluator) publish(match string, s game.Summary) {
	e.Journal.Add(record.Summary{Match: match, At: time.Now(), Summary: s})
	e.Board.Load(func(v *state.View) {
		if v.Match == match && (v.LastSummary == nil || v.LastSummary.Turn <= s.Turn) {
			v.LastSummary = &s
		}
	})
}

func (e evaluator) announce(s game.Summary) {
	e.log.Info("turn_summary", zap.Int("turn", s.Turn), zap.Int("orders", s.Orders), zap.Int("served", s.Served),
		zap.Int("revenue", s.Revenue), zap.Int("costs", s.Costs), zap.Int("profit", s.Profit),
		zap.Int("balance", s.Balance), zap.Int("rank", s.Rank), zap.Int("wasted", s.Waste.Units()))
	if s.Accounts.Unexplained != 0 {
		e.log.Warn("balance_unexplained", zap.Int("turn", s.Turn), zap.Int("difference", s.Accounts.Unexplained))
	}
}
