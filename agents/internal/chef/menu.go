package chef

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
)

// These reads, with the pauses between them, give the rest of the stock about
// three seconds to appear, and the first of it about ten: the phase's event may
// have run ahead of the auction.
const maxStockReads, maxEmptyStockReads = 7, 11

var errNoStockYet = errors.New("the stock won is not all visible yet")

// saveProvisionalMenu saves the planned dishes, so that the restaurant can open
// even if the short waiting phase is missed. It also brings any limit on menus to
// light while the bids can still be changed.
func (c *chef) saveProvisionalMenu(ctx context.Context, view state.View) error {
	menu := view.Plan.RecipePool
	if view.Menu != nil && view.MenuReplans == view.Replans || len(menu) == 0 || len(view.Plan.IngredientNeeds) == 0 {
		return nil
	}
	if err := c.send(ctx, game.SaveMenu{Items: menu}); err != nil {
		return err
	}
	c.choose(func(now *state.Choices) { now.MenuReplans = view.Replans })
	c.log().Debug("provisional_menu_saved", zap.Int("dishes", len(menu)))
	c.MenuReady()
	return nil
}

func (c *chef) chooseMenu(ctx context.Context, view state.View) error {
	samePlan := view.MenuFinal && view.MenuReplans == view.Replans
	if samePlan && c.phase.redo == "" {
		if stands, err := c.menuStands(ctx, view); stands || err != nil {
			return err
		}
	}
	stock, err := c.readStock(ctx, view)
	if err != nil {
		return err
	}
	var saved game.Menu
	if samePlan {
		saved = view.RulesMenu
	}
	menu := bestMenu(view, saved, stock)
	if len(menu) == 0 {
		c.Decided("menu", game.FromRules, "nothing can be cooked from the stock")
		if !view.Operator.Paused { // in a pause nothing was bought
			c.log().Warn("nothing_to_cook", zap.Int("units", stock.Units()))
		}
	} else if err := c.send(ctx, game.SaveMenu{Items: menu}); err != nil {
		return err
	}
	view.Won, c.phase.menuChecked = c.Board.View().Won, true
	forecast := view.ForecastMenu(menu, stock)
	c.choose(func(now *state.Choices) {
		now.MenuFinal, now.MenuReplans, now.NothingToCook = true, view.Replans, len(menu) == 0
		now.Forecast, now.Edits = forecast, now.EditsBesides(game.ToolSaveMenu)
	})
	if len(menu) > 0 {
		c.log().Info("menu_saved", zap.Int("dishes", len(menu)), zap.Int("units", stock.Units()), zap.Int("expected_revenue", int(forecast.Revenue)))
	}
	c.MenuReady()
	if c.phase.redo = ""; c.phase.edit != nil {
		_, _ = c.consider(ctx, *c.phase.edit) // it stands only if it still fits the stock and the limits
	}
	return nil
}

// menuStands reports whether the server has the menu that the board shows as saved.
// It looks once after a restart, since the checkpoint may be older than the last call.
func (c *chef) menuStands(ctx context.Context, view state.View) (bool, error) {
	if c.phase.menuChecked {
		return true, nil
	}
	me, err := c.Game.Me(ctx)
	if err != nil {
		return false, fmt.Errorf("reading the menu: %w", err)
	}
	stands := !slices.ContainsFunc(me.Menu, func(item game.MenuItem) bool { return item.Price != view.Menu.Price(item.Name) })
	c.phase.menuChecked = stands && (len(me.Menu) == 0 || len(me.Menu) == len(view.Menu))
	return c.phase.menuChecked, nil
}

// bestMenu is the policy's menu for the stock, unless the saved one can
// still be cooked and forecasts more: a search may do worse with more stock.
func bestMenu(view state.View, saved game.Menu, stock game.Stock) game.Menu {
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
		if c.phase.ctx.Err() == nil {
			c.log().Warn("stock_not_read", zap.Error(err))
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
		wanted = game.BidStock(view.Bids)
	}
	// Less than that may be an auction that is still being settled, row by row.
	settled := won.Covers(wanted) || len(won) > 0 && maps.Equal(won, c.phase.lastWon)
	reads := maxStockReads
	if len(won) == 0 && view.Bids != nil {
		reads = maxEmptyStockReads
	}
	if c.phase.stockReads, c.phase.lastWon = c.phase.stockReads+1, won; !settled && c.phase.stockReads < reads {
		return nil, errNoStockYet
	}
	c.choose(func(now *state.Choices) { now.Won = won })
	return me.Inventory, nil
}
