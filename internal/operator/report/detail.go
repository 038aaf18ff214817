package report

import (
	"cmp"
	"context"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// Detail is a whole turn, finished or not.
type Detail struct {
	Explanation Explanation                `json:"explanation"`
	Report      *store.Report              `json:"report"` // nil until the turn has finished
	Auction     []game.AuctionLine         `json:"auction"`
	Menu        []game.DishLine            `json:"menu"`
	Tickets     []game.Ticket              `json:"tickets"`
	Lost        store.Page[game.Ticket]    `json:"lost"`
	Problems    store.Page[store.Decision] `json:"problems"`
	Trades      []store.Decision           `json:"trades"` // the entries that we posted or took

	// These are the nearest finished turns, or 0.
	Previous int `json:"previous_turn"`
	Next     int `json:"next_turn"`
}

// ReadDetail gathers a turn. Turn 0 is the last finished one.
func ReadDetail(ctx context.Context, q store.Query, turn int) (Detail, error) {
	e, err := gather(ctx, q, turn)
	if err != nil {
		return Detail{}, err
	}
	tickets, err := q.Tickets(ctx, e.turn)
	if err != nil {
		return Detail{}, err
	}
	d := Detail{Explanation: e.explain(), Report: e.report, Tickets: tickets, Auction: AuctionLines(e.bids, nil), Menu: MenuLines(e.menu, tickets)}
	if e.report != nil {
		d.Auction, d.Menu = ShortestFirst(e.report.Auction), SoldLines(e.menu, e.report.Summary)
	}
	page := store.Paging{Limit: store.MaxPageSize}
	d.Lost = store.PageOf(slices.DeleteFunc(slices.Clone(tickets), func(t game.Ticket) bool { return t.State != game.TicketFailed }), page)
	for _, step := range e.steps {
		if tool := game.Tool(step.Action); step.Outcome == record.Done && (tool == game.ToolCreateEntry || tool == game.ToolTakeEntry) {
			d.Trades = append(d.Trades, store.NewDecision(step))
		}
	}
	problems := slices.DeleteFunc(e.steps, func(step record.Step) bool { return step.Outcome == record.Done })
	d.Problems = store.PageOf(mapped(problems, store.NewDecision), page)
	if len(e.earlier) > 0 {
		d.Previous = e.earlier[0].Turn
	}
	d.Next, err = q.TurnAfter(ctx, e.turn)
	return d, err
}

// AuctionLines sets bids beside the stock that they won.
func AuctionLines(bids []game.Bid, won game.Stock) []game.AuctionLine {
	return ShortestFirst(mapped(bids, func(bid game.Bid) game.AuctionLine {
		units := min(won[bid.Ingredient], bid.Quantity)
		return game.AuctionLine{Ingredient: bid.Ingredient, Bid: bid.Price, Wanted: bid.Quantity, Won: units, Paid: units * bid.Price}
	}))
}

// ShortestFirst puts first the bids that fell furthest short.
func ShortestFirst(lines []game.AuctionLine) []game.AuctionLine {
	return slices.SortedStableFunc(slices.Values(lines), func(a, b game.AuctionLine) int {
		return cmp.Or((b.Wanted-b.Won)-(a.Wanted-a.Won), b.Wanted-a.Wanted)
	})
}

// MenuLines is a menu with what its tickets have sold so far.
func MenuLines(menu game.Menu, tickets []game.Ticket) []game.DishLine {
	sales := map[string]game.DishLine{}
	for _, ticket := range tickets {
		line := sales[ticket.Dish]
		line.Orders++
		switch ticket.State {
		case game.TicketServed:
			line.Served, line.Revenue = line.Served+1, line.Revenue+ticket.Price
		case game.TicketFailed:
			line.Failed++
		}
		sales[ticket.Dish] = line
	}
	return withSales(menu, sales)
}

// SoldLines is a menu with what it sold by a finished turn's account.
func SoldLines(menu game.Menu, s game.Summary) []game.DishLine {
	sales := map[string]game.DishLine{}
	for _, line := range s.Dishes {
		sales[line.Dish] = line
	}
	return withSales(menu, sales)
}

// withSales puts first the dishes most ordered, and then the dearest.
func withSales(menu game.Menu, sales map[string]game.DishLine) []game.DishLine {
	lines := mapped(menu, func(item game.MenuItem) game.DishLine {
		line := sales[item.Name]
		line.Dish, line.Price = item.Name, item.Price
		return line
	})
	slices.SortStableFunc(lines, func(a, b game.DishLine) int { return cmp.Or(b.Orders-a.Orders, b.Price-a.Price) })
	return lines
}
