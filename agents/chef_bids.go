package agents

import (
	"context"
	"math"
	"slices"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/guard"
	"github.com/brigata-di-cucina/cucina/internal/state"
	"github.com/brigata-di-cucina/cucina/strategy"
)

func (c *chef) bid(ctx context.Context, view state.View) error {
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
	if c.bidCut = !slices.Equal(bids, view.Plan.Bids()); c.bidCut {
		forecast = chefForecastBids(view, bids)
	}
	c.Board.Choices.InRound(view.Round, func(v *state.Choices) { v.Forecast, v.Edits = forecast, nil })
	c.log.Info("bid_placed", zap.Int("ingredients", len(bids)), zap.Int("units", chefBidStock(bids).Units()), zap.Int("cost", game.BidCost(bids)))
	return nil
}

// checkBudget reads the balance once the bid is in, and bids again if that changes
// what may be spent. The plan's balance can be a guess, or from before a missed reset.
func (c *chef) checkBudget(ctx context.Context) error {
	if c.budgetChecked || c.Board.View().Bids == nil {
		return nil
	}
	me, err := c.Game.Balance(ctx)
	if err != nil {
		return err
	}
	c.budgetChecked = true
	view, ok := c.current()
	if settled := me.Inventory.Units() > 0; !ok || settled {
		return nil
	}
	sent := game.BidCost(view.Bids)
	canAffordMore := c.bidCut && len(view.Edits) == 0 && game.BidCost(c.engineBids(view)) > sent
	if sent <= c.budget(view) && !canAffordMore {
		return nil
	}
	c.redo = game.FromRules
	return c.bid(ctx, view)
}

func (c *chef) engineBids(view state.View) []game.Bid {
	return chefScaleBids(*view.Plan, view.Catalogue, c.budget(view))
}

// budget is the auction's share of the balance, as it opened or as it is now,
// whichever is less.
func (c *chef) budget(view state.View) int {
	limits, now := c.Settings.Get().Limits, view
	now.Opening = nil
	return min(guard.AuctionBudget(view, limits), guard.AuctionBudget(now, limits))
}

// chefScaleBids fits a plan's bids into a budget. Scaling every row would
// round some to zero and leave dishes one ingredient short, so it buys whole
// portions, round by round and best dish first. Only what is left over goes
// on the plan's spare stock.
func chefScaleBids(plan strategy.Plan, catalogue *game.Catalogue, budget int) []game.Bid {
	if bids := plan.Bids(); game.BidCost(bids) <= budget {
		return bids
	}
	kept, spare := game.Stock{}, plan.IngredientNeeds.Clone()
	cost := func(stock game.Stock) int { return game.BidCost(chefBidsFor(plan, stock)) }
	short := false
	for growing := true; growing; {
		growing = false
		for _, item := range plan.RecipePool {
			recipe, known := catalogue.Recipe(item.Name)
			if !known || !spare.Covers(recipe.Ingredients) {
				continue
			}
			price := cost(recipe.Ingredients)
			if price > budget {
				short = true
				continue
			}
			kept.Add(recipe.Ingredients, 1)
			spare.Add(recipe.Ingredients, -1)
			budget, growing = budget-price, true
		}
	}
	if whole := cost(spare); !short && len(kept) > 0 && whole > 0 {
		for name, quantity := range spare {
			kept[name] += quantity * budget / whole
		}
	}
	return chefBidsFor(plan, kept)
}

// chefBidsFor bids for a stock at the plan's prices.
func chefBidsFor(plan strategy.Plan, stock game.Stock) []game.Bid {
	plan.IngredientNeeds = stock
	return plan.Bids()
}

// chefBidStock is what bids bring if they all fill.
func chefBidStock(bids []game.Bid) game.Stock {
	stock := game.Stock{}
	for _, bid := range bids {
		stock[bid.Ingredient] += bid.Quantity
	}
	return stock
}

// chefForecastBids expects bids to fill as well as the plan expects its own to.
// Taking them all as won would make a cut look free when supply is scarce.
func chefForecastBids(view state.View, bids []game.Bid) game.Forecast {
	fill := 1.0
	if cost := float64(game.BidCost(view.Plan.Bids())); view.Plan.Forecast.Spend > 0 && view.Plan.Forecast.Spend < cost {
		fill = view.Plan.Forecast.Spend / cost
	}
	stock := chefBidStock(bids)
	for name, quantity := range stock {
		stock[name] = int(math.Ceil(fill * float64(quantity)))
	}
	forecast := view.Policy.Forecast(view.Plan.RecipePool, stock)
	forecast.Spend = fill * float64(game.BidCost(bids))
	return forecast
}
