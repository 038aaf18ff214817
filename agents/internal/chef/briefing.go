package chef

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/play/guard/money"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// The Chef's model has tools, so everything here is built from numbers and the
// game's own names: never from a restaurant's name, a message or an article.
// Each request of a turn pays for the briefing again, so its lists are short.

const (
	rowBytes     = 240
	leadersShown = 3
	// A model that decides the menu needs more dishes to choose from than one that edits it.
	dishesToEdit, dishesToDecide = 5, 40
)

// prompt builds a prompt line by line.
type prompt struct{ strings.Builder }

func (p *prompt) line(format string, values ...any) { fmt.Fprintf(p, format+"\n", values...) }

// list writes the first rows under a heading, or nothing if there are none.
func (p *prompt) list(heading string, most int, rows []string) {
	if len(rows) > 0 {
		p.line("%s:", heading)
	}
	for _, row := range rows[:min(len(rows), most)] {
		p.line("- %s", llm.Clip(row, rowBytes))
	}
}

// briefing opens the turn's conversation.
func briefing(view state.View) string {
	var p prompt
	plan, intel := view.Plan, view.Plan.CompetitiveIntel
	p.line("Turn %d. Our balance is %d. The %s engine plans %s, and expects %.0f customers and a profit of %.0f.",
		view.Turn, view.Me.Balance, plan.Policy, plan.RecipePool.Shape(), plan.Forecast.Customers, plan.Forecast.Profit())
	if plan.Belief != nil {
		p.line("The profit is likely to be %.0f to %.0f.", plan.Belief.Profit[0], plan.Belief.Profit[1])
	}
	p.list("Its reasons", 6, slices.Concat(plan.Warnings, plan.Reasons))

	var past, facts, notes []string
	for _, r := range slices.Backward(view.Reviews) {
		if r.Turn < view.Turn {
			past = append(past, fmt.Sprintf("%d | %s | %s | %d | %s", r.Turn, r.Menu, cmp.Or(strings.Join(r.Changes, "; "), "none"), r.Expected, cmp.Or(r.Outcome, "unknown")))
		}
	}
	p.list("Past turns (turn | menu | your changes | expected profit | outcome)", reviewsKept, past)
	if view.Snapshot != nil {
		p.list(fmt.Sprintf("We rank %d of %d. The leading rivals last turn", intel.Rank, intel.Restaurants), leadersShown, leaders(*view.Snapshot))
	}
	for _, fact := range slices.Backward(intel.Facts) {
		facts = append(facts, fmt.Sprintf("turn %d: %s x%.2g", fact.Turn, strings.TrimSpace(string(fact.Subject)+" "+fact.Ingredient), fact.Factor))
	}
	p.list("The blog claims", 4, facts)
	for _, note := range view.Notes {
		if note.LastTurn >= view.Turn {
			notes = append(notes, note.Key+": "+note.Text)
		}
	}
	p.list("Your notes", maxNotes, notes)
	return p.String()
}

// leaders describes the menus of the richest rivals, as the last turn ended.
func leaders(s strategy.Snapshot) (rows []string) {
	if len(s.History) == 0 {
		return nil
	}
	last := s.History[len(s.History)-1]
	for _, rival := range slices.SortedStableFunc(slices.Values(last.Restaurants), func(a, b game.Restaurant) int { return b.Balance - a.Balance }) {
		if rival.ID == s.Self || len(rival.Menu) == 0 {
			continue
		}
		row := fmt.Sprintf("balance %d, %s", rival.Balance, rival.Menu.Shape())
		if meals, seen := last.Meals[rival.ID]; seen {
			row += fmt.Sprintf(", %d customers", len(meals))
		}
		rows = append(rows, row)
	}
	return rows
}

// question is the phase's step. It is empty while there is nothing to review, and
// whenever no answer could change anything.
func question(rules money.Rules) string {
	view, allowed := rules.View, rules.Settings.Limits
	switch view.Phase {
	case game.Speaking:
		// Only adaptive weighs a proposal, and it tries nothing before it has seen a turn.
		if view.Plan.Policy == "adaptive" && view.Snapshot != nil && len(view.Snapshot.History) > 0 && len(view.Plan.RecipePool) > 0 {
			return "Step 1: your analysis."
		}
	case game.ClosedBid:
		if game.Share(allowed.EditSpend, game.BidCost(view.EngineBids)) > 0 {
			return auctionQuestion(rules)
		}
	case game.Waiting:
		least, most := view.Limits.PriceRange()
		pricesFixed := least == most || allowed.EditPrice == 0 && !rules.Settings.ChefDecides
		if dishes := listable(view); view.MenuFinal && !view.NothingToCook && (len(dishes) > 1 || !pricesFixed) {
			return menuQuestion(rules, dishes)
		}
	}
	return ""
}

func auctionQuestion(rules money.Rules) string {
	var p prompt
	bids := rules.EngineBids()
	if verdict := rules.View.Plan.Proposal; verdict != nil {
		p.line("%s", verdict.Reason)
	}
	p.line("Step 2: the auction. Bids are in for %d units of %d ingredients, costing %d of a budget of %d.",
		game.BidStock(bids).Units(), len(bids), game.BidCost(bids), rules.AuctionBudget())
	var rows []string
	for _, bid := range slices.SortedStableFunc(slices.Values(bids), func(a, b game.Bid) int { return b.Price*b.Quantity - a.Price*a.Quantity }) {
		rows = append(rows, fmt.Sprintf("%s: %d at %d", bid.Ingredient, bid.Quantity, bid.Price))
	}
	p.list("Largest", 3, rows)
	p.line("Edits may move %.4g%% of the spend, and cost %.4g%% of the turn's expected profit.",
		100*rules.Settings.Limits.EditSpend, 100*rules.Settings.Limits.EditLoss)
	return p.String()
}

// listable is the dishes that the stock and the limits allow, with the most portions first.
func listable(view state.View) []game.Recipe {
	stock := view.Me.Inventory
	recipes := slices.DeleteFunc(slices.Clone(view.Catalogue.Recipes()), func(r game.Recipe) bool {
		return !stock.Covers(r.Ingredients) || !view.Limits.AllowsRecipe(r)
	})
	slices.SortStableFunc(recipes, func(a, b game.Recipe) int { return stock.Portions(b.Ingredients) - stock.Portions(a.Ingredients) })
	return recipes
}

func menuQuestion(rules money.Rules, dishes []game.Recipe) string {
	var p prompt
	view, menu := rules.View, rules.EngineMenu()
	p.line("Step 3: the menu. We won %d of %d units. The engine has saved %s, and expects %.0f customers, %.0f served and a profit of %.0f.",
		view.Won.Units(), game.BidStock(view.Bids).Units(), menu.Shape(), view.Forecast.Customers, view.Forecast.Served, view.Forecast.Profit())
	var rows []string
	for _, recipe := range dishes {
		rows = append(rows, fmt.Sprintf("%s | %d | %d | %d", recipe.Name, recipe.Prestige, view.Me.Inventory.Portions(recipe.Ingredients), menu.Price(recipe.Name)))
	}
	heading := fmt.Sprintf("The stock allows %d dishes. The first (name | prestige | portions | price, 0 if not listed)", len(dishes))
	if !rules.Settings.ChefDecides {
		p.list(heading, dishesToEdit, rows)
		p.line("A price may move by %.4g%%.", 100*rules.Settings.Limits.EditPrice)
		return p.String()
	}
	p.list(heading, dishesToDecide, rows)
	p.line("That is only advice on the menu, which you decide. %s", strings.Join(view.Limits.Describe(), " "))
	return p.String()
}
