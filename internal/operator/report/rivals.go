package report

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/table"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

// trendTurns is how many turns a trend looks back.
const trendTurns = 5

// Rivals is every restaurant, ours included, by balance.
type Rivals struct {
	Match       string  `json:"match"`
	Turn        int     `json:"turn"`         // of the balances and menus
	AuctionTurn int     `json:"auction_turn"` // of the bids
	Rivals      []Rival `json:"rivals"`

	purchases []store.Purchase
	menus     map[int]game.Menu
}

// Rival is a restaurant at the latest reading. Its customers are those of the last finished turn.
type Rival struct {
	store.Standing
	// Trend is the mean change of its balance in a turn, stipend included. It is
	// nil until a turn has finished.
	Trend        *int           `json:"trend"`
	LowestPrice  int            `json:"menu_lowest_price"`
	HighestPrice int            `json:"menu_highest_price"`
	Auction      store.Purchase `json:"auction"`
}

// ReadRivals gathers what is known of every restaurant.
func ReadRivals(ctx context.Context, q store.Query) (r Rivals, err error) {
	r = Rivals{Match: q.Match.ID, Rivals: []Rival{}, menus: map[int]game.Menu{}}
	standings, err := everyPage(func(paging store.Paging) (store.Page[store.Standing], error) {
		page, err := q.Standings(ctx, r.Turn, paging)
		r.Turn = page.Turn
		return page, err
	})
	if err != nil {
		return r, err
	}
	if r.AuctionTurn, r.purchases, err = q.Purchases(ctx); err != nil {
		return r, err
	}
	past, err := readPast(ctx, q)
	if err != nil {
		return r, err
	}
	for _, standing := range standings {
		if r.menus[standing.ID], err = menuOf(ctx, q, standing.ID, r.Turn); err != nil {
			return r, err
		}
		r.Rivals = append(r.Rivals, r.newRival(standing, past))
	}
	return r, nil
}

// menuOf is a restaurant's menu as last read in a turn. Ours is the one that we
// last saved, which often comes just after that reading.
func menuOf(ctx context.Context, q store.Query, id, turn int) (game.Menu, error) {
	if id == q.Match.TeamID {
		steps, err := q.StepsOf(ctx, turn, string(game.ToolSaveMenu))
		if saved := readSteps(steps).menu; err != nil || saved != nil {
			return saved, err
		}
	}
	return q.WholeMenu(ctx, id, turn)
}

func (r Rivals) newRival(standing store.Standing, past past) Rival {
	rival := Rival{Standing: standing, Trend: past.trend(standing.ID)}
	rival.Customers, rival.Served = past.last[standing.ID].Customers, past.last[standing.ID].Served
	if prices := r.menus[standing.ID].Prices(); len(prices) > 0 {
		rival.Dishes, rival.LowestPrice, rival.MedianPrice, rival.HighestPrice = len(prices), slices.Min(prices), game.Median(prices), slices.Max(prices)
	}
	for _, p := range r.purchasesOf(standing.ID) {
		total := rival.Auction
		rival.Auction = store.Purchase{Units: total.Units + p.Units, Paid: total.Paid + p.Paid, HighestBid: max(total.HighestBid, p.HighestBid)}
	}
	return rival
}

func (r Rivals) purchasesOf(id int) []store.Purchase {
	return slices.DeleteFunc(append([]store.Purchase{}, r.purchases...), func(p store.Purchase) bool { return p.RestaurantID != id })
}

// past is the standings at both ends of the latest finished turns.
type past struct {
	first, last map[int]store.Standing
	turns       int
}

func readPast(ctx context.Context, q store.Query) (p past, err error) {
	lines, err := q.TurnsBefore(ctx, math.MaxInt32, trendTurns+1)
	if err != nil || len(lines) == 0 {
		return p, err
	}
	if p.last, err = standingsByID(ctx, q, lines[0].Turn); err != nil {
		return p, err
	}
	first := lines[len(lines)-1].Turn
	if p.turns = lines[0].Turn - first; first > 1 || len(lines) > trendTurns {
		p.first, err = standingsByID(ctx, q, first)
		return p, err
	}
	p.turns, p.first = lines[0].Turn, map[int]store.Standing{} // since the opening balances
	for id := range p.last {
		p.first[id] = store.Standing{Balance: game.OpeningBalance}
	}
	return p, nil
}

func standingsByID(ctx context.Context, q store.Query, turn int) (map[int]store.Standing, error) {
	standings, err := everyPage(func(paging store.Paging) (store.Page[store.Standing], error) { return q.Standings(ctx, turn, paging) })
	byID := map[int]store.Standing{}
	for _, standing := range standings {
		byID[standing.ID] = standing
	}
	return byID, err
}

func (p past) trend(id int) *int {
	first, seenFirst := p.first[id]
	last, seenLast := p.last[id]
	if !seenFirst || !seenLast || p.turns == 0 {
		return nil
	}
	return new((last.Balance - first.Balance) / p.turns)
}

// Text is the rivals for a terminal.
func (r Rivals) Text() string {
	var page Screen
	page.Line(fmt.Sprintf("Match %s, as read in turn %d", r.Match, r.Turn))
	page.Table(rivalsTable("Rivals", r.Rivals))
	page.Line("")
	page.Line(fmt.Sprintf("Trend is the balance's mean change over up to %d turns. Units, paid and bid are what each won in turn %d.", trendTurns, r.AuctionTurn))
	return page.String()
}

func rivalsTable(title string, rivals []Rival) table.Table {
	t := table.Table{
		Title: title, None: "No standings have been read yet.",
		Columns: []string{"rank", "id", "restaurant", "balance", "trend", "dishes", "cheapest", "median", "dearest", "units", "paid", "mean bid", "top bid"},
	}
	for _, r := range rivals {
		name, menu, bids := store.Shorten(r.Name, 30), r.Dishes > 0, r.Auction.Units > 0
		if r.Us {
			name += " (us)"
		}
		t.Add(r.Rank, r.ID, name, r.Balance, cell(float64(*cmp.Or(r.Trend, new(0))), r.Trend != nil),
			r.Dishes, cell(float64(r.LowestPrice), menu), cell(float64(r.MedianPrice), menu), cell(float64(r.HighestPrice), menu),
			r.Auction.Units, r.Auction.Paid, cell(float64(r.Auction.Paid)/float64(max(r.Auction.Units, 1)), bids), cell(float64(r.Auction.HighestBid), bids))
	}
	return t
}
