package chef

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// The model words a menu in one way, as a game.MenuEdit, whether it asks about it,
// proposes it or saves it. Only the judge differs: nobody, the engine, or package money.

func whatIfTool(view state.View) llm.Tool {
	return llm.Tool{
		Name: strategy.QuestionTool, Description: strategy.QuestionHelp, Schema: strategy.QuestionSchema(),
		Run: func(_ context.Context, arguments json.RawMessage) (string, error) {
			var question strategy.Question
			if err := json.Unmarshal(arguments, &question); err != nil {
				return "", err
			}
			answer, err := question.Ask(*view.Snapshot)
			encoded, _ := json.Marshal(answer) // strings and integers
			return string(encoded), err
		},
	}
}

// proposeTool puts a menu on the board, and whoever plans the turn then plans it again.
func (a Adviser) proposeTool(view state.View) llm.Tool {
	return llm.Tool{
		Name: "propose_menu", Description: "Offer the engine a menu to try.", Schema: game.MenuEditSchema(), Final: true,
		Run: func(ctx context.Context, arguments json.RawMessage) (string, error) {
			var edit game.MenuEdit
			if err := json.Unmarshal(arguments, &edit); err != nil {
				return "", err
			}
			menu, err := edit.Apply(view.Plan.RecipePool, view.Catalogue, view.Limits, nil)
			switch menu = view.Limits.FitMenu(menu, view.Catalogue); {
			case err != nil || ctx.Err() != nil:
				return "", cmp.Or(err, ctx.Err())
			case slices.Equal(menu, view.Plan.RecipePool):
				return "The engine's choice stands.", nil
			}
			a.Choices.InRound(view.Round, func(now *state.Choices) { now.Proposal = menu })
			return "Proposed " + menu.Shape() + ".", nil
		},
	}
}

// editTool is closed_bid or save_menu, which take edits in place of the game's own arguments.
func editTool(name game.Tool, apply func(context.Context, edit) (string, error)) llm.Tool {
	tool := llm.Tool{
		Name: string(name), Description: "Edit the engine's menu. {} keeps it.", Schema: game.MenuEditSchema(), Final: true,
		Run: func(ctx context.Context, arguments json.RawMessage) (string, error) {
			return apply(ctx, edit{name, arguments})
		},
	}
	if name == game.ToolClosedBid {
		type fields = map[string]game.Schema
		percent := game.Schema{Type: "number", Minimum: new(-100.0), Maximum: new(300.0)}
		exception := game.Schema{Type: "object", Properties: fields{"name": {Type: "string"}, "percent": percent}, Required: []string{"name", "percent"}}
		tool.Description = "Bid for more or less stock, in percent: for all ingredients, or for some by name. {} keeps the bids."
		tool.Schema = game.Schema{Type: "object", AdditionalProperties: new(false), Properties: fields{
			"stock_percent": percent, "ingredients": {Type: "array", Items: &exception},
		}}
	}
	return tool
}
