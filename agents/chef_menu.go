package agents

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/state"
)

// chefStockReads, with the pauses between them, give the stock about three
// seconds to appear.
const chefStockReads = 6

var errNoStockYet = errors.New("the stock won is not all visible yet")

// insure saves the planned dishes as a menu, so that the restaurant can open
// even if the short waiting phase is missed.
func (c *chef) insure(ctx context.Context, view state.View) error {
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

func (c *chef) chooseMenu(ctx context.Context, view state.View) error {
	if view.MenuFinal && c.redo == "" {
		return nil
	}
	stock, err := c.readStock(ctx, view)
	if err != nil {
		return err
	}
	menu := chefBestMenu(view, c.engineMenu, stock)
	if len(menu) == 0 {
		c.decided("menu", game.FromRules, "nothing can be cooked from the stock")
		c.log.Warn("nothing_to_cook", zap.Int("units", stock.Units()))
	} else if err := c.send(ctx, c.source(), game.SaveMenu{Items: menu}); err != nil {
		return err
	}
	c.engineMenu, view.Won = menu, c.Board.View().Won
	forecast := chefForecastMenu(view, menu, stock)
	c.Board.Choices.InRound(view.Round, func(v *state.Choices) {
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

// chefBestMenu is the policy's menu for the stock, unless the saved one can
// still be cooked and forecasts more: a search may do worse with more stock.
func chefBestMenu(view state.View, saved game.Menu, stock game.Stock) game.Menu {
	fresh := view.Policy.Menu(stock)
	cookable := len(saved) > 0 && !slices.ContainsFunc(saved, func(item game.MenuItem) bool {
		recipe, _ := view.Catalogue.Recipe(item.Name)
		return !stock.Covers(recipe.Ingredients)
	})
	if cookable && view.Policy.Forecast(saved, stock).Revenue > view.Policy.Forecast(fresh, stock).Revenue {
		return saved
	}
	return fresh
}

// readStock returns what is held, and notes what the auction gave.
func (c *chef) readStock(ctx context.Context, view state.View) (game.Stock, error) {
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
	wanted := view.Plan.IngredientNeeds
	if view.Bids != nil {
		wanted = chefBidStock(view.Bids)
	}
	// Less than that may be an auction that is still being settled, row by row.
	settled := won.Covers(wanted) || len(won) > 0 && maps.Equal(won, c.lastWon)
	if c.stockReads, c.lastWon = c.stockReads+1, won; !settled && c.stockReads < chefStockReads {
		return nil, errNoStockYet
	}
	c.Board.Choices.InRound(view.Round, func(v *state.Choices) { v.Won = won })
	return me.Inventory, nil
}

// chefForecastMenu is a menu's forecast once the auction has been paid for.
func chefForecastMenu(view state.View, menu game.Menu, stock game.Stock) game.Forecast {
	forecast := view.Policy.Forecast(menu, stock)
	forecast.Spend = float64(game.BidCost(chefBidsFor(*view.Plan, view.Won)))
	return forecast
}
