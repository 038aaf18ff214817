package gameapi

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

const (
	// MaxReplyBytes bounds a REST reply. The largest real one, a whole run's
	// market history, was under 1 MiB.
	MaxReplyBytes = 32 << 20
	// maxObjectBytes bounds a reply that is not a bare list, and so is decoded whole.
	maxObjectBytes = 4 << 20
	// maxReplyRows stops a reply of tiny rows from taking far more memory than bytes.
	maxReplyRows = 200_000
)

var errRepeatedRow = errors.New("it is listed twice")

// list describes a route that answers with rows.
type list[Row any, Key comparable] struct {
	kind   string   // requests of one kind share the pause after a 429
	fields []string // a row has at least one of these
	read   func(value) (Row, error)
	key    func(Row) Key // the same for a repeated row, or zero if there is no telling
	// settled, if set, says which of two versions of a row is the later one.
	settled func(Row) bool
}

// Recipes reads the catalogue, in the order that gives dishes their ids.
func (c *Client) Recipes(ctx context.Context) ([]game.Recipe, error) {
	// Names that differ only in case or spacing are one dish if their ingredients agree.
	spellings := map[string]string{}
	recipes, firstGap, err := list[game.Recipe, string]{
		kind: "recipes", fields: []string{"ingredients"}, read: readRecipe,
		key: func(r game.Recipe) string {
			dish := game.Fold(fmt.Sprint(r.Name, " ", r.Ingredients))
			spellings[dish] = cmp.Or(spellings[dish], r.Name)
			return spellings[dish]
		},
	}.get(ctx, c, "/recipes")
	if err != nil {
		return nil, err
	}
	if len(recipes) == 0 {
		return nil, errors.New("GET /recipes: the list is empty")
	}
	c.learnt.keepRecipes(recipes, firstGap)
	return recipes, nil
}

// Restaurants reads every restaurant, sorted by id.
func (c *Client) Restaurants(ctx context.Context) ([]game.Restaurant, error) {
	restaurants, _, err := list[game.Restaurant, int]{
		kind: "restaurants", fields: []string{"balance"}, read: readRestaurant,
		key: func(r game.Restaurant) int { return r.ID },
	}.get(ctx, c, "/restaurants")
	for i, restaurant := range restaurants {
		restaurants[i] = c.learnt.respell(restaurant)
	}
	slices.SortFunc(restaurants, func(a, b game.Restaurant) int { return cmp.Compare(a.ID, b.ID) })
	return restaurants, err
}

// Me reads our own restaurant.
func (c *Client) Me(ctx context.Context) (me game.Restaurant, err error) {
	err = c.get(ctx, "restaurant", fmt.Sprintf("/restaurant/%d", c.game.TeamID), func(body []byte) error {
		reply, err := parseWhole(body)
		if err != nil {
			return err
		}
		row := reply.within("balance")
		if !row.field("balance").amount().isNumber() {
			return errors.New("the reply has no balance")
		}
		me = c.learnt.respell(restaurantIn(row))
		me.ID = c.game.TeamID
		return nil
	})
	return me, err
}

// Meals reads one restaurant's customers of a turn, in order of arrival.
func (c *Client) Meals(ctx context.Context, turn, restaurantID int) ([]game.Meal, error) {
	kind := "meals"
	if restaurantID != c.game.TeamID {
		kind = "rivals' meals" // so that a pause the scraper earns does not hold up service
	}
	meals, _, err := list[game.Meal, int]{
		kind: kind, fields: []string{"customerId", "clientId", "request", "orderText"}, read: c.readMeal,
		key:     func(m game.Meal) int { return m.ID },
		settled: func(m game.Meal) bool { return m.Status != game.MealWaiting },
	}.get(ctx, c, fmt.Sprintf("/meals?turn_id=%d&restaurant_id=%d", turn, restaurantID))
	for i := range meals {
		meals[i].Turn, meals[i].RestaurantID = cmp.Or(meals[i].Turn, turn), cmp.Or(meals[i].RestaurantID, restaurantID)
	}
	meals = slices.DeleteFunc(meals, func(m game.Meal) bool { return m.RestaurantID != restaurantID })
	slices.SortStableFunc(meals, byArrival)
	return meals, err
}

