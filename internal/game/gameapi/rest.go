package gameapi

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/loose"
)

// Restaurants reads every restaurant, sorted by id.
func (c *Client) Restaurants(ctx context.Context) ([]game.Restaurant, error) {
	restaurants, err := list[game.Restaurant, int]{
		kind: "restaurants", fields: []string{"balance"}, read: decoded(c.readRestaurant),
		key: func(r game.Restaurant) int { return r.ID },
	}.get(ctx, c, "/restaurants")
	slices.SortFunc(restaurants, func(a, b game.Restaurant) int { return cmp.Compare(a.ID, b.ID) })
	return restaurants, err
}

// Me reads our own restaurant.
func (c *Client) Me(ctx context.Context) (me game.Restaurant, err error) {
	err = c.get(ctx, "restaurant", fmt.Sprintf("/restaurant/%d", c.game.TeamID), func(body io.Reader) error {
		reply, err := parseWhole(body)
		if err != nil {
			return err
		}
		row := loose.As[wireRestaurant](loose.Rows(reply, "balance"))
		row.ID = c.game.TeamID
		if me, err = c.readRestaurant(row); err != nil {
			return errors.New("the reply has no balance")
		}
		return nil
	})
	return me, err
}

// Meals reads one restaurant's customers of a turn, in order of arrival.
func (c *Client) Meals(ctx context.Context, turn, restaurantID int) ([]game.Meal, error) {
	kind, read := "rivals' meals", decoded(c.readMeal) // a pause that the scraper earns must not hold up service
	if restaurantID == c.game.TeamID {
		// Service reads these again and again, at times with a dish waiting, and
		// few change. Only a row whose text is new is worth a lenient decoding.
		before, now, decode := *cmp.Or(c.learnt.meals.Load(), new(map[uint64]game.Meal)), map[uint64]game.Meal{}, read
		defer c.learnt.meals.Store(&now)
		kind, read = "meals", func(text []byte) (meal game.Meal, err error) {
			key := maphash.Bytes(rowSeed, text)
			if meal = before[key]; meal.ID == 0 {
				meal, err = decode(text)
			}
			now[key] = meal
			return meal, err
		}
	}
	meals, err := list[game.Meal, int]{
		kind: kind, fields: []string{"customerId", "clientId", "request", "orderText"}, read: read,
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
	bids, err := list[game.BidRecord, int]{
		kind: "bid_history", fields: []string{"quantity"}, read: decoded(c.readBid),
		key: func(b game.BidRecord) int { return b.ID },
	}.get(ctx, c, fmt.Sprintf("/bid_history?turn_id=%d", turn))
	for i := range bids {
		bids[i].Turn, bids[i].ID = cmp.Or(bids[i].Turn, turn), cmp.Or(bids[i].ID, firstTextID+i)
	}
	return bids, err
}

// MarketEntriesExcept reads the whole run's market history, without the settled
// entries that unwanted picks, going by their ID, RestaurantID and Status. The history
// only grows and nearly all of it is settled, so those rows are dropped as they arrive.
func (c *Client) MarketEntriesExcept(ctx context.Context, unwanted func(game.MarketEntry) bool) ([]game.MarketEntry, error) {
	settled, decode := func(e game.MarketEntry) bool { return e.Status != game.EntryOpen }, decoded(c.readEntry)
	read := func(text []byte) (entry game.MarketEntry, err error) {
		// A strict look at three fields costs a fraction of a lenient decoding.
		var head struct {
			ID, CreatedByRestaurantID int
			Status                    string
		}
		err = json.Unmarshal(text, &head)
		entry = game.MarketEntry{ID: head.ID, RestaurantID: head.CreatedByRestaurantID, Status: entryStatus(head.Status)}
		if err != nil || entry.RestaurantID == 0 || !settled(entry) || !unwanted(entry) {
			entry, err = decode(text)
		}
		if err == nil && settled(entry) && unwanted(entry) {
			err = errUnwantedRow
		}
		return entry, err
	}
	return list[game.MarketEntry, int]{
		kind: "market", fields: []string{"side"}, read: read, settled: settled, key: func(e game.MarketEntry) int { return e.ID },
	}.get(ctx, c, "/market/entries")
}

func (l list[Row, Key]) get(ctx context.Context, c *Client, path string) (rows []Row, err error) {
	route, _, _ := strings.Cut(path, "?")
	err = c.get(ctx, l.kind, path, func(body io.Reader) (err error) {
		rows, err = l.decode(body, func(_ int, row []byte, problem error) { c.warnOnce(route, problem, row) })
		return err
	})
	return rows, err
}

func (c *Client) get(ctx context.Context, kind, path string, read func(body io.Reader) error) error {
	err := c.paced(ctx, kind, func() error {
		if err := c.limiter.wait(ctx); err != nil {
			return err
		}
		err := c.attempt(ctx, kind, func(ctx context.Context) error { return c.fetch(ctx, http.MethodGet, path, read) })
		c.limiter.count(StatusCode(err) == http.StatusTooManyRequests)
		return err
	})
	if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong {
		return fmt.Errorf("GET %s: the reply is longer than %d MiB", path, maxReplyBytes>>20)
	}
	if err != nil {
		return fmt.Errorf("GET %s: %w", path, withoutURL(err))
	}
	return nil
}

// fetch makes one request that has no body.
func (c *Client) fetch(ctx context.Context, method, path string, read func(body io.Reader) error) error {
	request, err := http.NewRequestWithContext(ctx, method, c.game.BaseURL+path, nil)
	if err != nil {
		return err
	}
	response, err := c.do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if err := read(http.MaxBytesReader(nil, response.Body, maxReplyBytes)); err != nil {
		return err
	}
	// Only a connection whose reply was read to its end is used again.
	_, _ = io.CopyN(io.Discard, response.Body, maxErrorBody)
	return nil
}

// withoutURL drops net/http's repetition of the method and address.
func withoutURL(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return withoutURL(wrapped.Err)
	}
	return err
}

var rowSeed = maphash.MakeSeed()
