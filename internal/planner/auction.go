package planner

import (
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

const (
	// auctionTurns is how many of the latest auctions the next may resemble.
	auctionTurns = 3
	// clearedShare of the ingredients must have sold at the auction's lowest
	// price for supply to count as plentiful.
	clearedShare = 0.8
	dearestBid   = 200
	unlimited    = math.MaxInt32
)

// harvests is how a scarce supply may compare with an earlier turn's.
var harvests = [...]float64{0.7, 0.88, 1, 1.15}

// openingFloors is the bids that it may take to win anything, before any auction has been seen.
var openingFloors = [...]int{1, 1, 2, 3}

// lot is one version of an ingredient's auction.
type lot struct {
	supply int
	floor  int    // a lower bid wins nothing
	rivals []sale // their bids
}

type sale struct{ price, units int }

// left is what a bid finds unsold. Equal bids are taken to go first.
func (l *lot) left(bid int) int {
	if bid < l.floor {
		return 0
	}
	left := l.supply
	for _, s := range l.rivals {
		if s.price >= bid {
			left -= s.units
		}
	}
	return max(left, 0)
}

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

func auctions(p *pantry, s *Situation) []auction {
	var all []auction
	for i := range s.History {
		if a := readAuction(p, s.Self, &s.History[i]); a.lowest < unlimited {
			all = append(all, a)
		}
	}
	return all
}

func readAuction(p *pantry, self int, turn *Turn) auction {
	a := auction{turn: turn.Turn, earlier: turn.Earlier, books: make([]book, len(p.position)), lowest: unlimited}
	for _, row := range turn.Bids {
		i, known := p.position[row.Ingredient]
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
		if i, known := p.position[bid.Ingredient]; known {
			b := &a.books[i]
			b.ownPrice, b.ownWant = clamp(bid.Price, 1, dearestBid), b.ownWant+bid.Quantity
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

// lots is the versions of each ingredient's coming auction.
func lots(p *pantry, past []auction, claims []claim) [][]lot {
	recent := past[max(0, len(past)-auctionTurns):]
	scarce := slices.ContainsFunc(past[max(0, len(past)-evidenceTurns):], func(a auction) bool { return a.short }) ||
		slices.ContainsFunc(recent, func(a auction) bool { return !a.plentiful() })
	all := make([][]lot, len(p.position))
	for i, name := range p.Ingredients() {
		for v := range scenarios {
			l := lot{supply: unlimited, floor: openingFloors[v%len(openingFloors)]}
			switch {
			case scarce:
				l = recent[max(0, len(recent)-1-v/len(harvests))].lot(i, &recent[len(recent)-1])
				news := min(told(claims, game.AboutSupply, "", v, scenarios), 1.25) * min(told(claims, game.AboutSupply, name, v, scenarios), 1)
				l.supply = int(math.Round(float64(l.supply) * harvests[v%len(harvests)] * news))
			case len(recent) > 0:
				l.floor = clamp(recent[len(recent)-1].lowest-1, 1, 2) // nothing ran out, so try for less
			}
			l.floor = int(math.Ceil(float64(l.floor) * max(1, told(claims, game.AboutBids, "", v, scenarios))))
			all[i] = append(all[i], l)
		}
	}
	return all
}

// lot is ingredient i's auction over again, with supply in general as it was in latest.
func (a *auction) lot(i int, latest *auction) lot {
	b := &a.books[i]
	l := lot{supply: b.sold, floor: b.lowest, rivals: b.rivals}
	switch {
	case b.sold == 0 && b.short(): // nobody got any, so there may be a least bid
		return lot{supply: b.ownWant, floor: min(2*b.ownPrice, dearestBid)}
	case b.sold == 0: // nobody asked
		return lot{supply: a.sold(-1)/len(a.books) + 3, floor: min(a.lowest+1, 4)}
	case b.short():
		l.floor = max(l.floor, b.ownPrice)
	case b.ownWon > 0 && b.ownPrice <= b.lowest: // the last in line was served, so there was more
		l.supply, l.floor = b.sold+b.sold/2+1, max(1, b.lowest-1)
	}
	l.supply = int(math.Round(float64(l.supply) * clamp(float64(latest.sold(-1))/float64(a.sold(-1)), 0.5, 2)))
	return l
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

// auctionShift is the measured change in supply or in the lowest winning bid on the way into a turn.
func auctionShift(p *pantry, past []auction, fact game.Fact, turn int) (float64, bool) {
	at := slices.IndexFunc(past, func(a auction) bool { return a.turn == turn && !a.earlier })
	if at < 1 || past[at-1].earlier {
		return 0, false
	}
	was, now := &past[at-1], &past[at]
	if fact.Subject == game.AboutBids {
		return math.Log(float64(now.lowest) / float64(was.lowest)), true
	}
	i, named := p.position[fact.Ingredient]
	if !named {
		i = -1
	}
	return math.Log(float64(now.sold(i)+1) / float64(was.sold(i)+1)), true
}
