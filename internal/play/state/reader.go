package state

import (
	"cmp"
	"context"
	"reflect"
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
	recipes    atomic.Pointer[game.Catalogue] // the latest read, in any match
	meFailures atomic.Int64                   // in a row
}

// NewReader returns a Reader that writes the Server part of a state.
func NewReader(client *gameapi.Client, state *State) *Reader {
	return &Reader{client: client, state: state}
}

// read makes a request, and posts the reply unless another match has begun meanwhile.
func read[T any](ctx context.Context, r *Reader, request func(context.Context) (T, error), post func(*View, T)) (T, error) {
	match := r.state.Moment().Match
	reply, err := request(ctx)
	if err == nil {
		r.state.update(func(v *View) {
			if v.Match == match {
				post(v, reply)
			}
		})
	}
	return reply, err
}

// Recipes reads the catalogue. The board's is replaced only if it differs.
func (r *Reader) Recipes(ctx context.Context) ([]game.Recipe, error) {
	catalogue, err := read(ctx, r, func(ctx context.Context) (*game.Catalogue, error) {
		recipes, err := r.client.Recipes(ctx)
		if known := r.state.View().Catalogue; err != nil || reflect.DeepEqual(recipes, known.Recipes()) {
			return known, err
		}
		return game.NewCatalogue(recipes), nil
	}, func(v *View, catalogue *game.Catalogue) {
		v.Catalogue, v.Marks.Recipe = catalogue, cmp.Or(v.Marks.Recipe, recipeDigest(catalogue.Recipes()[0]))
		r.recipes.Store(catalogue)
	})
	return catalogue.Recipes(), err
}

// AssumeRecipes lends a match whose recipes cannot be read those of the last one,
// until they can. It does nothing if there are none.
func (r *Reader) AssumeRecipes() {
	r.state.update(func(v *View) {
		if !v.HasRecipes() {
			v.Catalogue = cmp.Or(r.recipes.Load(), v.Catalogue)
		}
	})
}

// Limits reads the bounds that the server's list of tools gives.
func (r *Reader) Limits(ctx context.Context) (game.Limits, error) {
	return read(ctx, r, r.client.Limits, func(v *View, limits game.Limits) {
		v.SchemaLimits = limits
		mergeLimits(v)
	})
}

// Restaurants reads every restaurant. It leaves the board's Me alone: a
// background read can be older than what is there.
func (r *Reader) Restaurants(ctx context.Context) ([]game.Restaurant, error) {
	return read(ctx, r, r.client.Restaurants, func(v *View, all []game.Restaurant) { v.Restaurants = all })
}

// Me reads our own restaurant.
func (r *Reader) Me(ctx context.Context) (game.Restaurant, error) {
	return read(ctx, r, r.Peek, func(v *View, me game.Restaurant) { v.Me = me })
}

// Peek reads our own restaurant, and posts nothing. It takes our row of
// /restaurants if our own route keeps failing.
func (r *Reader) Peek(ctx context.Context) (game.Restaurant, error) {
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
	return read(ctx, r, r.Peek, func(v *View, me game.Restaurant) { v.Me.Balance = me.Balance })
}

// AssumeBalance stands in for a balance that cannot be read, until it can.
func (r *Reader) AssumeBalance(balance int) {
	r.state.update(func(v *View) { v.Me.Balance = balance })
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

// MarketEntries reads the market, and posts the open entries. It leaves out rivals'
// entries that expired, which are nearly all of its history.
func (r *Reader) MarketEntries(ctx context.Context) ([]game.MarketEntry, error) {
	team := r.state.View().Me.ID
	return r.MarketEntriesExcept(ctx, func(e game.MarketEntry) bool { return e.Status == game.EntryExpired && e.RestaurantID != team })
}

// MarketEntriesExcept is MarketEntries with a choice of the settled entries to leave out.
func (r *Reader) MarketEntriesExcept(ctx context.Context, unwanted func(game.MarketEntry) bool) ([]game.MarketEntry, error) {
	round := r.state.View().Round
	entries, err := r.client.MarketEntriesExcept(ctx, unwanted)
	if err != nil {
		return nil, err
	}
	var open []game.MarketEntry
	var settled game.MarketEntry
	for _, entry := range entries {
		if entry.Status == game.EntryOpen {
			open = append(open, entry)
		} else if settled.ID == 0 && !entry.InsertedAt.IsZero() {
			settled = entry
		}
	}
	r.state.inRound(round, func(v *View) {
		// An entry of a turn that has not ended is no mark: a server that crashes may undo it.
		if v.Market = open; v.Marks.Entry == 0 && settled.ID != 0 && v.Phase == game.Stopped && !v.Unsure {
			v.Marks.Entry, v.Marks.EntryAt = settled.ID, settled.InsertedAt.Unix()
		}
	})
	return entries, nil
}
