package magazzini

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/agents/internal/agent"
	"github.com/brigata-di-cucina/cucina/agents/internal/magazzini/trading"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
)

const (
	// checkPatience bounds the reads that follow a trade.
	checkPatience = 10 * time.Second
	sweeps        = 3 // attempts to withdraw our entries
	tradeTries    = 3 // of a trade that the server refuses
)

func (m *magazzini) desk(round int) (*trading.Desk, bool) {
	view := m.Board.View()
	if view.Round != round || view.Policy == nil {
		return nil, false
	}
	return trading.NewDesk(view, m.Settings.Get()), true
}

// trade carries out a deal's trades in order, stopping at one that fails.
func (m *magazzini) trade(ctx context.Context, deal trading.Deal, source game.Source) bool {
	for _, trade := range deal.Trades {
		if ctx.Err() != nil || !m.execute(ctx, guard.Request{Agent: m.Name, Source: source, Call: trade.Call(), Purpose: deal.Purpose}, trade) {
			return false
		}
		event := "trade_made"
		if trade.Posted {
			event = "entry_posted"
		}
		m.Log.Info(event, zap.String("purpose", string(deal.Purpose)), zap.Stringer("trade", trade), zap.Int("expected_gain", int(deal.Gain)))
		m.readStock(ctx)
	}
	return true
}

// execute makes one trade, and reports whether it took place. After any failure it asks the market
// what happened, so that nothing is paid for twice, and repeats a refused call
// only while its entry is still there.
func (m *magazzini) execute(ctx context.Context, request guard.Request, trade game.Trade) bool {
	_, err := backoff.Retry(ctx, func() (string, error) {
		before := m.Board.View()
		reply, err := m.Guard.Do(ctx, request)
		_, refused := errors.AsType[*gameapi.Refusal](err)
		if (refused || gameapi.MayHaveHappened(err)) && m.tookPlace(trade, before.Me) {
			m.Guard.NoteTrade(before.Round, trade)
			return reply, nil
		}
		// A call whose reply was lost may yet arrive, so it is never repeated.
		if !refused || m.Guard.Preview(request).Blocked != "" {
			return reply, backoff.Permanent(err)
		}
		return reply, err
	}, backoff.WithBackOff(m.Pauses()), backoff.WithMaxTries(tradeTries))
	return err == nil
}

// tookPlace reads the game's state to learn what became of a trade. It goes on
// after the phase, since the end of the phase may be what cut the call short.
func (m *magazzini) tookPlace(trade game.Trade, before game.Restaurant) bool {
	ctx, cancel := context.WithTimeout(m.self.Ctx, checkPatience)
	defer cancel()
	entries, err := agent.Retry(ctx, m.Base, func() ([]game.MarketEntry, error) { return m.Game.MarketEntries(ctx) })
	me := before
	if err == nil {
		me, err = agent.Retry(ctx, m.Base, func() (game.Restaurant, error) { return m.Game.Me(ctx) })
	}
	if err != nil {
		m.Log.Warn("trade_in_doubt", zap.Stringer("trade", trade), zap.Error(err))
		return false
	}
	return trading.TookPlace(trade, entries, before, me)
}

func (m *magazzini) readMarket(ctx context.Context) bool {
	_, err := m.Game.MarketEntries(ctx)
	if err != nil && ctx.Err() == nil {
		m.Log.Warn("market_not_read", zap.Error(err))
	}
	return err == nil
}

// readStock keeps trying, because the next deal is valued on what it puts on the board.
func (m *magazzini) readStock(phase context.Context) {
	ctx, cancel := context.WithTimeout(phase, checkPatience)
	defer cancel()
	if _, err := agent.Retry(ctx, m.Base, func() (game.Restaurant, error) { return m.Game.Me(ctx) }); err != nil && phase.Err() == nil {
		m.Log.Warn("stock_not_read", zap.Error(err))
	}
}

// withdrawEntries deletes our open entries, since an order may need what they offer.
// It reads the market before each further attempt, to see which are left.
func (m *magazzini) withdrawEntries(ctx context.Context) {
	m.withdrawAll(ctx) // those already known need not wait for a long read
	for range sweeps {
		if m.readMarket(gameapi.Background(ctx)) && m.withdrawAll(ctx) {
			return
		}
	}
}

func (m *magazzini) withdrawAll(ctx context.Context) (done bool) {
	view := m.Board.View()
	ours := slices.DeleteFunc(slices.Clone(view.Market), func(e game.MarketEntry) bool { return e.RestaurantID != view.Me.ID })
	done = true
	for _, entry := range ours {
		_, err := m.Guard.Do(ctx, guard.Request{Agent: m.Name, Source: game.FromRules, Call: game.DeleteEntry{EntryID: entry.ID}})
		if err == nil {
			m.Log.Info("entry_withdrawn", zap.Stringer("trade", entry.Terms()))
		}
		done = done && err == nil
	}
	if len(ours) > 0 {
		m.readStock(ctx)
	}
	return done
}
