package scorecard

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// giveUpAfter is how many questions may go unanswered before any is answered.
const giveUpAfter = 3

// Solver answers a scenario as its agent would in a match, with a Label and its
// source. The model is off when the rules are scored alone.
type Solver func(ctx context.Context, s Scenario, model *llm.Client, settings config.Settings) (string, game.Source)

// Outcome is what came of the model in one scenario.
type Outcome string

// The outcomes. After the last two the rules answer, which is a fallback.
const (
	NotAsked   Outcome = "not_asked"
	Right      Outcome = "right"
	Wrong      Outcome = "wrong"
	Unusable   Outcome = "unusable"   // the agent did not use the reply
	Unanswered Outcome = "unanswered" // there was an error, or no reply in time
)

// Result is one scenario's answers.
type Result struct {
	Agent    game.Agent `json:"agent"`
	Scenario int        `json:"scenario"`
	Text     string     `json:"text,omitempty"`
	Want     string     `json:"want"`
	ByRules  string     `json:"by_rules"`
	Got      string     `json:"got"` // with the model, after any fallback
	Outcome  Outcome    `json:"outcome"`
	Model    string     `json:"model,omitempty"` // the one that answered, as the server names it
	Reply    string     `json:"reply,omitempty"` // the model's last
	Error    string     `json:"error,omitempty"`
	Latency  int        `json:"latency_ms"`
	Tokens   int        `json:"tokens"`
}

// Run answers the scenarios one at a time, by rules and then with the model.
// If ctx ends, the card has the results so far. The cache may be nil.
func Run(ctx context.Context, settings config.Settings, cache *llm.Cache, scenarios []Scenario, solve Solver, progress func()) (Card, error) {
	var (
		calls   modelCalls
		results []Result
	)
	settings.LLM.MatchTokens = 0 // this is no match, and a spent budget would be scored as the model's failure
	model := llm.New(llm.Options{
		Settings: config.NewLive(settings), Journal: &calls, Cache: cache,
		Moment: func() game.Moment { return game.Moment{Turn: len(results)} }, // each scenario has a turn's tokens
	})
	asked, answered := 0, false
	for _, s := range scenarios {
		result := Result{Agent: s.Agent, Scenario: s.Number, Text: s.Text, Want: s.Want}
		result.ByRules, _ = solve(ctx, s, nil, settings)
		var source game.Source
		calls = nil
		if result.Got, source = solve(ctx, s, model, settings); ctx.Err() != nil {
			break
		}
		result.judge(source, calls)
		results = append(results, result)
		progress()

		if result.Outcome != NotAsked {
			asked++
		}
		if answered = answered || result.Model != ""; asked == giveUpAfter && !answered {
			return Card{}, fmt.Errorf("the model answered none of the first %d questions (%s); try `cucina doctor`, or --patient if it is slow", asked, firstError(results))
		}
	}
	card := NewCard(settings.LLM.Model, results)
	card.Usage = model.Usage()
	if cost, priced := llm.Cost(settings.LLM, card.Usage.Prompt, card.Usage.Completion); priced {
		card.Cost = &cost
	}
	return card, nil
}

func (r *Result) judge(source game.Source, calls modelCalls) {
	var took time.Duration
	for _, call := range calls {
		took, r.Tokens = took+call.Took, r.Tokens+call.PromptTokens+call.CompletionTokens
		r.Model, r.Reply, r.Error = call.Model, call.Reply, call.Error
	}
	r.Latency = int(took.Milliseconds())
	switch {
	case source == game.FromRules:
		r.Outcome = NotAsked
	case source == game.FromModel && r.Got == r.Want:
		r.Outcome = Right
	case source == game.FromModel:
		r.Outcome = Wrong
	case r.Model != "":
		r.Outcome = Unusable
	default:
		r.Outcome = Unanswered
	}
}

// modelCalls is a journal that keeps only requests to the model.
type modelCalls []record.ModelCall

func (m *modelCalls) Add(r record.Record) {
	if call, ok := r.(record.ModelCall); ok {
		*m = append(*m, call)
	}
}

func firstError(results []Result) string {
	return results[max(slices.IndexFunc(results, func(r Result) bool { return r.Error != "" }), 0)].Error
}
