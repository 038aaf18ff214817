package chef

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/play/guard/money"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
)

// The Chef's model has tools, so everything here is built from numbers and the
// game's own names: never from a restaurant's name, a message or an article.

const listLength = 12

var (
	percentSchema = game.Schema{Type: "number", Minimum: new(-100.0), Maximum: new(300.0)}
	namesSchema   = game.Schema{Type: "array", Items: &game.Schema{Type: "string"}}

	bidTool = llm.Tool{
		Name:        string(game.ToolClosedBid),
		Description: "Edit the engine's bids by percentages of their quantities: 10 is a tenth more, -10 a tenth less. {} keeps them.",
		Schema: objectSchema(map[string]game.Schema{
			"stock_percent": percentSchema,
			"ingredients": {Type: "array", Description: "Exceptions to stock_percent.", Items: new(objectSchema(
				map[string]game.Schema{"name": {Type: "string"}, "percent": percentSchema}, "name", "percent"))},
		}),
	}
	menuTool = llm.Tool{
		Name:        string(game.ToolSaveMenu),
		Description: "Edit the engine's menu: drop dishes, add dishes that the stock allows, scale prices. {} keeps it.",
		Schema: objectSchema(map[string]game.Schema{
			"drop": namesSchema,
			"add":  namesSchema,
			"prices": {Type: "array", Description: "Each is for one dish, or for a prestige band, or with neither for all.", Items: new(objectSchema(
				map[string]game.Schema{
					"dish": {Type: "string"}, "min_prestige": {Type: "number"}, "max_prestige": {Type: "number"}, "percent": percentSchema,
				}, "percent"))},
		}),
	}
)

func objectSchema(properties map[string]game.Schema, required ...string) game.Schema {
	return game.Schema{Type: "object", Properties: properties, Required: required, AdditionalProperties: new(false)}
}

// prompt builds a prompt line by line.
type prompt struct{ strings.Builder }

func (p *prompt) line(format string, values ...any) { fmt.Fprintf(p, format+"\n", values...) }

// list writes the first few items under a heading, or nothing if there are none.
func (p *prompt) list(heading string, items []string) {
	if len(items) == 0 {
		return
	}
	p.line("%s:", heading)
	for _, item := range items[:min(len(items), listLength)] {
		p.line("- %s", item)
	}
	if more := len(items) - listLength; more > 0 {
		p.line("- and %d more", more)
	}
}

func (p *prompt) forecast(f game.Forecast) {
	p.line("Expected: %.0f customers, %.0f served, revenue %.0f, spend %.0f, %.0f units wasted.", f.Customers, f.Served, f.Revenue, f.Spend, f.Waste)
}

// bands sums up a menu by prestige, which a menu of 280 dishes needs.
func (p *prompt) bands(catalogue *game.Catalogue, menu game.Menu) {
	const width = 20
	prices := make([][]int, 100/width)
	for _, item := range menu {
		recipe, _ := catalogue.Recipe(item.Name)
		band := min(max(recipe.Prestige-1, 0)/width, len(prices)-1)
		prices[band] = append(prices[band], item.Price)
	}
	for band, asked := range prices {
		if len(asked) > 0 {
			p.line("- prestige %d-%d: %s at %d to %d", band*width+1, (band+1)*width,
				english.Plural(len(asked), "dish", "dishes"), slices.Min(asked), slices.Max(asked))
		}
	}
}

// briefing opens the turn's conversation.
func briefing(view state.View) string {
	var p prompt
	plan, intel := view.Plan, view.Plan.CompetitiveIntel
	p.line("Turn %d. Our balance is %d.", view.Turn, view.Me.Balance)
	p.line("The %s engine plans %s:", plan.Policy, english.Plural(len(plan.RecipePool), "dish", "dishes"))
	p.bands(view.Catalogue, plan.RecipePool)
	p.forecast(plan.Forecast)
	if intel.Restaurants > 0 {
		p.line("We rank %d of %d, and the leader has %d. Rivals' median menu has %d dishes at %d. The mean winning bid is %.1f.",
			intel.Rank, intel.Restaurants, intel.LeaderBalance, intel.MedianMenuSize, intel.MedianDishPrice, intel.MeanWinningBid)
	}
	p.list("Most ordered", intel.PopularDishes)

	var facts, remembered []string
	for _, fact := range slices.Backward(intel.Facts) {
		facts = append(facts, fmt.Sprintf("turn %d, %s: %s x%.2g, confidence %.1f",
			fact.Turn, fact.Kind, strings.TrimSpace(string(fact.Subject)+" "+fact.Ingredient), fact.Factor, fact.Confidence))
	}
	p.list("The blog claims", facts)
	if last := view.LastSummary; last != nil {
		p.line("Last turn:\nTurn %d: %d orders (%.0f expected), %d served, revenue %d, costs %d, %d units wasted.",
			last.Turn, last.Orders, last.Forecast.Customers, last.Served, last.Revenue, last.Costs, last.Waste.Units())
	}
	for _, note := range view.Notes {
		if note.LastTurn >= view.Turn {
			remembered = append(remembered, note.Key+": "+note.Text)
		}
	}
	p.list("Your notes", remembered)
	return p.String()
}

func auctionQuestion(rules money.Rules) string {
	bids := rules.EngineBids()
	var p prompt
	p.line("Step 2: the auction. Bids are in for %d units of %d ingredients, costing %d of a budget of %d.",
		game.BidStock(bids).Units(), len(bids), game.BidCost(bids), rules.AuctionBudget())
	var rows []string
	for _, bid := range slices.SortedStableFunc(slices.Values(bids), func(a, b game.Bid) int { return b.Price*b.Quantity - a.Price*a.Quantity }) {
		rows = append(rows, fmt.Sprintf("%s: %d at %d", bid.Ingredient, bid.Quantity, bid.Price))
	}
	p.list("Largest", rows)
	p.line("Edits may move %.4g%% of the spend, and cost %.4g%% of the expected profit in the whole turn. Call closed_bid.",
		100*rules.Settings.Limits.EditSpend, 100*rules.Settings.Limits.EditLoss)
	return p.String()
}

func menuQuestion(rules money.Rules) string {
	var p prompt
	view, stock, menu := rules.View, rules.View.Me.Inventory, rules.EngineMenu()
	p.line("Step 3: the menu. We won %d of %d units, and hold %d. This menu is saved:", view.Won.Units(), game.BidStock(view.Bids).Units(), stock.Units())
	p.bands(view.Catalogue, menu)
	p.forecast(view.Forecast)

	recipes := slices.Clone(view.Catalogue.Recipes())
	slices.SortStableFunc(recipes, func(a, b game.Recipe) int { return stock.Portions(a.Ingredients) - stock.Portions(b.Ingredients) })
	var listed, possible []string
	for _, recipe := range recipes {
		row := fmt.Sprintf("%s | prestige %d | %d portions", recipe.Name, recipe.Prestige, stock.Portions(recipe.Ingredients))
		if price := menu.Price(recipe.Name); price > 0 {
			listed = append(listed, fmt.Sprintf("%s | price %d", row, price))
		} else if stock.Covers(recipe.Ingredients) {
			possible = append(possible, row)
		}
	}
	slices.Reverse(possible)
	p.list("On the menu, scarcest first", listed)
	p.list("Could be added", possible)
	p.line("A price may move by %.4g%%. Call save_menu.", 100*rules.Settings.Limits.EditPrice)
	return p.String()
}
