package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/platform/table"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

// Comparison is one rival set beside us.
type Comparison struct {
	Match       string `json:"match"`
	Turn        int    `json:"turn"`
	AuctionTurn int    `json:"auction_turn"`
	Rival
	Ours Rival          `json:"ours"`
	Menu []ComparedDish `json:"menu"` // dearest first
	Bids []ComparedBid  `json:"bids"` // those that won, costliest first
}

// ComparedDish is a dish on a rival's menu.
type ComparedDish struct {
	Name     string `json:"name"`
	Price    int    `json:"price"`
	OurPrice int    `json:"our_price,omitempty"` // 0 if we do not list it
}

// ComparedBid is an ingredient that a rival won.
type ComparedBid struct {
	Ingredient string `json:"ingredient"`
	Bid        int    `json:"bid"`
	Units      int    `json:"units"`
	OurBid     int    `json:"our_bid,omitempty"` // 0 if we did not bid
	OurUnits   int    `json:"our_units"`         // those that we won
}

// Compare sets a restaurant, given by its id or a part of its name, beside ours.
func Compare(ctx context.Context, q store.Query, restaurant string) (Comparison, error) {
	named, err := q.Restaurant(ctx, restaurant)
	if err != nil {
		return Comparison{}, err
	}
	all, err := ReadRivals(ctx, q)
	if err != nil {
		return Comparison{}, err
	}
	c := Comparison{Match: all.Match, Turn: all.Turn, AuctionTurn: all.AuctionTurn, Menu: []ComparedDish{}, Bids: []ComparedBid{}}
	for _, rival := range all.Rivals {
		c.Rival, c.Ours = pick(rival.ID == named.ID, rival, c.Rival), pick(rival.Us, rival, c.Ours)
	}
	for _, item := range c.menu {
		c.Menu = append(c.Menu, ComparedDish{Name: item.Name, Price: item.Price, OurPrice: c.Ours.menu.Price(item.Name)})
	}
	slices.SortFunc(c.Menu, func(a, b ComparedDish) int { return cmp.Or(b.Price-a.Price, cmp.Compare(a.Name, b.Name)) })
	offered, err := q.OwnBids(ctx, all.AuctionTurn)
	ours := map[string]ComparedBid{}
	for _, bid := range offered { // the server does not show the bids that lost
		ours[bid.Ingredient] = ComparedBid{OurBid: bid.Price}
	}
	for _, p := range c.Ours.purchases {
		ours[p.Ingredient] = ComparedBid{OurBid: p.HighestBid, OurUnits: ours[p.Ingredient].OurUnits + p.Units}
	}
	for _, p := range c.purchases {
		bid := ours[p.Ingredient]
		bid.Ingredient, bid.Bid, bid.Units = p.Ingredient, p.HighestBid, p.Units
		c.Bids = append(c.Bids, bid)
	}
	return c, err
}

// Text is the comparison for a terminal.
func (c Comparison) Text() string {
	bids := table.Table{
		Title: fmt.Sprintf("Bids won in turn %d", c.AuctionTurn), Columns: []string{"ingredient", "units", "bid", "our bid", "we won"}, None: "None on record.",
	}
	for _, bid := range c.Bids {
		bids.Add(bid.Ingredient, bid.Units, bid.Bid, cell(bid.OurBid, bid.OurBid > 0), bid.OurUnits)
	}
	menu := table.Table{Title: "Menu", Columns: []string{"dish", "price", "our price"}, None: "It lists nothing."}
	for _, dish := range c.Menu {
		menu.Add(dish.Name, dish.Price, cell(dish.OurPrice, dish.OurPrice > 0))
	}
	var page Screen
	page.Line(fmt.Sprintf("Restaurant %d in match %s, as read in turn %d", c.ID, c.Match, c.Turn))
	page.Table(rivalsTable("Beside us", slices.CompactFunc([]Rival{c.Rival, c.Ours}, func(a, b Rival) bool { return a.ID == b.ID })))
	page.Table(menu)
	page.Table(bids)
	return page.String()
}
