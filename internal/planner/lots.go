package planner

import (
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// auctionTurns is how many of the latest auctions the next may resemble.
const auctionTurns = 3

// supplyFactors is how a scarce supply may compare with an earlier turn's.
var supplyFactors = [...]float64{0.55, 0.8, 1, 1.2}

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

// lots is the versions of each ingredient's coming auction.
func lots(p *indexedCatalogue, past []auction, claims []claim) [][]lot {
	recent := past[max(0, len(past)-auctionTurns):]
	scarce, trial := judgeSupply(past)
	all := make([][]lot, len(p.position))
	for i, name := range p.Ingredients() {
		for v := range scenarios {
			l := lot{supply: unlimited, floor: openingFloors[v%len(openingFloors)]}
			switch {
			case i == trial:
				l.floor = 1
			case scarce:
				l = recent[max(0, len(recent)-1-v/len(supplyFactors))].lot(i, &recent[len(recent)-1])
				news := min(newsFactor(claims, game.AboutSupply, "", v, scenarios), 1.25) * min(newsFactor(claims, game.AboutSupply, name, v, scenarios), 1)
				l.supply = int(math.Round(float64(l.supply) * supplyFactors[v%len(supplyFactors)] * news))
			case len(recent) > 0:
				l.floor = clamp(recent[len(recent)-1].lowest-1, 1, 2) // nothing ran out, so try for less
			}
			l.floor = int(math.Ceil(float64(l.floor) * max(1, newsFactor(claims, game.AboutBids, "", v, scenarios))))
			all[i] = append(all[i], l)
		}
	}
	return all
}

// judgeSupply reports whether supply is scarce. Going short proves it. Other
// signs may mislead, and high bids would never show that they had, so then the
// ingredient that looks scarcest is tried at 1. Trial is that ingredient, or -1.
func judgeSupply(past []auction) (scarce bool, trial int) {
	n := len(past)
	switch {
	case slices.ContainsFunc(past[max(0, n-evidenceTurns):], func(a auction) bool { return a.short }):
		return true, -1
	case n == 0 || past[n-1].plentiful():
		return false, -1
	case n == 1:
		return true, -1
	}
	if tried := past[n-2].dearest(); tried >= 0 && past[n-1].books[tried].ownPrice == 1 {
		return false, -1
	}
	return true, past[n-1].dearest()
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
