package money

import (
	"fmt"
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// A model's edit is measured against the engine's own choice, and never against
// an earlier edit, so that small ones cannot add up past a limit.

// EngineBids is the bids that a model's are measured against.
func (r Rules) EngineBids() []game.Bid {
	if r.View.EngineBids != nil {
		return r.View.EngineBids
	}
	return r.View.Plan.Bids()
}

// EngineMenu is the menu that a model's is measured against.
func (r Rules) EngineMenu() game.Menu {
	if r.View.RulesMenu != nil {
		return r.View.RulesMenu
	}
	return r.View.Menu // a checkpoint may hold only this
}

// JudgeBidEdit holds a model's bids near the engine's, and forecasts both.
func (r Rules) JudgeBidEdit(bids []game.Bid) (game.Edit, error) {
	engine, edit := r.EngineBids(), game.Edit{Tool: game.ToolClosedBid}
	change, dearest := map[string]int{}, 1
	for _, bid := range engine {
		change[bid.Ingredient] -= bid.Price * bid.Quantity
		dearest = max(dearest, bid.Price)
	}
	for _, bid := range bids {
		change[bid.Ingredient] += bid.Price * bid.Quantity
		if _, most := r.PriceRange(dearest); bid.Price > most {
			return edit, fmt.Errorf("%d a unit for %s is above the %d that the plan supports", bid.Price, bid.Ingredient, most)
		}
	}
	moved := 0
	for _, credits := range change {
		moved += max(credits, -credits)
	}
	switch allowed, cost := game.Share(r.Settings.Limits.EditSpend, game.BidCost(engine)), game.BidCost(bids); {
	case moved > allowed:
		return edit, fmt.Errorf("that moves %d of the spend, and MAX_EDIT_SPEND allows %d", moved, allowed)
	case cost > r.AuctionBudget():
		return edit, fmt.Errorf("those bids cost %d, and the budget is %d", cost, r.AuctionBudget())
	case r.View.Policy == nil:
		return edit, nil
	}
	edit.Before, edit.After = r.View.ForecastBids(engine), r.View.ForecastBids(bids)
	return edit, r.checkLoss(edit, edit.Before.Revenue*stockCut(engine, bids))
}

// stockCut is the share of the engine's units that bids do without. Spare stock is
// cheap insurance against a wrong forecast, so the forecast itself sees little use in it.
func stockCut(engine, bids []game.Bid) float64 {
	planned, kept, cut := game.BidStock(engine), game.BidStock(bids), 0
	for name, units := range planned {
		cut += max(units-kept[name], 0)
	}
	return float64(cut) / float64(max(planned.Units(), 1))
}

// JudgeMenuEdit forecasts a model's menu and the engine's. Unless the model
// decides, it holds the first near the second.
func (r Rules) JudgeMenuEdit(menu game.Menu) (game.Edit, error) {
	engine, edit := r.EngineMenu(), game.Edit{Tool: game.ToolSaveMenu}
	if len(engine) == 0 {
		return edit, nil
	}
	stock := r.View.Me.Inventory
	if r.View.Policy != nil {
		edit.Before, edit.After = r.View.ForecastMenu(engine, stock), r.View.ForecastMenu(menu, stock)
	}
	for _, item := range menu {
		if err := r.checkModelsDish(item, engine); err != nil {
			return edit, err
		}
	}
	if r.Settings.ChefDecides || r.View.Policy == nil {
		return edit, nil
	}
	return edit, r.checkLoss(edit, edit.Before.Revenue*discount(engine, menu))
}

func (r Rules) checkModelsDish(item game.MenuItem, engine game.Menu) error {
	price := engine.Price(item.Name)
	if r.Settings.ChefDecides {
		if recipe, _ := r.View.Catalogue.Recipe(item.Name); price == 0 && !r.View.Me.Inventory.Covers(recipe.Ingredients) {
			return fmt.Errorf("the stock does not cover %s", item.Name)
		}
		return nil
	}
	least, most := slices.Min(engine.Prices())/2, game.MaxPrice // for a dish that the model added
	if price > 0 {
		least, most = r.PriceRange(price)
	}
	if item.Price < least || item.Price > most {
		return fmt.Errorf("%d for %s is outside the %d to %d that MAX_EDIT_PRICE allows", item.Price, item.Name, least, most)
	}
	return nil
}

// PriceRange is how far a model may move one of the engine's prices.
func (r Rules) PriceRange(planned int) (least, most int) {
	play := r.Settings.Limits.EditPrice * float64(planned)
	return int(math.Floor(float64(planned) - play)), int(math.Ceil(float64(planned) + play))
}

// discount is the share of the engine's prices that a menu gives away. The
// forecast is nearly flat around the engine's prices, so it would pass a deep
// cut, whose cost is certain, for the sake of customers who are not.
func discount(engine, menu game.Menu) float64 {
	asked, off := 0, 0
	for _, item := range engine {
		asked += item.Price
		if price := menu.Price(item.Name); price > 0 {
			off += item.Price - price
		}
	}
	return float64(max(off, 0)) / float64(max(asked, 1))
}

// checkLoss holds the turn's edits together to one allowance. An edit counts
// for its forecast loss, or for what it surely gives up if that is more.
func (r Rules) checkLoss(edit game.Edit, surely float64) error {
	loss := max(edit.Before.Profit()-edit.After.Profit(), surely)
	for _, earlier := range r.View.EditsBesides(edit.Tool) {
		loss += max(earlier.Before.Profit()-earlier.After.Profit(), 0)
	}
	// The lesser profit, since a poor auction leaves less to lose than was planned.
	allowed := r.Settings.Limits.EditLoss * max(min(r.View.Plan.Forecast.Profit(), edit.Before.Profit()), 0)
	if loss <= allowed+1e-6 {
		return nil
	}
	return fmt.Errorf("this turn's edits would lower the expected profit by %.0f, and MAX_EDIT_LOSS allows %.0f", loss, allowed)
}
