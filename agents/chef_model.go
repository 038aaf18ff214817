package agents

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/record"
	"github.com/brigata-di-cucina/cucina/internal/state"
)

// chefRounds gives the model one more try after a refusal.
const chefRounds = 2

// chefTalk is the turn's conversation, as the board's Tally keeps it.
type chefTalk struct {
	Asked game.Phase `json:"asked"` // the last phase that the model was asked about
	llm.Conversation
}

// chefProposal is a tool call of the model. It comes through the mailbox, so
// that it cannot cross with a retry or a change of stock.
type chefProposal struct {
	ctx     context.Context
	edits   chefEdits
	verdict chan<- chefVerdict
}

type chefVerdict struct {
	result string
	err    error
}

// chefReview is how one phase of the conversation ended.
type chefReview struct {
	view   state.View
	talk   chefTalk
	answer string
	err    error
}

func chefTalkOf(view state.View) chefTalk {
	var talk chefTalk
	if json.Unmarshal(view.Conversation, &talk) != nil {
		return chefTalk{} // none yet
	}
	return talk
}

func (c *chef) keepTalk(round int, talk chefTalk) {
	saved, _ := json.Marshal(talk) // only strings
	c.Board.Choices.InRound(round, func(v *state.Choices) { v.Conversation = saved })
}

// consult asks the model about this phase, once, after the engine's choice has
// reached the server.
func (c *chef) consult() {
	view, ok := c.current()
	if !ok || !c.Model.Enabled() {
		return
	}
	orders, talk := c.orders, chefTalkOf(view)
	if !talk.Asked.Before(orders.view.Phase) {
		return
	}
	question, tools := c.question(orders.view.Phase, view)
	if question == "" {
		return
	}
	talk.Asked = orders.view.Phase
	c.keepTalk(view.Round, talk)

	c.self.Go(func() {
		if len(talk.Messages) == 0 {
			question = chefBriefing(view, orders.notes, c.notebook.recall(orders.ctx, c.member, view.Moment)) + "\n" + question
		}
		talk.System, talk.Rounds = c.Souls.Get(game.Chef), chefRounds
		talk.Say(question)
		answer, err := c.Model.Converse(orders.ctx, game.Chef, &talk.Conversation, tools...)
		c.self.Send(chefReview{view: view, talk: talk, answer: answer, err: err})
	})
}

// question is empty while there is nothing to review.
func (c *chef) question(phase game.Phase, view state.View) (string, []llm.Tool) {
	switch {
	case phase == game.Speaking:
		return "Step 1: give your analysis.", nil
	case phase == game.ClosedBid && view.Bids != nil:
		return chefAuctionQuestion(c.baseline(view)), []llm.Tool{chefTool[chefBidEdits](c, chefBidTool)}
	case phase == game.Waiting && view.MenuFinal:
		if base := c.baseline(view); len(base.menu) > 0 {
			return chefMenuQuestion(base), []llm.Tool{chefTool[chefMenuEdits](c, chefMenuTool)}
		}
	}
	return "", nil
}

func (c *chef) baseline(view state.View) chefBaseline {
	if view.MenuFinal && c.engineMenu == nil { // after a restart
		c.engineMenu = view.Policy.Menu(view.Me.Inventory)
	}
	return chefBaseline{view: view, limits: c.Settings.Get().Limits, bids: c.engineBids(view), budget: c.budget(view), menu: c.engineMenu}
}

// chefTool makes a tool hand its edits to the Chef, and wait for the verdict.
func chefTool[E chefEdits](c *chef, tool llm.Tool) llm.Tool {
	tool.Final = true
	tool.Run = func(ctx context.Context, args json.RawMessage) (string, error) {
		var edits E
		if err := json.Unmarshal(args, &edits); err != nil {
			return "", err
		}
		verdicts := make(chan chefVerdict, 1)
		c.self.Send(chefProposal{ctx: ctx, edits: edits, verdict: verdicts})
		select {
		case verdict := <-verdicts:
			return verdict.result, verdict.err
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
	return tool
}

// consider expands a proposal, and sends it if it is within the limits.
func (c *chef) consider(proposal chefProposal) chefVerdict {
	view, ok := c.current()
	if !ok || proposal.ctx.Err() != nil {
		return chefVerdict{err: errors.New("the phase is over")}
	}
	c.menuEdits = nil
	call, edit, err := proposal.edits.expand(c.baseline(view))
	if err != nil {
		c.recordRefusal(view.Moment, proposal.edits, err)
		return chefVerdict{err: err}
	}
	if call == nil {
		return chefVerdict{result: "The engine's choice stands."}
	}
	ctx, cancel := context.WithTimeout(proposal.ctx, chefPatience)
	defer cancel()
	if err := c.send(ctx, game.FromModel, call); err != nil {
		if gameapi.MayHaveHappened(err) {
			// Either version may now be on the server. Make it the known one.
			c.redo = game.FromFallback
			c.retryLater()
		}
		return chefVerdict{err: err}
	}
	if edits, ok := proposal.edits.(chefMenuEdits); ok {
		c.menuEdits = &edits
	}
	c.Board.Choices.InRound(view.Round, func(v *state.Choices) {
		v.Forecast, v.Edits = edit.After, append(chefEditsBefore(edit.Tool, v.Edits), edit)
	})
	gain := edit.After.Profit() - edit.Before.Profit()
	c.log.Info("plan_edited", zap.String("tool", string(edit.Tool)), zap.String("edit", edit.Description), zap.Int("expected_gain", int(gain)))
	return chefVerdict{result: fmt.Sprintf("Sent: %s. Expected profit %+.0f.", edit.Description, gain)}
}

func (c *chef) recordRefusal(moment game.Moment, edits chefEdits, reason error) {
	arguments, _ := json.Marshal(edits) // they came from JSON
	c.Journal.Add(record.Step{
		Moment: moment, At: time.Now(), Agent: game.Chef, Source: game.FromModel,
		Action: "edit", Arguments: arguments, Outcome: record.Blocked, Detail: reason.Error(),
	})
}

// keepReview records who had the last word on a phase, and keeps what was said.
func (c *chef) keepReview(review chefReview) {
	action := map[game.Phase]string{game.Speaking: "analysis", game.ClosedBid: "bid_review", game.Waiting: "menu_review"}[review.talk.Asked]
	if review.err != nil {
		c.decided(action, game.FromFallback, "the engine's choice stands: "+review.err.Error())
	} else {
		c.decided(action, game.FromModel, llm.Clip(chefLastWord(review.talk), 1000))
		c.notebook.take(c.Journal, review.view.Moment, review.answer)
	}
	// If the next phase has been asked about already, the conversation has moved on without this one.
	if chefTalkOf(c.Board.View()).Asked == review.talk.Asked {
		c.keepTalk(review.view.Round, review.talk)
	}
}

// chefLastWord is the model's answer, or the result of its accepted call.
func chefLastWord(talk chefTalk) string { return talk.Messages[len(talk.Messages)-1].Content }
