package planner

import (
	"cmp"
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// versions is how many versions of each ingredient's auction a bid must suit.
const versions = 12

// replayed is how many auctions ago each version takes its rivals' bids from. The latest counts most.
var replayed = [...]int{0, 1, 0, 2}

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

// forecast sets each version of the supply against the rivals' bids of a recent auction.
func (all auctions) forecast(claims []claim) supply {
	coming := make(supply, len(all.catalogue.position))
	for i, supplies := range all.harvest() {
		for v, units := range supplies {
			news := func(subject game.Subject, ingredient string) float64 {
				return newsFactor(claims, subject, ingredient, 5*v, versions) // the stride parts the news from lean harvests
			}
			l := lot{supply: unlimited, floor: 1}
			if n := len(all.past); n > 0 {
				scale := min(news(game.AboutSupply, ""), 1.25) * min(news(game.AboutSupply, all.catalogue.Ingredients()[i]), 1)
				l = all.past[max(0, n-1-replayed[v%len(replayed)])].books[i].replay(int(scale * float64(units)))
			}
			l.floor = int(math.Ceil(float64(l.floor) * max(1, news(game.AboutBids, ""))))
			coming[i] = append(coming[i], l)
		}
	}
	return coming
}

// replay is an auction over again, with another supply. Unless there is much
// more than was sold, the bids that lost, which the history hides, would take the rest.
func (b *book) replay(supply int) lot {
	const muchMore = 1.3
	l := lot{supply: supply, floor: 1, rivals: b.rivals}
	switch {
	case b.sold == 0 && b.short(): // nobody got any, so there may be a least bid
		l.floor = min(2*b.ownPrice, dearestBid)
	case b.short():
		l.floor = max(b.lowest, b.ownPrice)
	case float64(supply) < muchMore*float64(b.sold):
		l.floor = b.lowest
	}
	return l
}

// known is the forecast for one who is told the supply, which is nil for no
// limit. The rivals' bids are still a guess, so a margin stays.
func (all auctions) known(truth game.Stock) supply {
	coming := all.forecast(nil)
	for i, name := range all.catalogue.Ingredients() {
		for v := range coming[i] {
			if l := &coming[i][v]; truth == nil {
				*l = lot{supply: unlimited, floor: 1}
			} else {
				l.supply = int(float64(truth[name]) * (0.75 + 0.35*float64(v)/(versions-1)))
			}
		}
	}
	return coming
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
