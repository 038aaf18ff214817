package planner

import (
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

const (
	// clearedShare of the ingredients must have sold at the auction's lowest
	// price for supply to count as plentiful.
	clearedShare = 0.8
	dearestBid   = 200
	unlimited    = math.MaxInt32
)

// auction is one past turn's /bid_history, by ingredient.
type auction struct {
	turn    int
	earlier bool
	books   []book
	lowest  int  // the cheapest price that bought anything
	short   bool // we won less of something than we bid for
}

type book struct {
	rivals            []sale
	sold, lowest      int
	ownPrice, ownWant int
	ownWon            int
}

// auctions is the past auctions, oldest first.
type auctions struct {
	catalogue *catalogue
	past      []auction
}

// readAuctions gathers the auctions that sold anything.
func readAuctions(c *catalogue, s *Snapshot) auctions {
	all := auctions{catalogue: c}
	for i := range s.History {
		if a := readAuction(c, s.Self, &s.History[i]); a.lowest < unlimited {
			all.past = append(all.past, a)
		}
	}
	return all
}

// filled reports whether a row of the auction bought anything.
func filled(row game.BidRecord) bool {
	return row.Status == game.BidBought && row.Price > 0 && row.Quantity > 0
}

func readAuction(c *catalogue, self int, turn *TurnRecord) auction {
	a := auction{turn: turn.Turn, earlier: turn.Earlier, books: make([]book, len(c.position)), lowest: unlimited}
	for _, row := range turn.Bids {
		i, known := c.position[row.Ingredient]
		if !known || !filled(row) {
			continue
		}
		b, price, units := &a.books[i], min(row.Price, dearestBid), min(row.Quantity, 1_000_000)
		if b.sold == 0 || price < b.lowest {
			b.lowest = price
		}
		b.sold, a.lowest = b.sold+units, min(a.lowest, price)
		if row.RestaurantID == self {
			b.ownWon += units
		} else {
			b.rivals = append(b.rivals, sale{price, units})
		}
	}
	for _, bid := range turn.Offered {
		if i, known := c.position[bid.Ingredient]; known && !turn.Earlier { // in another match they may be another seat's
			b := &a.books[i]
			b.ownPrice, b.ownWant = min(max(bid.Price, 1), dearestBid), b.ownWant+bid.Quantity
			a.short = a.short || b.short()
		}
	}
	return a
}

func (b *book) short() bool { return b.ownWon < b.ownWant }

// plentiful reports whether supply seems not to have run out. The history hides
// the bids that lost, but they leave a trace: when an ingredient sells out, its
// cheapest bidders are missing.
func (a *auction) plentiful() bool {
	var traded, cleared float64
	for _, b := range a.books {
		if len(b.rivals) > 1 {
			traded++
			if b.lowest == a.lowest {
				cleared++
			}
		}
	}
	return !a.short && (cleared >= clearedShare*traded || a.leftOver())
}

// leftOver reports whether we bid lowest for most of what we wanted and still got it all.
func (a *auction) leftOver() bool {
	var wanted, lowest float64
	for _, b := range a.books {
		if b.ownWant > 0 {
			wanted++
			if b.ownPrice <= b.lowest {
				lowest++
			}
		}
	}
	return wanted > 0 && lowest >= clearedShare*wanted
}

// dearest is the contested ingredient that we wanted whose lowest winning bid was highest, or -1.
func (a *auction) dearest() int {
	dearest := -1
	for i, b := range a.books {
		if len(b.rivals) > 1 && b.ownWant > 0 && (dearest < 0 || b.lowest > a.books[dearest].lowest) {
			dearest = i
		}
	}
	return dearest
}

// sold is the units sold of ingredient i, or of all when i is negative.
func (a *auction) sold(i int) int {
	if i >= 0 {
		return a.books[i].sold
	}
	units := 0
	for _, b := range a.books {
		units += b.sold
	}
	return units
}

// shift is the measured change in supply or in the lowest winning bid on the way into a turn.
func (all auctions) shift(fact game.Fact, turn int) (float64, bool) {
	c, past := all.catalogue, all.past
	at := slices.IndexFunc(past, func(a auction) bool { return a.turn == turn && !a.earlier })
	if at < 1 || past[at-1].earlier {
		return 0, false
	}
	was, now := &past[at-1], &past[at]
	if fact.Subject == game.AboutBids {
		return math.Log(float64(now.lowest) / float64(was.lowest)), true
	}
	i, named := c.position[fact.Ingredient]
	if !named {
		i = -1
	}
	return math.Log(float64(now.sold(i)+1) / float64(was.sold(i)+1)), true
}
