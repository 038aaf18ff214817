package record

import (
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Standings is a reading of /restaurants. It replaces the turn's earlier one.
type Standings struct {
	game.Moment
	At          time.Time
	Restaurants []game.Restaurant
}

// Auction is a settled auction, from /bid_history.
type Auction struct {
	Match string
	Turn  int
	Bids  []game.BidRecord
}

// Offer is what we bid in an auction.
type Offer struct {
	Match string
	Turn  int
	Bids  []game.Bid
}

// Meals is one restaurant's customers in a finished turn.
type Meals struct {
	Match        string
	Turn         int
	RestaurantID int
	Meals        []game.Meal
}

// Market is the market entries that were new, or had changed, at a reading.
type Market struct {
	Match   string
	Turn    int
	At      time.Time
	Entries []game.MarketEntry
}

// Fact is one claim of a news post.
type Fact struct {
	Match   string
	Slug    string
	Number  int // within the post
	Fact    game.Fact
	Summary string // free text, for the operator alone
	Source  string // "model" or "keywords"
}

// Profile is what a biography says of a customer.
type Profile struct {
	Match    string
	Slug     string
	Customer string
	Profile  game.Profile
	Summary  string // free text, for the operator alone
	Source   string // "model" or "keywords"
}

func (Standings) isRecord() {}
func (Auction) isRecord()   {}
func (Offer) isRecord()     {}
func (Meals) isRecord()     {}
func (Market) isRecord()    {}
func (Fact) isRecord()      {}
func (Profile) isRecord()   {}
