package guard

import (
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/board"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// note writes an accepted call on the board, in the round that it was made in.
func (g *Guard) note(p proposal) {
	edit := func(edit func(*board.View)) { g.board.UpdateRound(p.view.Round, edit) }
	switch call := p.Call.(type) {
	case game.PlaceBids:
		edit(func(v *board.View) { v.Bids = slices.Clone(call.Bids) })
	case game.SaveMenu:
		menu := slices.Clone(call.Items)
		edit(func(v *board.View) { v.Menu, v.Me.Menu = menu, menu })
		if p.Source != game.FromModel {
			g.mu.Lock()
			g.rulesMenu = menu
			g.mu.Unlock()
		}
	case game.SetOpen:
		edit(func(v *board.View) { v.Opened, v.Me.Open = v.Opened || call.Open, call.Open })
	case game.DeleteEntry:
		edit(func(v *board.View) { v.Market = without(v.Market, call.EntryID) })
	case game.CreateEntry, game.TakeEntry:
		trade, _ := p.trade()
		g.NoteTrade(p.view.Round, trade)
	}
}

// NoteTrade counts a trade in its round's tally and budget. Do does this
// itself; call it for a trade whose reply was lost, once the game's state shows
// that it took place.
func (g *Guard) NoteTrade(round int, trade game.Trade) {
	g.board.UpdateRound(round, func(v *board.View) {
		v.Trades = append(slices.Clip(v.Trades), trade)
		if !trade.Posted {
			v.Market = without(v.Market, trade.EntryID)
		}
	})
}

func without(market []game.MarketEntry, id int) []game.MarketEntry {
	return slices.DeleteFunc(slices.Clone(market), func(e game.MarketEntry) bool { return e.ID == id })
}
