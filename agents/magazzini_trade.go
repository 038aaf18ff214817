package agents

import (
	"context"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/guard"
	"github.com/brigata-di-cucina/cucina/internal/trading"
)

const (
	// magazziniCheckPatience bounds the reads that follow a trade.
	magazziniCheckPatience = 10 * time.Second
	magazziniSweeps        = 3 // attempts to withdraw our entries
)

func (m *magazzini) desk(round int) (*trading.Desk, bool) {
	view := m.Board.View()
	if view.Round != round || view.Policy == nil {
		return nil, false
	}
	return trading.NewDesk(view, m.Settings.Get()), true
}

// trade carries out a deal's trades in order, stopping at one that fails. Life
// outlasts the phase, whose end is one of the ways in which a reply is lost.
func (m *magazzini) trade(life, ctx context.Context, deal trading.Deal, source game.Source) bool {
	for _, trade := range deal.Trades {
		before := m.Board.View()
		_, err := m.Guard.Do(ctx, guard.Request{Agent: m.agent, Source: source, Call: trade.Call(), Purpose: deal.Purpose})
		if gameapi.MayHaveHappened(err) && m.tookPlace(life, trade, before.Me) {
			m.Guard.NoteTrade(before.Round, trade)
		} else if err != nil {
			return false
		}
		event := "trade_made"
		if trade.Posted {
			event = "entry_posted"
		}
		m.log.Info(event, zap.String("purpose", string(deal.Purpose)), zap.Stringer("trade", trade), zap.Int("expected_gain", int(deal.Gain)))
		m.readStock(ctx)
	}
	return true
}

// tookPlace reads the game's state to learn what became of a trade whose reply was lost.
func (m *magazzini) tookPlace(life context.Context, trade game.Trade, before game.Restaurant) bool {
	ctx, cancel := context.WithTimeout(life, magazziniCheckPatience)
	defer cancel()
	entries, err := insist(ctx, m.member, func() ([]game.MarketEntry, error) { return m.Game.MarketEntries(ctx) })
	me := before
	if err == nil {
		me, err = insist(ctx, m.member, func() (game.Restaurant, error) { return m.Game.Me(ctx) })
	}
	if err != nil {
		m.log.Warn("trade_in_doubt", zap.Stringer("trade", trade), zap.Error(err))
		return false
	}
	return trading.TookPlace(trade, entries, before, me)
}

func (m *magazzini) readMarket(ctx context.Context) bool {
	_, err := m.Game.MarketEntries(ctx)
	if err != nil && ctx.Err() == nil {
		m.log.Warn("market_not_read", zap.Error(err))
	}
	return err == nil
}

// readStock insists, because the next deal is valued on what it puts on the board.
func (m *magazzini) readStock(phase context.Context) {
	ctx, cancel := context.WithTimeout(phase, magazziniCheckPatience)
	defer cancel()
	if _, err := insist(ctx, m.member, func() (game.Restaurant, error) { return m.Game.Me(ctx) }); err != nil && phase.Err() == nil {
		m.log.Warn("stock_not_read", zap.Error(err))
	}
}

// clearStall withdraws our entries: once service begins an order may need what
// they offer. Each further sweep starts from a fresh reading, so none repeats blindly.
func (m *magazzini) clearStall(ctx context.Context) {
	m.withdrawAll(ctx) // those already known need not wait for a long read
	for range magazziniSweeps {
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
		_, err := m.Guard.Do(ctx, guard.Request{Agent: m.agent, Source: game.FromRules, Call: game.DeleteEntry{EntryID: entry.ID}})
		if err == nil {
			m.log.Info("entry_withdrawn", zap.Stringer("trade", entry.Terms()))
		}
		done = done && err == nil
	}
	if len(ours) > 0 {
		m.readStock(ctx)
	}
	return done
}
