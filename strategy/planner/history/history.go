// Package history is what the planner learns from: the finished turns, and the
// blog's news with the trust that its record has earned.
package history

import (
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// FullReputation is where every restaurant starts, and the most that it can have.
const FullReputation = 100

// Match is what the public routes have shown before a turn.
type Match struct {
	Self     int
	Turn     int
	Turns    []Turn // oldest first
	Facts    []game.Fact
	Profiles map[string]game.Profile // by the customer's folded name
}

// Turn is a finished turn. It converts from a strategy.TurnRecord.
type Turn struct {
	Turn        int
	Earlier     bool
	Restaurants []game.Restaurant
	Bids        []game.BidRecord
	Meals       map[int][]game.Meal
	Offered     []game.Bid
}

// Reputation is ours, as last seen.
func (m *Match) Reputation() int {
	for _, turn := range slices.Backward(m.Turns) {
		for _, r := range turn.Restaurants {
			if r.ID == m.Self && !turn.Earlier {
				return min(max(r.Reputation, 0), FullReputation)
			}
		}
	}
	return FullReputation
}

// Before is the restaurants, by id, as Turns[i] began, where that is known.
func (m *Match) Before(i int) map[int]game.Restaurant {
	turn, before := &m.Turns[i], map[int]game.Restaurant{}
	switch {
	case i > 0 && m.Turns[i-1].Turn == turn.Turn-1 && m.Turns[i-1].Earlier == turn.Earlier:
		for _, r := range m.Turns[i-1].Restaurants {
			before[r.ID] = r
		}
	case turn.Turn == 1:
		for _, r := range turn.Restaurants {
			before[r.ID] = game.Restaurant{Balance: game.OpeningBalance, Reputation: FullReputation}
		}
	}
	return before
}

// Filled reports whether a row of the auction bought anything.
func Filled(row game.BidRecord) bool {
	return row.Status == game.BidBought && row.Price > 0 && row.Quantity > 0
}
