package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// chartTurns is about as many points as a chart can show apart.
const chartTurns = 120

// Standing is a restaurant at a turn's latest reading.
type Standing struct {
	Rank        int    `json:"rank"`
	ID          int    `json:"id"`
	Name        string `json:"name"`
	Us          bool   `json:"us,omitempty"`
	Balance     int    `json:"balance"`
	Reputation  int    `json:"reputation"`
	Dishes      int    `json:"menu_dishes"`
	MedianPrice int    `json:"menu_median_price"`
	// These are nil when the restaurant's meals were not seen.
	Customers *int `json:"customers"`
	Served    *int `json:"served"`
}

// Standings lists the restaurants by balance, in a turn or, for 0, the latest.
func (q Query) Standings(ctx context.Context, turn int, paging Paging) (Page[Standing], error) {
	sel, err := q.inTurnOrLatest(ctx, rankings.name, turn)
	if err != nil {
		return Page[Standing]{}, err
	}
	const key = " USING (match_id, turn_id, restaurant_id)"
	sel.from += " r JOIN " + snapshots.name + key + " JOIN " + menus.name + key + " LEFT JOIN " + traffic.name + key
	return selectPage(ctx, sel, "rank, restaurant_id", paging,
		func(s *Standing) columns {
			return columns{
				{"rank", &s.Rank}, {"restaurant_id", &s.ID}, {"name", &s.Name}, {"r.balance", &s.Balance}, {"reputation", &s.Reputation},
				{"dishes", &s.Dishes}, {"median_price", &s.MedianPrice}, {"arrived", &s.Customers}, {"served", &s.Served},
			}
		},
		func(s Standing) Standing {
			s.Us, s.Name = s.ID == q.Match.TeamID, Shorten(s.Name, maxShownName)
			return s
		})
}

// Balances is every restaurant's balance over a match.
type Balances struct {
	Turns  []int    `json:"turns"`
	Series []Series `json:"series"`
}

// Series is a restaurant's balance at each of the Turns, or nil where it was not read.
type Series struct {
	Named
	Balances []*int `json:"balances"`
}

// Balances follows the restaurants of the latest turn through the match. Of a
// long match it gives evenly spaced turns.
func (q Query) Balances(ctx context.Context) (Balances, error) {
	turns, err := selectAll(ctx, q.rowsOf(rankings.name).then("ORDER BY turn_id"), only[int]("DISTINCT turn_id"))
	if err != nil || len(turns) == 0 {
		return Balances{Turns: []int{}, Series: []Series{}}, err
	}
	turns = spread(turns, chartTurns)
	restaurants, err := q.restaurants(ctx)
	if err != nil {
		return Balances{}, err
	}
	points, err := selectAll(ctx, q.rowsOf(rankings.name).and("turn_id IN ("+commaSeparated(turns)+")"), rankings.columns)
	if err != nil {
		return Balances{}, err
	}
	balances, lines := Balances{Turns: turns}, map[int][]*int{}
	for _, restaurant := range restaurants {
		lines[restaurant.ID] = make([]*int, len(turns))
		balances.Series = append(balances.Series, Series{Named: restaurant, Balances: lines[restaurant.ID]})
	}
	for _, p := range points {
		if line, followed := lines[p.ID]; followed {
			line[slices.Index(turns, p.Turn)] = new(p.Balance)
		}
	}
	return balances, nil
}

func commaSeparated(numbers []int) string {
	texts := make([]string, len(numbers))
	for i, n := range numbers {
		texts[i] = strconv.Itoa(n)
	}
	return strings.Join(texts, ", ")
}

// Menu lists a restaurant's dishes, dearest first, in a turn or, for 0, the latest.
func (q Query) Menu(ctx context.Context, restaurantID, turn int, paging Paging) (Page[game.MenuItem], error) {
	sel, err := q.inTurnOrLatest(ctx, menus.name, turn)
	if err != nil {
		return Page[game.MenuItem]{}, err
	}
	row, err := selectOne(ctx, sel.where("restaurant_id =", restaurantID), menus.columns)
	if errors.Is(err, ErrNotFound) {
		err = fmt.Errorf("menu %w: that of restaurant %d was not read in turn %d", ErrNotFound, restaurantID, sel.turn)
	}
	slices.SortFunc(row.Menu, func(a, b game.MenuItem) int { return cmp.Or(b.Price-a.Price, cmp.Compare(a.Name, b.Name)) })
	page := PageOf(row.Menu, paging)
	page.Turn = sel.turn
	return page, err
}

// Price is what a unit of an ingredient fetched at one auction.
type Price struct {
	Turn       int     `json:"turn"`
	Ingredient string  `json:"ingredient"`
	Buyers     int     `json:"buyers"`
	Units      int     `json:"units"`
	Lowest     int     `json:"lowest"`
	Highest    int     `json:"highest"`
	Mean       float64 `json:"mean"`
}

// PriceFilter narrows Prices. Its zero value is every ingredient at the latest
// auction; an Ingredient alone is that one at every auction.
type PriceFilter struct {
	Turn       int
	Ingredient string // a name, or a part that fits just one
}

// Prices lists auction prices, latest first and then dearest first.
func (q Query) Prices(ctx context.Context, filter PriceFilter, paging Paging) (_ Page[Price], err error) {
	sel := q.rowsOf(prices.name).inTurn(filter.Turn)
	if filter.Ingredient == "" {
		sel, err = q.inTurnOrLatest(ctx, prices.name, filter.Turn)
	} else if filter.Ingredient, err = q.ingredient(ctx, filter.Ingredient); err == nil {
		sel.where("ingredient =", filter.Ingredient)
	}
	if err != nil {
		return Page[Price]{}, err
	}
	return selectPage(ctx, sel, "turn_id DESC, avg_winning_price DESC, ingredient", paging, prices.columns, func(row inMatch[Price]) Price {
		row.item.Mean = math.Round(row.item.Mean*100) / 100
		return row.item
	})
}
