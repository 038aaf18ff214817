package chef

import (
	"context"
	"slices"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
)

// bid sends the plan's bids, cut to the budget, unless they are the ones that stand.
func (c *chef) bid(ctx context.Context, view state.View) error {
	bids := engineBids(view, c.rules(view).AuctionBudget())
	switch {
	case view.Bids != nil && (c.phase.settled || slices.Equal(bids, view.EngineBids) && c.phase.redo == ""):
		return nil
	case len(bids) == 0:
		c.Decided("bid", game.FromRules, "nothing to bid for within the budget")
		return nil
	}
	if err := c.send(ctx, game.PlaceBids{Bids: bids}); err != nil {
		return err
	}
	c.phase.redo = ""
	forecast := view.Plan.Forecast
	if !slices.Equal(bids, view.Plan.Bids()) {
		forecast = view.ForecastBids(bids)
	}
	c.choose(func(now *state.Choices) { now.EngineBids, now.Forecast, now.Edits = bids, forecast, nil })
	c.log().Info("bid_placed", zap.Int("ingredients", len(bids)), zap.Int("units", game.BidStock(bids).Units()), zap.Int("cost", game.BidCost(bids)))
	return nil
}

// checkBudget reads the balance once the bid is in, and bids again if that changes
// what may be spent. The plan's balance can be a guess, or from before a missed reset.
func (c *chef) checkBudget(ctx context.Context, view state.View) error {
	if c.phase.budgetChecked || view.EngineBids == nil {
		return nil
	}
	me, err := c.Game.Balance(ctx)
	if err != nil {
		return err
	}
	c.phase.budgetChecked, c.phase.settled = true, me.Inventory.Units() > 0
	if view, ok := c.current(); ok {
		return c.bid(ctx, view)
	}
	return nil
}

// engineBids is the plan's bids within a budget. Bids cannot be withdrawn, so if
// some stand and none is wanted, it is their cheapest single lot.
func engineBids(view state.View, budget int) []game.Bid {
	bids := view.Limits.FitBids(view.Plan.Bids(), budget, view.Catalogue.RecipesOn(view.Plan.RecipePool)...)
	if len(bids) > 0 || view.Bids == nil {
		return bids
	}
	least := slices.MinFunc(view.Bids, func(a, b game.Bid) int { return a.Price - b.Price })
	least.Quantity = max(view.Limits.LotSize, 1)
	return []game.Bid{least}
}
