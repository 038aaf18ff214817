package agents

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/actor"
	"github.com/brigata-di-cucina/cucina/internal/board"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/guard"
)

const (
	chefFirstPause   = 100 * time.Millisecond
	chefLongestPause = 2 * time.Second
	// chefStockReads, with the pauses between them, give the stock about three
	// seconds to appear.
	chefStockReads = 6
	// chefPatience is the most that one attempt may take, well short of a stall.
	chefPatience = actor.StallLimit / 2
)

var errNoStockYet = errors.New("the stock won is not visible yet")

// stockChanged tells the Chef that Magazzini has traded since the auction.
type stockChanged struct{}

// chefRetry wakes the Chef for another attempt, unless a later one has begun.
type chefRetry struct{ attempt int }

// chef bids and sets the menu. It sends the engine's choice at once, and only
// then asks the model for edits.
type chef struct {
	member
	latest   *atomic.Pointer[directive] // outlives a restart
	notebook *chefNotebook

	orders     directive
	attempt    int
	pauses     *backoff.ExponentialBackOff
	emptyReads int
	// redo is set when what the board shows as done must be done again, and is
	// the source to record for it.
	redo game.Source
	// menuEdits is what the model made of this turn's menu, if anything.
	menuEdits *chefMenuEdits
}

func newChef() func(member) actor.Handler {
	latest, notebook := &atomic.Pointer[directive]{}, &chefNotebook{}
	return func(m member) actor.Handler {
		pauses := &backoff.ExponentialBackOff{InitialInterval: chefFirstPause, Multiplier: 2, MaxInterval: chefLongestPause}
		return &chef{member: m, latest: latest, notebook: notebook, pauses: pauses}
	}
}

func (c *chef) Handle(_ context.Context, message any) {
	switch message := message.(type) {
	case actor.Started:
		if orders := c.latest.Load(); orders != nil {
			c.follow(*orders)
		}
	case directive:
		c.latest.Store(&message)
		c.follow(message)
	case stockChanged:
		if c.orders.view.Phase == game.Waiting {
			c.redo = game.FromRules
			c.work()
		}
	case chefRetry:
		if message.attempt == c.attempt {
			c.work()
		}
	case chefProposal:
		message.verdict <- c.consider(message)
	case chefReview:
		c.keepReview(message)
	}
}

func (c *chef) follow(orders directive) {
	if orders.view.Round != c.orders.view.Round || orders.view.Phase != c.orders.view.Phase {
		c.emptyReads, c.redo, c.menuEdits = 0, "", nil
	}
	c.orders = orders
	c.pauses.Reset()
	c.work()
}

// work does whatever is still due in this phase. Bids and menus replace the
// earlier ones, so it is safe to repeat after a lost reply.
func (c *chef) work() {
	c.attempt++
	view, ok := c.current()
	if !ok {
		return
	}
	ctx, cancel := context.WithTimeout(c.orders.ctx, chefPatience)
	defer cancel()

	var faults []error
	switch c.orders.view.Phase {
	case game.ClosedBid:
		faults = append(faults, c.bid(ctx, view), c.insure(ctx, view))
	case game.Waiting:
		faults = append(faults, c.chooseMenu(ctx, view))
	}
	if slices.ContainsFunc(faults, worthRepeating) {
		c.retryLater()
	}
	c.consult()
}

func (c *chef) retryLater() {
	c.self.After(c.orders.ctx, c.Settings.Get().Game.Scale(c.pauses.NextBackOff()), chefRetry{c.attempt})
}

// current returns the board, if the latest directive still stands.
func (c *chef) current() (board.View, bool) {
	view := c.Board.View()
	return view, c.orders.ctx != nil && c.orders.ctx.Err() == nil &&
		view.Round == c.orders.view.Round && view.Plan != nil && view.Policy != nil
}

func (c *chef) bid(ctx context.Context, view board.View) error {
	if view.Bids != nil && c.redo == "" {
		return nil
	}
	bids := c.engineBids(view)
	if len(bids) == 0 {
		c.decided("bid", game.FromRules, "nothing to bid for within the budget")
		return nil
	}
	if err := c.send(ctx, c.source(), game.PlaceBids{Bids: bids}); err != nil {
		return err
	}
	c.redo = ""
	forecast := view.Plan.Forecast
	if !slices.Equal(bids, view.Plan.Bids()) {
		forecast = chefForecastBids(view, bids)
	}
	c.Board.UpdateRound(view.Round, func(v *board.View) { v.Forecast, v.Edits = forecast, nil })
	c.log.Info("bid_placed", zap.Int("ingredients", len(bids)), zap.Int("units", chefBidStock(bids).Units()), zap.Int("cost", game.BidCost(bids)))
	return nil
}

