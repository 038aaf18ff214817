package planner

import (
	"cmp"
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

const (
	// auctionTurns is how many of the latest auctions the next may resemble.
	auctionTurns = 3
	// shortageTurns is for how many auctions going short counts as proof of scarcity.
	shortageTurns = 8
	// versions is how many versions of each ingredient's auction a bid must suit.
	versions = auctionTurns * len(supplyFactors)
)

// supplyFactors is how a scarce supply may compare with an earlier turn's.
var supplyFactors = [...]float64{0.55, 0.8, 1, 1.2}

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

// supply is the versions of each ingredient's coming auction.
type supply [][]lot

// forecast expects the coming auction to resemble the latest ones, but for the news.
func (auctions auctions) forecast(claims []claim) supply {
	c, past := auctions.catalogue, auctions.past
	recent := past[max(0, len(past)-auctionTurns):]
	scarce, trial := judgeSupply(past)
	all := make(supply, len(c.position))
	for i, name := range c.Ingredients() {
		for v := range versions {
			l := lot{supply: unlimited, floor: 1} // as in the real game, until an auction shows otherwise
			switch {
			case i == trial:
				l.floor = 1
			case scarce:
				l = recent[max(0, len(recent)-1-v/len(supplyFactors))].lot(i, &recent[len(recent)-1])
				news := min(newsFactor(claims, game.AboutSupply, "", v, versions), 1.25) * min(newsFactor(claims, game.AboutSupply, name, v, versions), 1)
				l.supply = int(math.Round(float64(l.supply) * supplyFactors[v%len(supplyFactors)] * news))
			case len(recent) > 0:
				l.floor = min(max(recent[len(recent)-1].lowest-1, 1), 2) // nothing ran out, so try for less
			}
			l.floor = int(math.Ceil(float64(l.floor) * max(1, newsFactor(claims, game.AboutBids, "", v, versions))))
			all[i] = append(all[i], l)
		}
	}
	return all
}

// known is the forecast for one who is told the supply, which is nil for no
// limit. The rivals' bids are still a guess, so half of the usual margin stays.
func (auctions auctions) known(truth game.Stock) supply {
	all := auctions.forecast(nil)
	for i, name := range auctions.catalogue.Ingredients() {
		for v := range all[i] {
			if l := &all[i][v]; truth == nil {
				*l = lot{supply: unlimited, floor: 1}
			} else {
				l.supply = int(float64(truth[name]) * math.Sqrt(supplyFactors[v%len(supplyFactors)]))
			}
		}
	}
	return all
}

// scarce reports whether any ingredient may run out.
func (f supply) scarce() bool {
	return slices.ContainsFunc(f, func(lots []lot) bool { return lots[0].supply < unlimited })
}

// option is a price worth bidding, and what it can win in each version of the auction.
type option struct {
	price int
	left  []int // in rising order
}

// quantile is the most that the option wins in the worst share q of the versions.
func (o option) quantile(q float64) int { return o.left[int(q*float64(len(o.left)-1)+0.5)] }

// options lists for each ingredient the allowed prices at which more becomes
// available, cheapest first.
func (f supply) options(limits game.Limits) [][]option {
	all := make([][]option, len(f))
	for i, lots := range f {
		var prices []int
		for _, l := range lots {
			prices = append(prices, l.floor)
			for _, s := range l.rivals {
				prices = append(prices, min(s.price+1, dearestBid))
			}
		}
		for at, price := range prices {
			prices[at] = min(max(price, limits.MinBid), cmp.Or(limits.MaxBid, unlimited))
		}
		slices.Sort(prices)
		for _, price := range slices.Compact(prices) {
			o := option{price, make([]int, len(lots))}
			for v := range lots {
				o.left[v] = min(lots[v].left(price), cmp.Or(limits.MaxQuantity, unlimited))
			}
			slices.Sort(o.left)
			all[i] = append(all[i], o)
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
	case slices.ContainsFunc(past[max(0, n-shortageTurns):], func(a auction) bool { return a.short }):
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
	l.supply = int(math.Round(float64(l.supply) * min(max(float64(latest.sold(-1))/float64(a.sold(-1)), 0.5), 2)))
	return l
}
