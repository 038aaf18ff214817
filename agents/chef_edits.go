package agents

import (
	"fmt"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/config"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/state"
)

// chefBaseline is the engine's own choice. Every edit is applied to it and
// measured against it, so edits cannot add up past a limit.
type chefBaseline struct {
	view   state.View
	limits config.Limits
	bids   []game.Bid
	budget int
	menu   game.Menu // empty until the stock is known
}

// chefEdits is the arguments of one of the model's two tools.
type chefEdits interface {
	// expand turns the edits into the real call, which is nil if they change nothing.
	expand(chefBaseline) (game.Call, game.Edit, error)
}

// checkLoss holds the turn's edits together to one allowance. An edit counts
// for its forecast loss, or for what it surely gives up if that is more.
func (b chefBaseline) checkLoss(edit game.Edit, surely float64) error {
	loss := max(edit.Before.Profit()-edit.After.Profit(), surely)
	for _, earlier := range chefEditsBefore(edit.Tool, b.view.Edits) {
		loss += max(earlier.Before.Profit()-earlier.After.Profit(), 0)
	}
	// The lesser profit, since a poor auction leaves less to lose than was planned.
	allowed := b.limits.EditLoss * max(min(b.view.Plan.Forecast.Profit(), edit.Before.Profit()), 0)
	if loss <= allowed+1e-6 {
		return nil
	}
	return fmt.Errorf("this turn's edits would lower the expected profit by %.0f, and MAX_EDIT_LOSS allows %.0f", loss, allowed)
}

// chefEditsBefore lists the edits that stay when the tool's call is replaced.
func chefEditsBefore(tool game.Tool, edits []game.Edit) []game.Edit {
	return slices.DeleteFunc(slices.Clone(edits), func(edit game.Edit) bool { return edit.Tool == tool })
}

// chefBidEdits asks for more or less stock. Bid prices stay the engine's.
type chefBidEdits struct {
	StockPercent float64 `json:"stock_percent"`
	Ingredients  []struct {
		Name    string  `json:"name"`
		Percent float64 `json:"percent"`
	} `json:"ingredients"`
}

func (e chefBidEdits) expand(base chefBaseline) (game.Call, game.Edit, error) {
	planned, percents := chefBidStock(base.bids), map[string]float64{}
	for _, edit := range e.Ingredients {
		name, _ := base.view.Catalogue.Ingredient(edit.Name)
		if planned[name] == 0 {
			return nil, game.Edit{}, fmt.Errorf("the plan has no bid for %q", llm.Clip(edit.Name, 80))
		}
		percents[name] = edit.Percent
	}
	stock, moved, changed := game.Stock{}, 0, 0
	for _, bid := range base.bids {
		percent, own := percents[bid.Ingredient]
		if !own {
			percent = e.StockPercent
		}
		if change := int(float64(bid.Quantity) * percent / 100); change != 0 {
			bid.Quantity, moved, changed = bid.Quantity+change, moved+max(change, -change)*bid.Price, changed+1
		}
		stock[bid.Ingredient] = bid.Quantity
	}
	bids, before := chefBidsFor(*base.view.Plan, stock), game.BidCost(base.bids)
	switch allowed := int(base.limits.EditSpend * float64(before)); {
	case changed == 0:
		return nil, game.Edit{}, nil
	case moved > allowed:
		return nil, game.Edit{}, fmt.Errorf("that moves %d of the spend, and MAX_EDIT_SPEND allows %d", moved, allowed)
	case game.BidCost(bids) > base.budget:
		return nil, game.Edit{}, fmt.Errorf("those bids cost %d, and the budget is %d", game.BidCost(bids), base.budget)
	}
	edit := game.Edit{
		Tool: game.ToolClosedBid,
		Description: fmt.Sprintf("stock changed for %s: %d units for %d, instead of %d for %d",
			chefCount(changed, "ingredient", "ingredients"), stock.Units(), game.BidCost(bids), planned.Units(), before),
		Before: chefForecastBids(base.view, base.bids),
		After:  chefForecastBids(base.view, bids),
	}
	return game.PlaceBids{Bids: bids}, edit, base.checkLoss(edit, 0)
}

func chefCount(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
