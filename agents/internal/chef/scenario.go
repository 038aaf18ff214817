package chef

import (
	"context"
	"encoding/json"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/llm/scorecard"
	"github.com/brigata-di-cucina/cucina/internal/play/guard/money"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// Solve reviews the classic engine's bids or menu, with the scenario's note in
// the briefing, and says how the result differs. Nothing is sent.
func Solve(ctx context.Context, o Options, s scorecard.Scenario) (string, game.Source) {
	if !o.Model.Enabled() {
		return scorecard.Label(), game.FromRules
	}
	rules, changes := scenarioRules(o, s), scorecard.Label()
	question, tool, propose := auctionQuestion(rules), bidTool, expandAs[bidEdits]
	if s.Tool == game.ToolSaveMenu {
		question, tool, propose = menuQuestion(rules), menuTool, expandAs[menuEdits]
	}
	tool.Final = true
	tool.Run = func(_ context.Context, args json.RawMessage) (string, error) {
		call, err := propose(rules, args)
		if err == nil {
			changes = labelChanges(rules, call)
		}
		return "", err
	}
	conversation := &llm.Conversation{System: o.Soul(), Rounds: modelRounds}
	conversation.Say(briefing(rules.View) + "\n" + question)
	if _, err := review(ctx, o.Model, conversation, tool); err != nil {
		return changes, game.FromFallback
	}
	return changes, game.FromModel
}

func expandAs[E edits](rules money.Rules, args json.RawMessage) (game.Call, error) {
	var proposed E
	if err := json.Unmarshal(args, &proposed); err != nil {
		return nil, err
	}
	call, _, err := proposed.expand(rules)
	return call, err
}

// scenarioRules sets a turn in which every bid is won. Any expected loss is
// allowed, since the question is whether the model does as it was told.
func scenarioRules(o Options, s scorecard.Scenario) money.Rules {
	view, settings := o.Board.View(), o.Settings.Get()
	settings.Limits.EditSpend, settings.Limits.EditPrice, settings.Limits.EditLoss, settings.Limits.AuctionShare = 1, 0.2, 1, 0.2
	settings.ChefDecides = false
	view.Policy, _ = strategy.Fit("classic", strategy.Snapshot{Balance: view.Me.Balance, MaxAuctionShare: 0.1, Catalogue: view.Catalogue}) // it is built in
	view.Plan, view.Opening = new(view.Policy.Plan()), &view.Me.Balance
	view.Bids, view.RulesMenu, view.Forecast = view.Plan.Bids(), view.Plan.RecipePool, view.Plan.Forecast
	if s.Tool == game.ToolSaveMenu {
		view.Won, view.Me.Inventory = view.Plan.IngredientNeeds, view.Plan.IngredientNeeds
	}
	if s.Text != "" {
		view.Notes = []record.Note{{Key: "the owner says", Text: s.Text, LastTurn: view.Turn}}
	}
	return money.Rules{View: view, Settings: settings}
}

func labelChanges(rules money.Rules, call game.Call) string {
	var changes []string
	compare := func(name string, was, is int, less, more string) {
		if is < was {
			changes = append(changes, less+" "+name)
		} else if is > was {
			changes = append(changes, more+" "+name)
		}
	}
	switch call := call.(type) {
	case game.PlaceBids:
		for _, bid := range rules.EngineBids() {
			compare(bid.Ingredient, bid.Quantity, game.BidStock(call.Bids)[bid.Ingredient], "less", "more")
		}
	case game.SaveMenu:
		for _, item := range rules.EngineMenu() {
			if price := call.Items.Price(item.Name); price == 0 {
				changes = append(changes, "drop "+item.Name)
			} else {
				compare(item.Name, item.Price, price, "lower", "raise")
			}
		}
	}
	return scorecard.Label(changes...)
}
