// Package summary is the Evaluator's arithmetic and its Markdown. It does no
// I/O. What the server shows is taken as the truth, and our own tickets and
// tally as what explains it.
package summary

import (
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
)

// Evidence is all that is known of a finished turn.
type Evidence struct {
	View    state.View // the board as the turn ended
	Tickets []game.Ticket
	Profile func(customer string) (game.Profile, bool)

	// What the server said afterwards. Each is nil if it could not be read.
	Closing     *Reading
	Meals       []game.Meal
	Bids        []game.BidRecord
	Market      []game.MarketEntry
	Restaurants []game.Restaurant
}

// Reading is our balance, and when it was read.
type Reading struct {
	Balance int
	Timing  Timing
}

// Timing says what a balance holds besides the finished turn.
type Timing int

// The timings of a reading.
const (
	InTime       Timing = iota // nothing
	MaybeStipend               // the next turn began at about the same time
	WithStipend                // the next turn's stipend
	TooLate                    // later turns' money too
)

// Compute accounts for a turn, and words it by the template.
func Compute(e Evidence) game.Summary {
	s := game.Summary{Turn: e.View.Turn, Forecast: e.View.Forecast, Edits: e.View.Edits, Waste: game.Stock{}, Source: game.FromRules}
	visits := e.visits()
	addAuction(&s, e)
	addMarket(&s, e)
	addService(&s, e, visits)
	for _, v := range visits {
		if recipe, ok := e.View.Catalogue.Recipe(v.cooked); ok {
			s.Waste.Add(recipe.Ingredients, -1)
		}
	}
	s.Revenue = s.Accounts.DishRevenue + s.Accounts.MarketRevenue
	s.Costs = s.Accounts.AuctionCost + s.Accounts.MarketCost + s.Accounts.Fees
	s.Profit = s.Revenue - s.Costs
	reconcile(&s, e)
	s.Rank = rank(e, s.Balance)
	s.Markdown = render(s, prose(s))
	return s
}

func reconcile(s *game.Summary, e Evidence) {
	opening, opened := openingBalance(e.View)
	expected := opening + s.Profit
	closing, closed := closingBalance(e.Closing, expected)
	switch {
	case opened && closed:
		s.Accounts.Unexplained, s.Accounts.Checked = closing-expected, true
	case opened:
		closing = expected
		s.Caveats = append(s.Caveats, "The closing balance was not read in time, so it is worked out from the opening one.")
	case closed:
		opening = closing - s.Profit
		s.Caveats = append(s.Caveats, "The opening balance was not read, so it is worked out from the closing one.")
	default:
		opening, closing = e.View.Me.Balance-s.Profit, e.View.Me.Balance
		s.Caveats = append(s.Caveats, "Neither balance was read in time, so the last one seen stands for the closing one.")
	}
	s.Accounts.Opening, s.Balance = opening, closing
}

func openingBalance(view state.View) (int, bool) {
	if view.Opening != nil {
		return *view.Opening, true
	}
	if last := view.LastSummary; last != nil && last.Turn == view.Turn-1 && last.Accounts.Checked {
		return last.Balance + game.Stipend, true
	}
	return 0, false
}

func closingBalance(reading *Reading, expected int) (int, bool) {
	if reading == nil || reading.Timing == TooLate {
		return 0, false
	}
	if reading.Timing == WithStipend || reading.Timing == MaybeStipend && reading.Balance == expected+game.Stipend {
		return reading.Balance - game.Stipend, true
	}
	return reading.Balance, true
}

func rank(e Evidence, balance int) int {
	if e.Restaurants != nil {
		return game.Rank(e.Restaurants, e.View.Me.ID)
	}
	standings := slices.Clone(e.View.Restaurants)
	for i := range standings {
		if standings[i].ID == e.View.Me.ID {
			standings[i].Balance = balance
		}
	}
	return game.Rank(standings, e.View.Me.ID)
}
