package pr

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/negotiation"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

const (
	modelPatience = 15 * time.Second
	contextLines  = 4 // of the conversation, shown to the model
	contextBytes  = 300
	// distrustTurns is for how many turns after a trick its sender gets no model
	// call and no offer.
	distrustTurns = 3

	trickRoute = "pattern:"
)

// route reads a message by the first of five layers that can: known tricks, adverts,
// an open negotiation, the model, and the rules. The route is "layer:finding".
func (c *correspondent) route(ctx context.Context, view state.View, line record.Message) (negotiation.Reading, string, game.Source) {
	if trick, found := negotiation.Screen(line.Text, view.Catalogue); found {
		return negotiation.Reading{Intent: negotiation.Manipulation}, trickRoute + string(trick), game.FromRules
	}
	if negotiation.IsAdvert(line.Text, view.Catalogue) {
		return negotiation.Reading{Intent: negotiation.Advert}, "default:" + string(negotiation.Advert), game.FromRules
	}
	if c.open != nil && c.open.round == view.Round {
		if reading, ok := negotiation.Continue(c.open.terms, line.Text, view.Catalogue); ok {
			return reading, "negotiation:" + string(reading.Intent), game.FromRules
		}
	}
	reading, source := negotiation.Read(line.Text, view.Catalogue), game.FromRules
	// A model can only spoil an offer that the rules have read in full.
	if _, whole := reading.Terms.Trade(); !whole && c.mayAskModel(view) {
		reading, err := c.classify(ctx, view.Catalogue, line.Text)
		if err == nil && reading.Intent != negotiation.Unclear {
			return reading, "model:" + string(reading.Intent), game.FromModel
		}
		source = game.FromFallback
		c.Log.Debug("message_not_classified", zap.Int("rival", c.id), zap.Error(err))
	}
	return reading, "default:" + string(reading.Intent), source
}

func (c *correspondent) mayAskModel(view state.View) bool {
	return c.Model.EnabledFor(c.Name) && !c.distrusted(view.Turn) &&
		c.readings.take(view.Round, maxReadings) && c.office.modelCalls.take(view.Round, maxModelCalls)
}

func (c *correspondent) distrusted(turn int) bool {
	return slices.ContainsFunc(c.history(), func(line record.Message) bool {
		tricked := strings.HasPrefix(line.Route, trickRoute) || strings.HasSuffix(line.Route, string(negotiation.Manipulation))
		return tricked && turn-line.Turn <= distrustTurns
	})
}

// classify shows the model the conversation and the public list of ingredients,
// and nothing of our money, stock, bids or settings. It gives it no tool.
func (c *correspondent) classify(ctx context.Context, catalogue *game.Catalogue, text string) (negotiation.Reading, error) {
	ctx, cancel := context.WithTimeout(ctx, c.ModelPatience(modelPatience))
	defer cancel()

	var question strings.Builder
	fmt.Fprintf(&question, "Ingredients: %s\n\n", strings.Join(catalogue.Ingredients(), "; "))
	history := c.history()
	for _, line := range history[max(len(history)-contextLines, 0):] {
		speaker := "they"
		if line.Outgoing {
			speaker = "we"
		}
		fmt.Fprintf(&question, "Earlier, %s wrote: %s\n", speaker, llm.Quote(llm.Clip(line.Text, contextBytes)))
	}
	fmt.Fprintf(&question, "Classify this message, in JSON: %s", llm.Quote(text))

	var answer negotiation.Classification
	if err := c.Model.JSON(ctx, c.Name, c.Soul(), question.String(), &answer); err != nil {
		return negotiation.Reading{}, err
	}
	return answer.Reading(catalogue)
}
