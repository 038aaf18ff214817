package gameapi

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// MaxReplyBytes bounds a REST reply. The largest real one, a whole run's
// market history, was under 1 MiB.
const MaxReplyBytes = 32 << 20

// Recipes reads the catalogue, in the order that gives dishes their ids.
func (c *Client) Recipes(ctx context.Context) ([]game.Recipe, error) {
	recipes, err := getList(ctx, c, "recipes", "/recipes", func(r game.Recipe) game.Recipe { return r })
	if err == nil && len(recipes) == 0 {
		return nil, errors.New("GET /recipes: the list is empty")
	}
	return recipes, err
}

// Restaurants reads every restaurant, sorted by id.
func (c *Client) Restaurants(ctx context.Context) ([]game.Restaurant, error) {
	restaurants, err := getList(ctx, c, "restaurants", "/restaurants", wireRestaurant.restaurant)
	slices.SortFunc(restaurants, func(a, b game.Restaurant) int { return cmp.Compare(a.ID, b.ID) })
	return restaurants, err
}

// Me reads our own restaurant.
func (c *Client) Me(ctx context.Context) (game.Restaurant, error) {
	var me wireRestaurant
	path := fmt.Sprintf("/restaurant/%d", c.game.TeamID)
	if err := c.get(ctx, "restaurant", path, func(d *json.Decoder) error { return d.Decode(&me) }); err != nil {
		return game.Restaurant{}, err
	}
	if me.Balance == nil {
		return game.Restaurant{}, fmt.Errorf("GET %s: the reply has no balance", path)
	}
	me.ID = integer(c.game.TeamID)
	return me.restaurant(), nil
}

// Meals reads one restaurant's customers of a turn, in order of arrival.
func (c *Client) Meals(ctx context.Context, turn, restaurantID int) ([]game.Meal, error) {
	path := fmt.Sprintf("/meals?turn_id=%d&restaurant_id=%d", turn, restaurantID)
	kind := "meals"
	if restaurantID != c.game.TeamID {
		kind = "rivals' meals" // so that a pause the scraper earns does not hold up service
	}
	meals, err := getList(ctx, c, kind, path, wireMeal.meal)
	slices.SortFunc(meals, func(a, b game.Meal) int { return cmp.Compare(a.ID, b.ID) })
	return meals, err
}

// BidHistory reads everyone's bids of a turn.
func (c *Client) BidHistory(ctx context.Context, turn int) ([]game.BidRecord, error) {
	return getList(ctx, c, "bid_history", fmt.Sprintf("/bid_history?turn_id=%d", turn), wireBid.record)
}

// MarketEntries reads the whole run's market history, live entries included.
func (c *Client) MarketEntries(ctx context.Context) ([]game.MarketEntry, error) {
	return getList(ctx, c, "market", "/market/entries", wireEntry.entry)
}

// getList decodes an array row by row, so that a long reply is never held whole.
func getList[Wire, Row any](ctx context.Context, c *Client, kind, path string, convert func(Wire) Row) ([]Row, error) {
	rows := []Row{}
	err := c.get(ctx, kind, path, func(decoder *json.Decoder) error {
		if open, err := decoder.Token(); err != nil || open != json.Delim('[') {
			return cmp.Or(err, errors.New("the reply is not a list"))
		}
		for decoder.More() {
			if len(rows) == maxReplyRows {
				return fmt.Errorf("the reply has more than %d rows", maxReplyRows)
			}
			var row Wire
			if err := decoder.Decode(&row); err != nil {
				return err
			}
			rows = append(rows, convert(row))
		}
		_, err := decoder.Token()
		return err
	})
	if err != nil {
		return nil, err
	}
	return rows, nil
}

// maxReplyRows stops a reply of tiny rows from taking far more memory than bytes.
const maxReplyRows = 200_000

func (c *Client) get(ctx context.Context, kind, path string, decode func(*json.Decoder) error) error {
	err := c.paced(ctx, kind, func() error {
		if err := c.limiter.wait(ctx); err != nil {
			return err
		}
		return c.getOnce(ctx, path, decode)
	})
	if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong {
		return fmt.Errorf("GET %s: the reply is longer than %d MiB", path, MaxReplyBytes>>20)
	}
	if err != nil {
		return fmt.Errorf("GET %s: %w", path, withoutURL(err))
	}
	return nil
}

func (c *Client) getOnce(ctx context.Context, path string, decode func(*json.Decoder) error) error {
	ctx, cancel := c.withDeadline(ctx)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.game.BaseURL+path, nil)
	if err != nil {
		return err
	}
	response, err := c.http.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body := http.MaxBytesReader(nil, response.Body, MaxReplyBytes)
	if err := decode(json.NewDecoder(body)); err != nil {
		return err
	}
	_, _ = io.CopyN(io.Discard, body, maxErrorBody) // reaching the end keeps the connection open
	return nil
}

// withoutURL drops net/http's repetition of the method and address.
func withoutURL(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}