func (c *chef) engineBids(view board.View) []game.Bid {
	return chefScaleBids(*view.Plan, view.Catalogue, c.budget(view))
}

// budget is the auction's share of the balance, as it opened or as it is now,
// whichever is less.
func (c *chef) budget(view board.View) int {
	limits, now := c.Settings.Get().Limits, view
	now.Opening = nil
	return min(guard.AuctionBudget(view, limits), guard.AuctionBudget(now, limits))
}

// insure saves the planned dishes as a menu, so that the restaurant can open
// even if the short waiting phase is missed.
func (c *chef) insure(ctx context.Context, view board.View) error {
	if view.Menu != nil || len(view.Plan.RecipePool) == 0 || len(c.engineBids(view)) == 0 {
		return nil
	}
	if err := c.send(ctx, game.FromRules, game.SaveMenu{Items: view.Plan.RecipePool}); err != nil {
		return err
	}
	c.log.Debug("provisional_menu_saved", zap.Int("dishes", len(view.Plan.RecipePool)))
	c.crew.Patron.Send(menuReady{round: view.Round, dishes: len(view.Plan.RecipePool)})
	return nil
}

func (c *chef) chooseMenu(ctx context.Context, view board.View) error {
	if view.MenuFinal && c.redo == "" {
		return nil
	}
	stock, err := c.readStock(ctx, view)
	if err != nil {
		return err
	}
	menu := view.Policy.Menu(stock)
	if len(menu) == 0 {
		c.decided("menu", game.FromRules, "nothing can be cooked from the stock")
		c.log.Warn("nothing_to_cook", zap.Int("units", stock.Units()))
	} else if err := c.send(ctx, c.source(), game.SaveMenu{Items: menu}); err != nil {
		return err
	}
	view.Won = c.Board.View().Won
	forecast := chefForecastMenu(view, menu, stock)
	c.Board.UpdateRound(view.Round, func(v *board.View) {
		v.MenuFinal, v.Forecast, v.Edits = true, forecast, chefEditsBefore(game.ToolSaveMenu, v.Edits)
	})
	if len(menu) > 0 {
		c.log.Info("menu_saved", zap.Int("dishes", len(menu)), zap.Int("units", stock.Units()), zap.Int("expected_revenue", int(forecast.Revenue)))
	}
	c.crew.Patron.Send(menuReady{round: view.Round, dishes: len(menu)})
	c.redo = ""
	if c.menuEdits != nil {
		// They stand only if they still fit the new stock and the limits.
		c.consider(chefProposal{ctx: ctx, edits: *c.menuEdits})
	}
	return nil
}

// readStock returns what is held, and notes what the auction gave.
func (c *chef) readStock(ctx context.Context, view board.View) (game.Stock, error) {
	me, err := c.Game.Me(ctx)
	if err != nil {
		if c.orders.ctx.Err() == nil {
			c.log.Warn("stock_not_read", zap.Error(err))
		}
		return nil, fmt.Errorf("reading the stock: %w", err)
	}
	if view.MenuFinal || view.Won != nil {
		return me.Inventory, nil
	}
	won := game.Stock{}
	won.Add(me.Inventory, 1)
	for _, trade := range view.Trades {
		if trade.Side == game.Buy && !trade.Posted {
			won.Add(game.Stock{trade.Ingredient: trade.Quantity}, -1)
		}
	}
	// The plan stands in for the bids, whose reply may have been lost.
	if c.emptyReads++; len(won) == 0 && len(view.Plan.IngredientNeeds) > 0 && c.emptyReads < chefStockReads {
		return nil, errNoStockYet
	}
	c.Board.UpdateRound(view.Round, func(v *board.View) { v.Won = won })
	return me.Inventory, nil
}

func (c *chef) source() game.Source { return cmp.Or(c.redo, game.FromRules) }

func (c *chef) send(ctx context.Context, source game.Source, call game.Call) error {
	_, err := c.Guard.Do(ctx, guard.Request{Agent: game.Chef, Source: source, Call: call})
	return err
}
