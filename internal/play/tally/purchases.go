package tally

import (
	"cmp"
	"maps"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

func (t Turn) addAuction(s *game.Summary) {
	lines := map[string]game.AuctionLine{}
	for _, bid := range t.Bids {
		line := lines[bid.Ingredient]
		line.Bid, line.Wanted = max(line.Bid, bid.Price), line.Wanted+bid.Quantity
		lines[bid.Ingredient] = line
	}
	for _, bought := range t.bought() {
		line := lines[bought.Ingredient]
		line.Won += bought.Quantity
		line.Paid += bought.Quantity * bought.Price
		// A bid whose reply was lost is in the history and not in the tally.
		line.Bid, line.Wanted = max(line.Bid, bought.Price), max(line.Wanted, line.Won)
		lines[bought.Ingredient] = line
	}
	for _, name := range slices.Sorted(maps.Keys(lines)) {
		line := lines[name]
		line.Ingredient = name
		s.Auction = append(s.Auction, line)
		s.Accounts.AuctionCost += line.Paid
		s.Waste.Add(game.Stock{name: line.Won}, 1)
	}
	if !t.historyShowsAuction() {
		s.Caveats = append(s.Caveats, "The bid history could not be read, so the auction is worked out from our bids and the stock seen after it.")
	}
}

// ShortestFirst puts first the bids that fell furthest short, and then the costliest.
func ShortestFirst(lines []game.AuctionLine) []game.AuctionLine {
	return slices.SortedStableFunc(slices.Values(lines), func(a, b game.AuctionLine) int {
		return cmp.Or((b.Wanted-b.Won)-(a.Wanted-a.Won), b.Paid-a.Paid)
	})
}

// historyShowsAuction is false when the bid history was not read, or is empty
// although we won stock.
func (t Turn) historyShowsAuction() bool {
	return len(t.History) > 0 || t.History != nil && t.Won.Units() == 0
}

// bought is the part of our bids that filled.
func (t Turn) bought() []game.Bid {
	var bought []game.Bid
	for _, row := range t.History {
		if row.RestaurantID == t.Us && row.Status == game.BidBought {
			bought = append(bought, game.Bid{Ingredient: row.Ingredient, Price: row.Price, Quantity: row.Quantity})
		}
	}
	if t.historyShowsAuction() {
		return bought
	}
	left := t.Won.Clone()
	for _, bid := range t.Bids {
		bid.Quantity = min(bid.Quantity, left[bid.Ingredient])
		left[bid.Ingredient] -= bid.Quantity
		bought = append(bought, bid)
	}
	return bought
}

func (t Turn) addMarket(s *game.Summary) {
	ours := slices.DeleteFunc(slices.Clone(t.Market), func(entry game.MarketEntry) bool { return entry.RestaurantID != t.Us })
	slices.SortFunc(ours, func(a, b game.MarketEntry) int { return b.ID - a.ID })
	for _, trade := range t.Trades {
		if trade.Posted {
			s.Accounts.Fees += game.MarketFee
			// The history spans every turn, so the newest entry on these terms is this turn's.
			i := slices.IndexFunc(ours, func(entry game.MarketEntry) bool { return entry.Terms() == trade })
			if i < 0 {
				continue
			}
			taken := ours[i].Status == game.EntryTraded
			if ours = slices.Delete(ours, i, i+1); !taken {
				continue
			}
		}
		lot := game.Stock{trade.Ingredient: trade.Quantity}
		if trade.Side == game.Buy {
			s.Accounts.MarketCost += trade.Price
			s.Waste.Add(lot, 1)
		} else {
			s.Accounts.MarketRevenue += trade.Price
			s.Waste.Add(lot, -1)
		}
	}
	if t.Market == nil && s.Accounts.Fees > 0 {
		s.Caveats = append(s.Caveats, "The market could not be read, so our own entries are counted as not taken.")
	}
}
