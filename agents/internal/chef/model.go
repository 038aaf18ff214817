package chef

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// modelRounds gives the model one more try after a refusal.
const modelRounds = 2

// talk is the turn's conversation, as the board's Tally keeps it.
type talk struct {
	Asked game.Phase `json:"asked"` // the last phase that the model was asked about
	llm.Conversation
}

func talkOf(view state.View) talk {
	var t talk
	if json.Unmarshal(view.Conversation, &t) != nil {
		return talk{} // none yet
	}
	return t
}

func (c *chef) keepTalk(t talk) {
	saved, _ := json.Marshal(t) // only strings
	c.choose(func(now *state.Choices) { now.Conversation = saved })
}

// consult asks the model about this phase, once, after the engine's choice has
// reached the server.
func (c *chef) consult() {
	view, ok := c.current()
	if !ok || !c.Model.Enabled() || c.Settings.Get().Paused {
		return
	}
	ctx, t := c.phase.ctx, talkOf(view)
	if !t.Asked.Before(c.phase.name) {
		return
	}
	question, tools := c.question(view)
	if question == "" {
		return
	}
	t.Asked = c.phase.name
	c.keepTalk(t)
	if len(t.Messages) == 0 {
		question = briefing(view) + "\n" + question
	}
	t.System, t.Rounds = c.Soul(), modelRounds
	t.Say(question)
	c.self.Go(func() {
		answer, err := review(ctx, c.Model, &t.Conversation, tools...)
		c.self.Post(func() { c.keepReview(view, t, answer, err) })
	})
}

// review has the model answer. Words in place of a call change nothing, so they count as no answer.
func review(ctx context.Context, model *llm.Client, conversation *llm.Conversation, tools ...llm.Tool) (string, error) {
	answer, err := model.Converse(ctx, game.Chef, conversation, tools...)
	if err == nil && len(tools) > 0 && conversation.Messages[len(conversation.Messages)-1].ToolCallID == "" {
		return answer, errors.New("the model answered in words, and no call of its was accepted")
	}
	return answer, err
}

// question is empty while there is nothing to review.
func (c *chef) question(view state.View) (string, []llm.Tool) {
	switch phase := c.phase.name; {
	case phase == game.Speaking:
		return "Step 1: give your analysis.", nil
	case phase == game.ClosedBid && view.EngineBids != nil:
		return auctionQuestion(c.rules(view)), []llm.Tool{editTool[bidEdits](c, bidTool)}
	case phase == game.Waiting && view.MenuFinal && !view.NothingToCook:
		if c.Settings.Get().ChefDecides {
			return decideQuestion(c.rules(view)), []llm.Tool{editTool[menuEdits](c, decideTool())}
		}
		return menuQuestion(c.rules(view)), []llm.Tool{editTool[menuEdits](c, menuTool)}
	}
	return "", nil
}

// editTool makes a tool hand its edits to the Chef, and wait for the verdict. They
// go through the mailbox, so that they cannot cross with a retry or a change of stock.
func editTool[E edits](c *chef, tool llm.Tool) llm.Tool {
	tool.Final = true
	tool.Run = func(ctx context.Context, args json.RawMessage) (string, error) {
		var proposed E
		if err := json.Unmarshal(args, &proposed); err != nil {
			return "", err
		}
		var result string
		verdict := make(chan error, 1)
		c.self.Post(func() {
			var err error
			result, err = c.consider(ctx, proposed)
			verdict <- err
		})
		select {
		case err := <-verdict:
			return result, err
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
	return tool
}

// consider expands the model's edits, and sends them if they are within the limits.
func (c *chef) consider(ctx context.Context, proposed edits) (result string, err error) {
	view, ok := c.current()
	if !ok || ctx.Err() != nil {
		return "", errors.New("the phase is over, or its plan is being made again")
	}
	c.phase.edits = nil
	call, edit, err := proposed.expand(c.rules(view))
	if err != nil {
		arguments, _ := json.Marshal(proposed) // they came from JSON
		c.Record(record.Step{Source: game.FromModel, Action: "edit", Arguments: arguments, Outcome: record.Blocked, Detail: err.Error()})
		return "", err
	}
	if call == nil {
		return "The engine's choice stands.", nil
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if _, err := c.Guard.Do(ctx, guard.Request{Agent: c.Name, Source: game.FromModel, Call: call}); err != nil {
		if gameapi.MayHaveHappened(err) {
			// Either version may now be on the server. Make it the known one.
			c.phase.redo = game.FromFallback
			c.retryLater()
		}
		return "", err
	}
	if ofMenu, ok := proposed.(menuEdits); ok {
		c.phase.edits = &ofMenu
	}
	if saved, ok := call.(game.SaveMenu); ok && c.Settings.Get().ChefDecides {
		c.recordMenus(c.rules(view).EngineMenu(), saved.Items, edit)
	}
	c.choose(func(now *state.Choices) {
		now.Forecast, now.Edits = edit.After, append(now.EditsBesides(edit.Tool), edit)
	})
	gain := edit.After.Profit() - edit.Before.Profit()
	c.log().Info("plan_edited", zap.String("tool", string(edit.Tool)), zap.String("edit", edit.Description), zap.Int("expected_gain", int(gain)))
	return fmt.Sprintf("Sent: %s. Expected profit %+.0f.", edit.Description, gain), nil
}

// keepReview records who had the last word on a phase, and keeps what was said.
func (c *chef) keepReview(asked state.View, t talk, answer string, err error) {
	action := map[game.Phase]string{game.Speaking: "analysis", game.ClosedBid: "bid_review", game.Waiting: "menu_review"}[t.Asked]
	if err != nil {
		c.Decided(action, game.FromFallback, "the engine's choice stands: "+err.Error())
	} else {
		lastWord := t.Messages[len(t.Messages)-1].Content // the answer, or the result of the accepted call
		c.Decided(action, game.FromModel, llm.Clip(lastWord, 1000))
	}
	c.takeNotes(asked.Moment, answer)
	// If the next phase has been asked about already, the conversation has moved on without this one.
	if now := c.Board.View(); now.Round == asked.Round && talkOf(now).Asked == t.Asked {
		c.keepTalk(t)
	}
}
