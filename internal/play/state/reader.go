package state

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
)

// Reader reads the game's REST routes and posts what it learns on the board.
// That is how the guard knows which names and ids the game has supplied.
type Reader struct {
	client     *gameapi.Client
	state      *State
	meFailures atomic.Int64 // in a row
}

// NewReader returns a Reader that writes the Server part of a state.
func NewReader(client *gameapi.Client, state *State) *Reader {
	return &Reader{client: client, state: state}
}

// Recipes reads the catalogue.
func (r *Reader) Recipes(ctx context.Context) ([]game.Recipe, error) {
	recipes, err := r.client.Recipes(ctx)
	if err == nil {
		catalogue := game.NewCatalogue(recipes)
		r.state.update(func(v *View) { v.Catalogue = catalogue })
	}
	return recipes, err
}

// Limits reads the bounds that the server's list of tools gives.
func (r *Reader) Limits(ctx context.Context) (game.Limits, error) {
	limits, err := r.client.Limits(ctx)
	if err == nil {
		r.state.update(func(v *View) {
			v.SchemaLimits = limits
			mergeLimits(v)
		})
	}
	return limits, err
}

// Restaurants reads every restaurant. It leaves the board's Me alone: a
// background read can be older than what is there.
func (r *Reader) Restaurants(ctx context.Context) ([]game.Restaurant, error) {
	restaurants, err := r.client.Restaurants(ctx)
	if err == nil {
		r.state.update(func(v *View) { v.Restaurants = restaurants })
	}
	return restaurants, err
}

// Me reads our own restaurant.
func (r *Reader) Me(ctx context.Context) (game.Restaurant, error) {
	me, err := r.readMe(ctx)
	if err == nil {
		r.state.update(func(v *View) { v.Me = me })
	}
	return me, err
}

// readMe takes our row of /restaurants if our own route keeps failing.
func (r *Reader) readMe(ctx context.Context) (game.Restaurant, error) {
	me, err := r.client.Me(ctx)
	if err == nil {
		r.meFailures.Store(0)
	} else if ctx.Err() == nil && r.meFailures.Add(1) > 1 {
		all, _ := r.client.Restaurants(ctx) // the first error says more
		if i := slices.IndexFunc(all, func(row game.Restaurant) bool { return row.ID == r.state.View().Me.ID }); i >= 0 {
			return all[i], nil
		}
	}
	return me, err
}

// Balance is Me for a read that may cross a call to open the door or save the
// menu. It posts only the balance, and so cannot undo the call on the board.
func (r *Reader) Balance(ctx context.Context) (game.Restaurant, error) {
	me, err := r.readMe(ctx)
	if err == nil {
		r.state.update(func(v *View) { v.Me.Balance = me.Balance })
	}
	return me, err
}

// CapBalance holds the balance on the board to at most this, until it is next read.
func (r *Reader) CapBalance(most int) {
	r.state.update(func(v *View) { v.Me.Balance = min(v.Me.Balance, most) })
}

// Meals reads one restaurant's customers of a turn.
func (r *Reader) Meals(ctx context.Context, turn, restaurantID int) ([]game.Meal, error) {
	meals, err := r.client.Meals(ctx, turn, restaurantID)
	if view := r.state.View(); err == nil && turn == view.Turn && restaurantID == view.Me.ID {
		r.state.AddCustomers(meals)
	}
	return meals, err
}

// BidHistory reads everyone's bids of a turn.
func (r *Reader) BidHistory(ctx context.Context, turn int) ([]game.BidRecord, error) {
	return r.client.BidHistory(ctx, turn)
}

// MarketEntries reads the whole market history, and posts the open entries.
func (r *Reader) MarketEntries(ctx context.Context) ([]game.MarketEntry, error) {
	round := r.state.View().Round
	entries, err := r.client.MarketEntries(ctx)
	if err != nil {
		return nil, err
	}
	var open []game.MarketEntry
	for _, entry := range entries {
		if entry.Status == game.EntryOpen {
			open = append(open, entry)
		}
	}
	r.state.inRound(round, func(v *View) { v.Market = open })
	return entries, nil
}
