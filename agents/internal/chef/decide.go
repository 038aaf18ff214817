package chef

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/play/guard/money"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// With CHEF_AUTHORITY=decide the engine's menu is only advice. The model may
// write its own, or make edits of any size.

// dishesShown is how many dishes the model sees by name when it decides.
const dishesShown = 40

// decideTool takes the game's own "items", and edits too, since a menu of 280
// dishes is more than a model can write in a waiting phase.
func decideTool() llm.Tool {
	fields := maps.Clone(menuTool.Schema.Properties)
	fields["items"] = game.Schema{Type: "array", Description: "The whole menu, in place of the engine's.", Items: new(objectSchema(
		map[string]game.Schema{"name": {Type: "string"}, "price": {Type: "integer", Minimum: new(1.0)}}, "name", "price"))}
	return llm.Tool{
		Name:        menuTool.Name,
		Description: "Set the menu. Write your own in items, or change the engine's with drop, add and prices. {} takes the engine's as it is.",
		Schema:      objectSchema(fields),
	}
}

func decideQuestion(rules money.Rules) string {
	var p prompt
	view, stock, advice := rules.View, rules.View.Me.Inventory, rules.EngineMenu()
	p.line("Step 3: the menu, which you decide. We won %d of %d units, and hold %d. The engine advises:",
		view.Won.Units(), game.BidStock(view.Bids).Units(), stock.Units())
	p.bands(view.Catalogue, advice)
	p.forecast(view.Forecast)

	recipes := slices.DeleteFunc(slices.Clone(view.Catalogue.Recipes()), func(recipe game.Recipe) bool {
		return !stock.Covers(recipe.Ingredients) || !view.Limits.AllowsRecipe(recipe)
	})
	slices.SortStableFunc(recipes, func(a, b game.Recipe) int { return stock.Portions(b.Ingredients) - stock.Portions(a.Ingredients) })
	shown := recipes[:min(len(recipes), dishesShown)]
	p.line("The stock allows %d dishes. The %d with the most portions:", len(recipes), len(shown))
	for _, recipe := range shown {
		advised := "not advised"
		if price := advice.Price(recipe.Name); price > 0 {
			advised = fmt.Sprint("advised at ", price)
		}
		p.line("- %s | prestige %d | %d portions | %s", recipe.Name, recipe.Prestige, stock.Portions(recipe.Ingredients), advised)
	}
	least, most := view.Limits.PriceRange()
	if view.Limits.MinMenuSize > 0 {
		p.line("The menu must have at least %d dishes.", view.Limits.MinMenuSize)
	}
	if view.Limits.MaxMenuSize > 0 {
		p.line("The menu may have at most %d dishes.", view.Limits.MaxMenuSize)
	}
	p.line("Prices may be from %d to %d. Call save_menu.", least, most)
	return p.String()
}

// writtenMenu gives the model's dishes the catalogue's spelling, and prices within the limits.
func writtenMenu(view state.View, items game.Menu) (menu game.Menu, err error) {
	least, most := view.Limits.PriceRange()
	for _, item := range items {
		recipe, err := cookable(view, item.Name)
		if err != nil {
			return nil, err
		}
		if menu.Price(recipe.Name) == 0 {
			menu = append(menu, game.MenuItem{Name: recipe.Name, Price: min(max(item.Price, least), most)})
		}
	}
	return menu, nil
}

// recordMenus stores the model's menu beside the engine's, for `cucina explain`.
func (c *chef) recordMenus(engine, model game.Menu, edit game.Edit) {
	both, _ := json.Marshal(record.MenuChoice{ // names and numbers
		Engine: record.ForecastMenu{Menu: engine, Forecast: edit.Before},
		Model:  record.ForecastMenu{Menu: model, Forecast: edit.After},
	})
	c.Record(record.Step{Source: game.FromModel, Action: record.MenuChoiceAction, Arguments: both, Outcome: record.Done, Detail: edit.Description})
}
