package game

import (
	"fmt"
	"strings"
	"time"
)

// Bid is one row of a closed_bid call.
type Bid struct {
	Ingredient string `json:"ingredient"`
	Price      int    `json:"bid"` // for each unit
	Quantity   int    `json:"quantity"`
}

// BidCost is what the bids cost if every one fills. A sum too large for an int
// stays large, instead of wrapping round to a small one.
func BidCost(bids []Bid) int {
	const huge = 1 << 62
	cost := 0.0
	for _, bid := range bids {
		cost += float64(bid.Price) * float64(bid.Quantity)
	}
	return int(max(-huge, min(cost, huge)))
}

// BidStock is what the bids bring if every one fills.
func BidStock(bids []Bid) Stock {
	stock := Stock{}
	for _, bid := range bids {
		stock[bid.Ingredient] += bid.Quantity
	}
	return stock
}

// Share is a fraction of an amount of credits, rounded down. Every budget is one.
func Share(fraction float64, amount int) int {
	const slack = 1e-9 // so that 0.29 of 100 is 29, not 28
	if amount <= 0 || !(fraction > 0) {
		return 0
	}
	return int(fraction*float64(amount) + slack)
}

// BidRecord is one row of GET /bid_history.
type BidRecord struct {
	ID           int
	Turn         int
	RestaurantID int
	Ingredient   string
	Price        int // for each unit
	Quantity     int
	Status       BidStatus
}

// BidStatus says what became of a bid.
type BidStatus string

// The statuses of a bid. The history has no row for a bid that lost.
const (
	BidBought     BidStatus = "COMPLETED"
	BidSuperseded BidStatus = "CANCELLED" // replaced by the team's own later call
)

// Side is the side that a market entry's creator takes.
type Side string

// The sides of the market.
const (
	Buy  Side = "BUY"
	Sell Side = "SELL"
)

// EntryStatus says how a market entry stands.
type EntryStatus string

// The statuses of a market entry. Every status but the two final ones,
// such as the real server's "active", is read as EntryOpen.
const (
	EntryOpen    EntryStatus = "open"
	EntryTraded  EntryStatus = "closed"
	EntryExpired EntryStatus = "cancelled"
)

// MarketEntry is one row of GET /market/entries.
type MarketEntry struct {
	ID           int
	RestaurantID int
	Side         Side
	Ingredient   string
	Quantity     int
	Price        int // for the whole lot
	Status       EntryStatus
	InsertedAt   time.Time
}

// Trade is something we did on the market: we took a rival's entry, or posted
// our own, which costs MarketFee whether or not anyone takes it.
type Trade struct {
	EntryID    int    `json:"entry_id"` // 0 for one that we posted: the game does not say its id
	Posted     bool   `json:"posted"`
	Side       Side   `json:"side"` // ours: Buy when stock comes in
	Ingredient string `json:"ingredient"`
	Quantity   int    `json:"quantity"`
	Price      int    `json:"price"` // for the whole lot
}

// Taking is the trade that we make by accepting the entry.
func (e MarketEntry) Taking() Trade {
	side := Buy
	if e.Side == Buy {
		side = Sell
	}
	return Trade{EntryID: e.ID, Side: side, Ingredient: e.Ingredient, Quantity: e.Quantity, Price: e.Price}
}

// Outlay is what leaves the balance when the trade is made or posted.
func (t Trade) Outlay() int {
	outlay := 0
	if t.Side == Buy {
		outlay = t.Price
	}
	if t.Posted {
		outlay = max(outlay, outlay+MarketFee) // an absurd price must not wrap round
	}
	return outlay
}

// UnitPrice is the lot's price for each unit.
func (t Trade) UnitPrice() float64 { return float64(t.Price) / float64(max(t.Quantity, 1)) }

// Terms is the trade that the entry's creator posted.
func (e MarketEntry) Terms() Trade {
	return Trade{Posted: true, Side: e.Side, Ingredient: e.Ingredient, Quantity: e.Quantity, Price: e.Price}
}

// Call is the tool call that makes the trade.
func (t Trade) Call() Call {
	if t.Posted {
		return CreateEntry{Side: t.Side, Ingredient: t.Ingredient, Quantity: t.Quantity, Price: t.Price}
	}
	return TakeEntry{EntryID: t.EntryID}
}

func (t Trade) String() string {
	terms := fmt.Sprintf("%s %d × %s for %d", strings.ToLower(string(t.Side)), t.Quantity, t.Ingredient, t.Price)
	switch {
	case t.Posted:
		return fmt.Sprintf("offer to %s, at a fee of %d", terms, MarketFee)
	case t.EntryID != 0:
		return fmt.Sprintf("%s (entry %d)", terms, t.EntryID)
	}
	return terms
}
