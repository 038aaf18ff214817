package planner

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

const (
	dearestBid = 200
	unlimited  = math.MaxInt32
)

// auction is one past turn's /bid_history, by ingredient.
type auction struct {
	turn    int
	earlier bool
	books   []book
	ranOut  []float64 // the chance of it, by ingredient
	lowest  int       // the cheapest price that bought anything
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
			b.ownPrice, b.ownWon = price, b.ownWon+units
		} else {
			b.rivals = append(b.rivals, sale{price, units})
		}
	}
	for _, bid := range turn.Offered {
		if i, known := c.position[bid.Ingredient]; known && !turn.Earlier { // in another match they may be another seat's
			b := &a.books[i]
			b.ownPrice, b.ownWant = min(max(bid.Price, 1), dearestBid), b.ownWant+bid.Quantity
		}
	}
	a.ranOut = a.judge()
	return a
}

func (b *book) short() bool { return b.ownWon < b.ownWant }

// judge gives the chance that each ingredient ran out. The history hides the bids that lost,
// but they leave a trace: the cheapest rivals are missing. That says little
// if they are missing from only a few ingredients, which they may not have wanted.
func (a *auction) judge() []float64 {
	const widespread = 0.25
	cheapest := unlimited // of the rivals' bids, since we know where we did not bid
	for _, b := range a.books {
		for _, s := range b.rivals {
			cheapest = min(cheapest, s.price)
		}
	}
	chances := make([]float64, len(a.books))
	for i, b := range a.books {
		if b.short() || b.lowest > cheapest && (b.ownWon == 0 || b.ownPrice > b.lowest) {
			chances[i] = 1
		}
	}
	share := floats.Sum(chances) / float64(len(chances))
	for i, b := range a.books {
		if !b.short() {
			chances[i] *= min(1, share/widespread)
		}
	}
	return chances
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
