package planner

import "github.com/brigata-di-cucina/cucina/internal/game"

// Window is how many finished turns a Snapshot holds at most, which keeps
// planning as quick on turn 1,000 as on turn 20.
const Window = 16

// Snapshot is everything a policy may know: what the public routes showed.
// Policies only read it.
type Snapshot struct {
	Self            int // our restaurant's id
	Turn            int
	Balance         int // with this turn's stipend
	MaxAuctionShare float64
	Seed            uint64
	Catalogue       *game.Catalogue
	// Limits is what may be bid and listed. Its zero value forbids nothing.
	Limits game.Limits

	// History is the finished turns, oldest first. Turns may be missing. After
	// a warm start, those of an earlier match come first.
	History  []TurnRecord
	Facts    []game.Fact
	Profiles map[string]game.Profile // by the customer's folded name; adaptive does not use them

	// Proposal is a menu for adaptive to weigh beside its own experiments. It is
	// played only if it promises enough and cannot lose much. Plan.Proposal says which.
	Proposal game.Menu
}

// Budget is the most that this turn's bids may cost.
func (s Snapshot) Budget() int {
	budget := game.Share(min(s.MaxAuctionShare, 1), s.Balance)
	if s.Limits.MaxSpend > 0 {
		return min(budget, s.Limits.MaxSpend)
	}
	return budget
}

// TurnRecord is one finished turn. Any part may be empty, if its route failed.
type TurnRecord struct {
	Turn int
	// Earlier marks a turn of another match: its ids and balances do not run
	// on into this one's.
	Earlier bool
	// Restaurants is /restaurants as the turn ended, sorted by id.
	Restaurants []game.Restaurant
	// Bids is /bid_history.
	Bids []game.BidRecord
	// Meals is /meals by restaurant id. A missing key means not seen, while an
	// empty list means that nobody came.
	Meals map[int][]game.Meal
	// Offered is what we bid. The history alone does not show bids that lost.
	Offered []game.Bid
}
