package trading

import (
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// TookPlace judges a trade whose reply was lost, from the market's history
// since, and our restaurant before and after.
func TookPlace(trade game.Trade, history []game.MarketEntry, before, after game.Restaurant) bool {
	if trade.Posted {
		// An earlier turn's entry may have the same terms, but it cannot be open.
		return slices.ContainsFunc(history, func(e game.MarketEntry) bool {
			takenAtOnce := e.Status == game.EntryTraded && after.Balance != before.Balance
			return e.RestaurantID == after.ID && e.Terms() == trade && (e.Status == game.EntryOpen || takenAtOnce)
		})
	}
	closed := slices.ContainsFunc(history, func(e game.MarketEntry) bool { return e.ID == trade.EntryID && e.Status == game.EntryTraded })
	// The history does not say who took an entry, but our stock does.
	change := after.Inventory[trade.Ingredient] - before.Inventory[trade.Ingredient]
	if trade.Side == game.Sell {
		change = -change
	}
	return closed && change > 0
}
