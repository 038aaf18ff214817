package chef

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/agents/internal/agent"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/play/guard/money"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// Adviser is the Chef's work with the model: one conversation a turn, with a step
// for each phase. It needs only a board, so the daemon and the tournament share it.
type Adviser struct {
	agent.Base
	Choices state.Writer[state.Choices]
	Notes   state.Writer[[]record.Note]
	Reviews state.Writer[[]state.Review]
	Model   *llm.Client
	Soul    func() string
}

// Review takes the step that is due in the board's phase, if any, and waits for the
// model. The engine's own choice must be on the board. Send makes an edited call.
func (a Adviser) Review(ctx context.Context, send func(game.Call) error) {
	if due, ok := a.nextStep(a.Board.View()); ok {
		a.take(ctx, due, func(_ context.Context, e edit) (string, error) { return a.apply(a.Board.View(), e, send) })
	}
}

// talk is the turn's conversation, as the board keeps it.
type talk struct {
	Asked game.Phase `json:"asked"` // the last phase that the model was asked about
	llm.Conversation
}

func talkIn(choices state.Choices) talk {
	var t talk
	if json.Unmarshal(choices.Conversation, &t) != nil {
		return talk{} // none yet
	}
	return t
}

// keep saves the conversation, unless it has moved on to a later phase without this step.
func (a Adviser) keep(round int, t talk) {
	saved, _ := json.Marshal(t) // only strings
	a.Choices.InRound(round, func(now *state.Choices) {
		if !t.Asked.Before(talkIn(*now).Asked) {
			now.Conversation = saved
		}
	})
}

// step is one phase's question, ready to be put.
type step struct {
	view state.View
	talk talk
}

// nextStep returns the phase's step, once. The board notes that it was asked, so a restart does not ask again.
func (a Adviser) nextStep(view state.View) (_ step, due bool) {
	settings := a.Settings.Get()
	if !a.Model.EnabledFor(a.Name) || settings.Paused {
		return step{}, false
	}
	a.remember()
	t := talkIn(view.Choices)
	if !t.Asked.Before(view.Phase) {
		return step{}, false
	}
	question := question(a.rules(view))
	if question == "" {
		return step{}, false
	}
	t.Asked = view.Phase
	a.keep(view.Round, t)
	if len(t.Messages) == 0 {
		question = briefing(a.Board.View()) + "\n" + question
	}
	t.Say(question)
	return step{view, t}, true
}

// take puts a step's question, and records who had the last word on its phase.
func (a Adviser) take(ctx context.Context, s step, apply func(context.Context, edit) (string, error)) {
	t := s.talk
	action, tools := "analysis", []llm.Tool{whatIfTool(s.view), a.proposeTool(s.view)}
	t.System, t.Rounds = a.Soul(), 3 // two looks at what_if, and the answer
	switch t.Asked {
	case game.ClosedBid:
		action, tools, t.Rounds = "bid_review", []llm.Tool{editTool(game.ToolClosedBid, apply)}, 2 // one more try after a refusal
	case game.Waiting:
		action, tools, t.Rounds = "menu_review", []llm.Tool{editTool(game.ToolSaveMenu, apply)}, 2
	}
	answer, err := a.Model.Converse(ctx, a.Name, &t.Conversation, tools...)
	last := t.Messages[len(t.Messages)-1] // the answer, or the result of the accepted call
	if err == nil && t.Asked != game.Speaking && last.ToolCallID == "" {
		err = errors.New("the model answered in words, and no call of its was accepted")
	}
	if err != nil {
		a.Decided(action, game.FromFallback, "the engine's choice stands: "+err.Error())
	} else {
		a.Decided(action, game.FromModel, llm.Clip(last.Content, 1000))
	}
	a.takeNotes(s.view.Moment, answer)
	a.keep(s.view.Round, t)
	a.remember()
}

// apply sends an edit, if it is within the limits. It returns what the model is told.
func (a Adviser) apply(view state.View, e edit, send func(game.Call) error) (string, error) {
	rules := a.rules(view)
	call, judged, err := e.expand(rules)
	if err != nil {
		a.Record(record.Step{Source: game.FromModel, Action: "edit", Arguments: e.arguments, Outcome: record.Blocked, Detail: err.Error()})
		return "", err
	}
	if call == nil {
		return "The engine's choice stands.", nil
	}
	if err := send(call); err != nil {
		return "", err
	}
	if saved, ok := call.(game.SaveMenu); ok && rules.Settings.ChefDecides {
		both, _ := json.Marshal(record.MenuChoice{ // names and numbers, for `cucina explain`
			Engine: record.ForecastMenu{Menu: rules.EngineMenu(), Forecast: judged.Before},
			Model:  record.ForecastMenu{Menu: saved.Items, Forecast: judged.After},
		})
		a.Record(record.Step{Source: game.FromModel, Action: record.MenuChoiceAction, Arguments: both, Outcome: record.Done, Detail: judged.Description})
	}
	a.Choices.InRound(view.Round, func(now *state.Choices) {
		now.Forecast, now.Edits = judged.After, append(now.EditsBesides(judged.Tool), judged)
	})
	gain := judged.After.Profit() - judged.Before.Profit()
	a.Log.Info("plan_edited", zap.String("tool", string(judged.Tool)), zap.String("edit", judged.Description), zap.Int("expected_gain", int(gain)))
	return fmt.Sprintf("Sent: %s. Expected profit %+.0f.", judged.Description, gain), nil
}

func (a Adviser) rules(view state.View) money.Rules {
	return money.Rules{View: view, Settings: a.Settings.Get()}
}
