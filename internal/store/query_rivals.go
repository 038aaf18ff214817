package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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
	turn, err := q.turnOrLatest(ctx, turn, "intel_rankings")
	if err != nil {
		return Page[Standing]{}, err
	}
	sel := q.rowsOf(`intel_rankings r
		JOIN intel_restaurant_snapshots USING (match_id, turn_id, restaurant_id)
		JOIN intel_competitor_menus USING (match_id, turn_id, restaurant_id)
		LEFT JOIN intel_competitor_traffic USING (match_id, turn_id, restaurant_id)`).inTurn(turn)
	page, err := selectPage(ctx, q.s, sel,
		"rank, restaurant_id, name, r.balance, reputation, dishes, median_price, arrived, served", "rank, restaurant_id",
		func(s *Standing) []any {
			return []any{&s.Rank, &s.ID, &s.Name, &s.Balance, &s.Reputation, &s.Dishes, &s.MedianPrice, &s.Customers, &s.Served}
		}, paging)
	for i := range page.Items {
		s := &page.Items[i]
		s.Us, s.Name = s.ID == q.Match.TeamID, Shorten(s.Name, maxShownName)
	}
	return page, err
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
	turns, err := selectAll(ctx, q.s, itself[int], `SELECT DISTINCT turn_id FROM intel_rankings WHERE match_id = $1 ORDER BY turn_id`, q.Match.ID)
	if err != nil || len(turns) == 0 {
		return Balances{Turns: []int{}, Series: []Series{}}, err
	}
	turns = spread(turns, chartTurns)
	restaurants, err := q.restaurants(ctx)
	if err != nil {
		return Balances{}, err
	}
	type point struct{ turn, restaurant, balance int }
	points, err := selectAll(ctx, q.s, func(p *point) []any { return []any{&p.turn, &p.restaurant, &p.balance} },
		`SELECT turn_id, restaurant_id, balance FROM intel_rankings WHERE match_id = $1 AND turn_id IN (`+commaSeparated(turns)+`)`, q.Match.ID)
	if err != nil {
		return Balances{}, err
	}
	balances, lines := Balances{Turns: turns}, map[int][]*int{}
	for _, restaurant := range restaurants {
		lines[restaurant.ID] = make([]*int, len(turns))
		balances.Series = append(balances.Series, Series{Named: restaurant, Balances: lines[restaurant.ID]})
	}
	for _, p := range points {
		if line, followed := lines[p.restaurant]; followed {
			line[slices.Index(turns, p.turn)] = &p.balance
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
	turn, err := q.turnOrLatest(ctx, turn, "intel_competitor_menus")
	if err != nil {
		return Page[game.MenuItem]{}, err
	}
	menu, err := selectOne(ctx, q.s, func(m *game.Menu) []any { return []any{asJSON(m)} },
		`SELECT items FROM intel_competitor_menus WHERE match_id = $1 AND turn_id = $2 AND restaurant_id = $3`, q.Match.ID, turn, restaurantID)
	if errors.Is(err, ErrNotFound) {
		err = fmt.Errorf("menu %w: that of restaurant %d was not read in turn %d", ErrNotFound, restaurantID, turn)
	}
	slices.SortFunc(menu, func(a, b game.MenuItem) int { return cmp.Or(b.Price-a.Price, cmp.Compare(a.Name, b.Name)) })
	page := PageOf(menu, paging)
	page.Turn = turn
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
func (q Query) Prices(ctx context.Context, filter PriceFilter, paging Paging) (Page[Price], error) {
	sel := q.rowsOf("intel_price_benchmarks")
	if filter.Ingredient != "" {
		ingredient, err := q.ingredient(ctx, filter.Ingredient)
		if err != nil {
			return Page[Price]{}, err
		}
		sel.where("ingredient =", ingredient)
	}
	if filter.Turn != 0 || filter.Ingredient == "" {
		turn, err := q.turnOrLatest(ctx, filter.Turn, "intel_price_benchmarks")
		if err != nil {
			return Page[Price]{}, err
		}
		sel.inTurn(turn)
	}
	return selectPage(ctx, q.s, sel,
		"turn_id, ingredient, buyers, units, min_price, max_price, ROUND(avg_winning_price * 100) / 100", "turn_id DESC, avg_winning_price DESC, ingredient",
		func(p *Price) []any {
			return []any{&p.Turn, &p.Ingredient, &p.Buyers, &p.Units, &p.Lowest, &p.Highest, &p.Mean}
		}, paging)
}