// BidHistory reads everyone's bids of a turn.
func (c *Client) BidHistory(ctx context.Context, turn int) ([]game.BidRecord, error) {
	bids, _, err := list[game.BidRecord, int]{
		kind: "bid_history", fields: []string{"quantity"}, read: readBid,
		key: func(b game.BidRecord) int { return b.ID },
	}.get(ctx, c, fmt.Sprintf("/bid_history?turn_id=%d", turn))
	for i := range bids {
		bids[i].Turn, bids[i].ID = cmp.Or(bids[i].Turn, turn), cmp.Or(bids[i].ID, firstTextID+i)
		bids[i].Ingredient = c.learnt.ingredient(bids[i].Ingredient)
	}
	return bids, err
}

// MarketEntries reads the whole run's market history, live entries included.
func (c *Client) MarketEntries(ctx context.Context) ([]game.MarketEntry, error) {
	entries, _, err := list[game.MarketEntry, int]{
		kind: "market", fields: []string{"side"}, read: readEntry,
		key:     func(e game.MarketEntry) int { return e.ID },
		settled: func(e game.MarketEntry) bool { return e.Status != game.EntryOpen },
	}.get(ctx, c, "/market/entries")
	for i := range entries {
		entries[i].Ingredient = c.learnt.ingredient(entries[i].Ingredient)
	}
	return entries, err
}

// get returns the rows that can be used, each once, and the position from 1 of
// the first that was dropped, or 0.
func (l list[Row, Key]) get(ctx context.Context, c *Client, path string) (rows []Row, firstGap int, err error) {
	route, _, _ := strings.Cut(path, "?")
	rows = []Row{}
	positions := map[Key]int{}
	keep := func(raw value) error {
		row, err := l.read(raw)
		if err != nil {
			return err
		}
		var none Key
		key := l.key(row)
		if at, repeated := positions[key]; repeated && key != none {
			if l.settled != nil && l.settled(row) {
				rows[at] = row
			}
			return errRepeatedRow
		}
		positions[key], rows = len(rows), append(rows, row)
		return nil
	}
	err = c.get(ctx, l.kind, path, func(body []byte) error {
		return eachRow(body, l.fields, func(raw value) {
			if err := keep(raw); err != nil {
				firstGap = cmp.Or(firstGap, len(rows)+1)
				c.warnOnce(route, err, raw)
			}
		})
	})
	if err != nil {
		return nil, 0, err
	}
	return rows, firstGap, nil
}

// eachRow decodes a bare list row by row, so that a long one is never held as values.
func eachRow(body []byte, fields []string, take func(value)) error {
	if !bytes.HasPrefix(bytes.TrimSpace(body), []byte("[")) {
		reply, err := parseWhole(body)
		rows, ok := reply.rows(fields...)
		if err != nil || !ok {
			return cmp.Or(err, errors.New("the reply is not a list"))
		}
		for _, row := range rows {
			take(row)
		}
		return nil
	}
	decoder := newDecoder(body)
	_, _ = decoder.Token() // the bracket
	for count := 0; decoder.More(); count++ {
		if count == maxReplyRows {
			return fmt.Errorf("the reply has more than %d rows", maxReplyRows)
		}
		row, err := next(decoder)
		if err != nil {
			return err
		}
		take(row)
	}
	_, err := decoder.Token()
	return err
}

// parseWhole reads an empty body as null.
func parseWhole(body []byte) (value, error) {
	switch {
	case len(body) > maxObjectBytes:
		return value{}, fmt.Errorf("the reply is not a list, and is longer than %d MiB", maxObjectBytes>>20)
	case len(bytes.TrimSpace(body)) == 0:
		return value{}, nil
	}
	return parse(body)
}

func (c *Client) get(ctx context.Context, kind, path string, read func(body []byte) error) error {
	var body []byte
	err := c.paced(ctx, kind, func() error {
		if err := c.limiter.wait(ctx); err != nil {
			return err
		}
		return c.attempt(ctx, kind, func(ctx context.Context) (err error) {
			body, err = c.getOnce(ctx, path)
			return err
		})
	})
	if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong {
		return fmt.Errorf("GET %s: the reply is longer than %d MiB", path, MaxReplyBytes>>20)
	}
	if err == nil {
		err = read(body)
	}
	if err != nil {
		return fmt.Errorf("GET %s: %w", path, withoutURL(err))
	}
	return nil
}

func (c *Client) getOnce(ctx context.Context, path string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.game.BaseURL+path, nil)
	if err != nil {
		return nil, err
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	return io.ReadAll(http.MaxBytesReader(nil, response.Body, MaxReplyBytes))
}

// withoutURL drops net/http's repetition of the method and address.
func withoutURL(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}
