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

	menu      game.Menu
	purchases []store.Purchase
}

// ReadRivals gathers what is known of every restaurant.
func ReadRivals(ctx context.Context, q store.Query) (Rivals, error) {
	standings, turn, err := readStandings(ctx, q, 0)
	r := Rivals{Match: q.Match.ID, Turn: turn, Rivals: []Rival{}}
	if err != nil {
		return r, err
	}
	auctionTurn, purchases, err := q.Purchases(ctx)
	if r.AuctionTurn = auctionTurn; err != nil {
		return r, err
	}
	last, trends, err := readTrends(ctx, q)
	if err != nil {
		return r, err
	}
	for _, standing := range standings {
		rival := Rival{Standing: standing, Trend: trends[standing.ID]}
		if rival.menu, err = menuOf(ctx, q, standing.ID, turn); err != nil {
			return r, err
		}
		rival.Customers, rival.Served = last[standing.ID].Customers, last[standing.ID].Served
		if prices := rival.menu.Prices(); len(prices) > 0 {
			rival.Dishes, rival.LowestPrice, rival.MedianPrice, rival.HighestPrice = len(prices), slices.Min(prices), game.Median(prices), slices.Max(prices)
		}
		for _, p := range purchases {
			if total := rival.Auction; p.RestaurantID == standing.ID {
				rival.purchases = append(rival.purchases, p)
				rival.Auction = store.Purchase{Units: total.Units + p.Units, Paid: total.Paid + p.Paid, HighestBid: max(total.HighestBid, p.HighestBid)}
			}
		}
		r.Rivals = append(r.Rivals, rival)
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

// readTrends returns the standings of the last finished turn, and each balance's mean change up to it.
func readTrends(ctx context.Context, q store.Query) (last map[int]store.Standing, trends map[int]*int, err error) {
	lines, err := q.TurnsBefore(ctx, math.MaxInt32, trendTurns+1)
	if err != nil || len(lines) == 0 {
		return nil, nil, err
	}
	if last, err = standingsByID(ctx, q, lines[0].Turn); err != nil {
		return nil, nil, err
	}
	since := lines[len(lines)-1].Turn
	first, err := standingsByID(ctx, q, since)
	if since == 1 && len(lines) <= trendTurns { // the opening balances are in reach
		since = 0
	}
	trends = map[int]*int{}
	for id, now := range last {
		if then, seen := first[id]; since < lines[0].Turn && (seen || since == 0) {
			trends[id] = new((now.Balance - pick(since == 0, game.OpeningBalance, then.Balance)) / (lines[0].Turn - since))
		}
	}
	return last, trends, err
}

// readStandings lists every restaurant in a turn or, for 0, the latest, and says which that was.
func readStandings(ctx context.Context, q store.Query, turn int) ([]store.Standing, int, error) {
	all := []store.Standing{}
	for {
		page, err := q.Standings(ctx, turn, store.Paging{Offset: len(all), Limit: store.MaxPageSize})
		if all, turn = append(all, page.Items...), page.Turn; err != nil || page.NextOffset == 0 {
			return all, turn, err
		}
	}
}

func standingsByID(ctx context.Context, q store.Query, turn int) (map[int]store.Standing, error) {
	standings, _, err := readStandings(ctx, q, turn)
	byID := map[int]store.Standing{}
	for _, standing := range standings {
		byID[standing.ID] = standing
	}
	return byID, err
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
		name, menu, bids := store.Shorten(r.Name, 30)+pick(r.Us, " (us)", ""), r.Dishes > 0, r.Auction.Units > 0
		t.Add(r.Rank, r.ID, name, r.Balance, cell(*cmp.Or(r.Trend, new(0)), r.Trend != nil),
			r.Dishes, cell(r.LowestPrice, menu), cell(r.MedianPrice, menu), cell(r.HighestPrice, menu),
			r.Auction.Units, r.Auction.Paid, cell(round(float64(r.Auction.Paid)/float64(max(r.Auction.Units, 1))), bids), cell(r.Auction.HighestBid, bids))
	}
	return t
}
