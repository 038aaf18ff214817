package agents

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/config"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/state"
	"github.com/brigata-di-cucina/cucina/internal/trading"
)

const (
	// The market's one route returns its whole history, so it is read when the
	// menu is set, and then only if something has changed and this long has passed.
	magazziniInterval     = 10 * time.Second
	magazziniMaxDeals     = 6 // tried on one visit
	magazziniMenuPatience = 2 * time.Second
)

// magazziniShift is one waiting phase's trading. It makes one deal at a time,
// each valued on the stock that the last one left.
type magazziniShift struct {
	*magazzini
	life  context.Context
	round int

	flags config.Flags // as of the last visit
	stale bool         // the last visit could not read the market
	// tried holds the trades that are not to be offered again, whatever came of
	// them: made, refused, rejected, declined by the model, or left in doubt.
	tried map[game.Trade]bool
	// sources holds the trades that were put to the model, once it has been asked.
	sources map[game.Trade]game.Source
}

func newMagazziniShift(life context.Context, m *magazzini, round int) *magazziniShift {
	return &magazziniShift{magazzini: m, life: life, round: round, tried: map[game.Trade]bool{}}
}

func (s *magazziniShift) run(ctx context.Context) {
	if !s.await(ctx, func() bool { return s.Board.View().MenuFinal }) {
		return
	}
	s.visit(ctx)
	tick := time.NewTicker(s.Settings.Get().Game.Scale(magazziniInterval))
	defer tick.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case proposal := <-s.proposals:
			s.rule(proposal, s.consider(ctx, proposal))
		case <-tick.C:
			if s.stale || len(s.moved) > 0 || s.flags != s.Settings.Get().Flags {
				s.visit(ctx)
			}
		}
	}
}

// visit reads the market, if a flag gives reason to, and makes the deals that it finds.
func (s *magazziniShift) visit(ctx context.Context) {
	select {
	case <-s.moved:
	default:
	}
	wasSelling, listed := s.flags.MarketSelling, postedAny(s.Board.View().Trades)
	s.flags, s.stale = s.Settings.Get().Flags, false
	if listed && wasSelling && !s.flags.MarketSelling {
		before := s.Board.View()
		s.clearStall(ctx)
		s.tellChef(ctx, before)
	}
	if !s.flags.MarketBuying && !s.flags.MarketSelling && !s.flags.Scalping {
		return
	}
	if s.stale = !s.readMarket(gameapi.Background(ctx)); s.stale {
		return
	}
	if listed { // someone may have taken a lot of ours
		s.readStock(ctx)
	}
	for range magazziniMaxDeals {
		deals := s.deals()
		if len(deals) > 0 && s.sources == nil && s.Model.Enabled() {
			s.consult(ctx, deals)
			deals = slices.DeleteFunc(deals, s.wasTried)
		}
		if len(deals) == 0 || ctx.Err() != nil {
			return
		}
		s.attempt(ctx, deals[0])
	}
}

// tellChef has the menu chosen again if stock has come in, and gives that a
// moment, since the next deal is valued on the menu. A sale needs no new one:
// it was valued on the present one, and leaves every dish cookable.
func (s *magazziniShift) tellChef(ctx context.Context, before state.View) {
	if before.Me.Inventory.Covers(s.Board.View().Me.Inventory) {
		return
	}
	s.crew.Chef.Send(stockChanged{})
	ctx, cancel := context.WithTimeout(ctx, s.Settings.Get().Game.Scale(magazziniMenuPatience))
	defer cancel()
	s.await(ctx, func() bool { return s.Board.View().Forecast != before.Forecast })
}

func (s *magazziniShift) deals() []trading.Deal {
	desk, ok := s.desk(s.round)
	if !ok {
		return nil
	}
	return slices.DeleteFunc(desk.Deals(), s.wasTried)
}

func (s *magazziniShift) wasTried(deal trading.Deal) bool {
	return slices.ContainsFunc(deal.Trades, func(t game.Trade) bool { return s.tried[t] })
}

func (s *magazziniShift) attempt(ctx context.Context, deal trading.Deal) bool {
	s.pass(deal)
	defer s.tellChef(ctx, s.Board.View())
	return s.trade(s.life, ctx, deal, cmp.Or(s.sources[deal.Trades[0]], game.FromRules))
}

func (s *magazziniShift) pass(deal trading.Deal) {
	for _, trade := range deal.Trades {
		s.tried[trade] = true
	}
}
