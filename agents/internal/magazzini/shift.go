package magazzini

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/brigata-di-cucina/cucina/agents/internal/magazzini/trading"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
)

const (
	// The market's one route returns its whole history, so it is read when the
	// menu is set, and then only if something has changed and this long has passed.
	marketInterval = 10 * time.Second
	maxDeals       = 6 // tried on one visit
	menuPatience   = 2 * time.Second
)

// shift is one waiting phase's trading. It makes one deal at a time,
// each valued on the stock that the last one left.
type shift struct {
	*magazzini
	round int

	visitFlags config.Flags // as of the last visit
	stale      bool         // the last visit could not read the market
	// tried holds the trades that are not to be offered again, whatever came of
	// them: made, refused, rejected, declined by the model, or left in doubt.
	tried map[game.Trade]bool
	// sources holds the trades that were put to the model, once it has been asked.
	sources map[game.Trade]game.Source
}

func newShift(m *magazzini, round int) *shift {
	return &shift{magazzini: m, round: round, tried: map[game.Trade]bool{}}
}

// run takes proposals, and visits the market again when there is reason to.
func (s *shift) run(ctx context.Context) {
	tick := time.NewTicker(s.Scale(marketInterval))
	defer tick.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case proposal := <-s.proposals:
			s.self.Work(func() { s.answer(proposal, s.consider(ctx, proposal)) })
		case <-s.Settings.Changed():
			if s.visitFlags != s.flags() {
				s.self.Work(func() { s.visit(ctx) })
			}
		case <-tick.C:
			if s.stale || len(s.moved) > 0 || s.visitFlags != s.flags() {
				s.self.Work(func() { s.visit(ctx) })
			}
		}
	}
}

// visit reads the market, if a flag gives reason to, and makes the deals that it finds.
func (s *shift) visit(ctx context.Context) {
	select {
	case <-s.moved:
	default:
	}
	wasSelling, listed := s.visitFlags.MarketSelling, s.Board.View().Posted()
	s.visitFlags, s.stale = s.flags(), false
	if listed && wasSelling && !s.visitFlags.MarketSelling {
		before := s.Board.View()
		s.withdrawEntries(ctx)
		s.tellChef(ctx, before)
	}
	if !s.visitFlags.MarketBuying && !s.visitFlags.MarketSelling && !s.visitFlags.Scalping {
		return
	}
	if s.stale = !s.readMarket(gameapi.Background(ctx)); s.stale {
		return
	}
	if listed { // someone may have taken a lot of ours
		s.readStock(ctx)
	}
	// In lockstep the phase may end before the next visit, so this one makes every deal.
	for tries := 0; tries < maxDeals || s.Board.View().Lockstep; tries++ {
		deals := s.deals()
		if slices.ContainsFunc(deals, mayBeDeclined) && s.sources == nil && s.Model.EnabledFor(s.Name) {
			s.consult(ctx, deals)
			deals = slices.DeleteFunc(deals, s.wasTried)
		}
		if len(deals) == 0 || ctx.Err() != nil {
			return
		}
		s.attempt(ctx, deals[0])
	}
}

// tellChef asks for a new menu if stock has come in, and waits briefly for it,
// since the next deal is valued on the menu. A sale needs no new menu, because it
// leaves every dish cookable.
func (s *shift) tellChef(ctx context.Context, before state.View) {
	if before.Me.Inventory.Covers(s.Board.View().Me.Inventory) {
		return
	}
	s.StockChanged()
	patience := menuPatience
	if !before.Lockstep {
		patience = s.Scale(patience)
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	s.Board.Await(ctx, func(view state.View) bool { return view.Forecast != before.Forecast })
}

func (s *shift) deals() []trading.Deal {
	desk, ok := s.desk(s.round)
	if !ok {
		return nil
	}
	return slices.DeleteFunc(desk.Deals(), s.wasTried)
}

func (s *shift) wasTried(deal trading.Deal) bool {
	return slices.ContainsFunc(deal.Trades, func(t game.Trade) bool { return s.tried[t] })
}

func (s *shift) attempt(ctx context.Context, deal trading.Deal) bool {
	s.markTried(deal)
	defer s.tellChef(ctx, s.Board.View())
	return s.trade(ctx, deal, cmp.Or(s.sources[deal.Trades[0]], game.FromRules))
}

func (s *shift) markTried(deal trading.Deal) {
	for _, trade := range deal.Trades {
		s.tried[trade] = true
	}
}
