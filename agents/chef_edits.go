package agents

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/board"
	"github.com/brigata-di-cucina/cucina/internal/config"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
)

// chefBaseline is the engine's own choice. Every edit is applied to it and
// measured against it, so edits cannot add up past a limit.
type chefBaseline struct {
	view   board.View
	limits config.Limits
	bids   []game.Bid
	budget int
}

// chefEdits is the arguments of one of the model's two tools.
type chefEdits interface {
	// expand turns the edits into the real call, which is nil if they change nothing.
	expand(chefBaseline) (game.Call, game.Edit, error)
}

// checkLoss holds the turn's edits together to one allowance.
func (b chefBaseline) checkLoss(edit game.Edit) error {
	loss := edit.Before.Profit() - edit.After.Profit()
	for _, earlier := range chefEditsBefore(edit.Tool, b.view.Edits) {
		loss += max(earlier.Before.Profit()-earlier.After.Profit(), 0)
	}
	// The lesser profit, since a poor auction leaves less to lose than was planned.
	allowed := b.limits.EditLoss * max(min(b.view.Plan.Forecast.Profit(), edit.Before.Profit()), 0)
	if loss <= allowed {
		return nil
	}
	return fmt.Errorf("this turn's edits would lower the expected profit by %.0f, and MAX_EDIT_LOSS allows %.0f", math.Ceil(loss), math.Floor(allowed))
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
	return game.PlaceBids{Bids: bids}, edit, base.checkLoss(edit)
}

// chefMenuEdits drops dishes, adds dishes and scales prices.
type chefMenuEdits struct {
	Drop   []string        `json:"drop"`
	Add    []string        `json:"add"`
	Prices []chefPriceEdit `json:"prices"`
}

// chefPriceEdit scales one dish, or else every dish in a band of prestige.
type chefPriceEdit struct {
	Dish        string  `json:"dish"`
	MinPrestige float64 `json:"min_prestige"`
	MaxPrestige float64 `json:"max_prestige"`
	Percent     float64 `json:"percent"`
}

func (e chefMenuEdits) expand(base chefBaseline) (game.Call, game.Edit, error) {
	stock := base.view.Me.Inventory
	engine := base.view.Policy.Menu(stock)
	menu, err := e.chooseDishes(base.view, engine)
	if err == nil {
		menu, err = e.scalePrices(base, menu)
	}
	if err != nil || slices.Equal(menu, engine) {
		return nil, game.Edit{}, err
	}
	edit := game.Edit{
		Tool:        game.ToolSaveMenu,
		Description: chefDescribeMenuEdit(engine, menu),
		Before:      chefForecastMenu(base.view, engine, stock),
		After:       chefForecastMenu(base.view, menu, stock),
	}
	return game.SaveMenu{Items: menu}, edit, base.checkLoss(edit)
}

func (e chefMenuEdits) chooseDishes(view board.View, engine game.Menu) (game.Menu, error) {
	menu := slices.Clone(engine)
	for _, name := range e.Drop {
		recipe, err := chefOnMenu(view.Catalogue, engine, name)
		if err != nil {
			return nil, err
		}
		menu = slices.DeleteFunc(menu, func(item game.MenuItem) bool { return item.Name == recipe.Name })
	}
	for _, name := range e.Add {
		recipe, known := view.Catalogue.Dish(name)
		switch {
		case !known:
			return nil, fmt.Errorf("there is no recipe named %q", llm.Clip(name, 120))
		case !view.Me.Inventory.Covers(recipe.Ingredients):
			return nil, fmt.Errorf("%q needs %s, which we lack", recipe.Name, strings.Join(view.Me.Inventory.Missing(recipe.Ingredients).Names(), ", "))
		case menu.Price(recipe.Name) == 0 && len(engine) > 0:
			menu = append(menu, game.MenuItem{Name: recipe.Name, Price: cmp.Or(engine.Price(recipe.Name), chefPriceLike(view.Catalogue, engine, recipe))})
		}
	}
	if len(menu) == 0 {
		return nil, errors.New("the menu must keep at least one dish")
	}
	return menu, nil
}

// scalePrices lets a later edit of a dish replace an earlier one, not compound it.
func (e chefMenuEdits) scalePrices(base chefBaseline, menu game.Menu) (game.Menu, error) {
	scaled := slices.Clone(menu)
	for _, edit := range e.Prices {
		if most := 100 * base.limits.EditPrice; math.Abs(edit.Percent) > most+1e-9 {
			return nil, fmt.Errorf("a price may move by %.4g%% under MAX_EDIT_PRICE, not %.4g%%", most, edit.Percent)
		}
		covers, err := edit.covers(base.view.Catalogue, menu)
		if err != nil {
			return nil, err
		}
		for i, item := range menu {
			if recipe, _ := base.view.Catalogue.Recipe(item.Name); covers(recipe) {
				scaled[i].Price = min(max(item.Price+int(float64(item.Price)*edit.Percent/100), 1), game.MaxPrice)
			}
		}
	}
	return scaled, nil
}

func (e chefPriceEdit) covers(catalogue *game.Catalogue, menu game.Menu) (func(game.Recipe) bool, error) {
	if e.Dish == "" {
		return func(r game.Recipe) bool {
			return float64(r.Prestige) >= e.MinPrestige && float64(r.Prestige) <= cmp.Or(e.MaxPrestige, math.Inf(1))
		}, nil
	}
	dish, err := chefOnMenu(catalogue, menu, e.Dish)
	return func(r game.Recipe) bool { return r.Name == dish.Name }, err
}

func chefOnMenu(catalogue *game.Catalogue, menu game.Menu, name string) (game.Recipe, error) {
	recipe, _ := catalogue.Dish(name)
	if menu.Price(recipe.Name) == 0 {
		return recipe, fmt.Errorf("%q is not on the menu", llm.Clip(name, 120))
	}
	return recipe, nil
}

// chefPriceLike prices a dish as the menu does the one nearest to it in prestige.
func chefPriceLike(catalogue *game.Catalogue, menu game.Menu, recipe game.Recipe) int {
	distance := func(item game.MenuItem) int {
		other, _ := catalogue.Recipe(item.Name)
		return max(other.Prestige-recipe.Prestige, recipe.Prestige-other.Prestige)
	}
	return slices.MinFunc(menu, func(a, b game.MenuItem) int { return distance(a) - distance(b) }).Price
}

func chefDescribeMenuEdit(engine, menu game.Menu) string {
	var added, raised, lowered int
	for _, item := range menu {
		switch was := engine.Price(item.Name); {
		case was == 0:
			added++
		case item.Price > was:
			raised++
		case item.Price < was:
			lowered++
		}
	}
	var parts []string
	note := func(n int, one, many string) {
		if n > 0 {
			parts = append(parts, chefCount(n, one, many))
		}
	}
	note(len(engine)+added-len(menu), "dish dropped", "dishes dropped")
	note(added, "dish added", "dishes added")
	note(raised, "price raised", "prices raised")
	note(lowered, "price lowered", "prices lowered")
	return cmp.Or(strings.Join(parts, ", "), "dishes reordered")
}

func chefCount(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
