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

// BlogKind is the index that a post is listed in.
type BlogKind string

// The two indexes, named as in their addresses.
const (
	BlogNews BlogKind = "news"
	BlogBio  BlogKind = "bio"
)

// BlogPage is a post, and how far the reading of it has come.
type BlogPage struct {
	Slug      string
	Kind      BlogKind
	Site      string // as game.Site names it; empty if it is not known
	Match     string // with Turn, when it was fetched
	Turn      int
	Title     string
	Text      string
	FetchedAt time.Time // zero until it is

	Attempts    int // that failed, at the present stage
	NextAttempt time.Time
	LastError   string
	Processed   bool // nothing is left to do
}

// BlogPost is a page with what has been read from it. They are stored together, so
// that no page is marked as processed without its reading.
type BlogPost struct {
	BlogPage
	// Records are its facts or its profile. They replace the earlier ones, unless they are nil.
	Records []Record
}

func (BlogPost) isRecord()  {}
func (Standings) isRecord() {}
func (Auction) isRecord()   {}
func (Offer) isRecord()     {}
func (Meals) isRecord()     {}
func (Market) isRecord()    {}
func (Fact) isRecord()      {}
func (Profile) isRecord()   {}
