// Package tally counts a turn: what was bought, sold and left over. It counts the
// turn in play, a stored one and a finished one in the same way, and does no I/O.
package tally

import (
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
)

// Turn is what is known of a turn.
type Turn struct {
	Us        int // our restaurant's id
	Catalogue *game.Catalogue
	Bids      []game.Bid
	Won       game.Stock // the stock seen after the auction
	Menu      game.Menu
	Trades    []game.Trade
	Tickets   []game.Ticket
	Profile   func(customer string) (game.Profile, bool) // may be nil

	// What the server said afterwards overrules our own records. Each is nil if it was not read.
	Meals   []game.Meal
	History []game.BidRecord
	Market  []game.MarketEntry
}

// FromBoard is the turn as the board and our tickets tell it.
func FromBoard(view state.View, tickets []game.Ticket) Turn {
	t := Turn{Us: view.Me.ID, Catalogue: view.Catalogue, Bids: view.Bids, Won: view.Won, Menu: view.Menu, Trades: view.Trades, Tickets: tickets}
	if len(t.Menu) == 0 { // an earlier turn's menu stays on the server
		t.Menu = view.Me.Menu
	}
	return t
}

// Count fills in a summary's purchases, sales, waste and profit. An order whose
// ticket is still open is neither served nor failed.
func (t Turn) Count() game.Summary {
	s := game.Summary{Waste: game.Stock{}}
	t.addAuction(&s)
	t.addMarket(&s)
	t.addService(&s)
	s.Revenue = s.Accounts.DishRevenue + s.Accounts.MarketRevenue
	s.Costs = s.Accounts.AuctionCost + s.Accounts.MarketCost + s.Accounts.Fees
	s.Profit = s.Revenue - s.Costs
	return s
}

// Outcome is a turn in the terms of its forecast.
func Outcome(s game.Summary) game.Forecast {
	return game.Forecast{
		Customers: float64(s.Orders), Served: float64(s.Served), Revenue: float64(s.Accounts.DishRevenue),
		Spend: float64(s.Accounts.AuctionCost), Waste: float64(s.Waste.Units()),
	}
}
