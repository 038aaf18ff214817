package report

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// followWithin is how soon after an answer the agent acts on it. A later step
// belongs to a question that never reached the model.
const followWithin = 5 * time.Second

// Trace is a turn's conversations with the model.
type Trace struct {
	Match         string         `json:"match"`
	Turn          int            `json:"turn"`
	Conversations []Conversation `json:"conversations"`
}

// Conversation is an agent's requests about one matter. The Chef has one a turn.
type Conversation struct {
	Number   int        `json:"number"` // within the turn, from 1
	Agent    game.Agent `json:"agent"`
	Used     Use        `json:"used"`
	Tokens   int        `json:"tokens"`
	Cost     *float64   `json:"cost,omitempty"` // of the tokens, if their prices are set
	TookMs   int64      `json:"took_ms"`
	Requests []Request  `json:"requests"`
}

// Use says whether play followed the model's answers.
type Use string

// The uses.
const (
	Used       Use = "yes"
	NotUsed    Use = "no"
	PartlyUsed Use = "partly"
	UseUnknown Use = "unknown" // the agent recorded no step, as for a biography
)

// Request is one exchange with the model, and what came of it.
type Request struct {
	At               time.Time        `json:"at"`
	Phase            game.Phase       `json:"phase"`
	Model            string           `json:"model,omitempty"` // the one that answered
	Prompt           string           `json:"prompt"`
	NewInPrompt      string           `json:"new_in_prompt"` // what the conversation's last prompt did not begin with
	Reply            string           `json:"reply"`
	Tools            []ToolCall       `json:"tools"`
	PromptTokens     int              `json:"prompt_tokens"`
	CompletionTokens int              `json:"completion_tokens"`
	TookMs           int64            `json:"took_ms"`
	Error            string           `json:"error,omitempty"`
	Steps            []store.Decision `json:"steps"` // what the agent did next

	ended time.Time
	rival int // whose message it was about, if anyone's
}

// ToolCall is a call that the model asked for.
type ToolCall struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// TraceFilter chooses conversations. Its zero value is all of the latest turn that has any.
type TraceFilter struct {
	Turn   int
	Agent  game.Agent
	Number int
}

// ReadTrace reads stored conversations. A turn in which the model was not asked
// has none; only a Number that does not exist gives store.ErrNotFound.
func ReadTrace(ctx context.Context, q store.Query, filter TraceFilter) (trace Trace, err error) {
	trace = Trace{Match: q.Match.ID, Turn: filter.Turn}
	if trace.Turn == 0 {
		if trace.Turn, err = q.LastModelTurn(ctx, filter.Agent); err != nil {
			return Trace{}, err
		}
	}
	calls, err := q.ModelCalls(ctx, trace.Turn)
	if err != nil {
		return Trace{}, err
	}
	steps, err := q.ModelSteps(ctx, trace.Turn)
	if err != nil {
		return Trace{}, err
	}
	all := conversations(calls)
	slices.SortStableFunc(steps, func(a, b record.Step) int { return a.At.Add(a.Took).Compare(b.At.Add(b.Took)) }) // a call begins before its approval
	for _, step := range steps {
		attach(all, step)
	}
	trace.Conversations = []Conversation{}
	for _, c := range all {
		if (filter.Agent == "" || filter.Agent == c.Agent) && (filter.Number == 0 || filter.Number == c.Number) {
			sent := 0
			for _, request := range c.Requests {
				sent += request.PromptTokens
			}
			c.Used, c.Cost = c.use(), q.Cost(sent, c.Tokens-sent)
			trace.Conversations = append(trace.Conversations, c)
		}
	}
	if filter.Number != 0 && len(trace.Conversations) == 0 {
		return Trace{}, fmt.Errorf("conversation %d %w: turn %d has %s in all", filter.Number, store.ErrNotFound, trace.Turn, count(len(all), "conversation"))
	}
	return trace, nil
}

func conversations(calls []record.ModelCall) (all []Conversation) {
	for _, call := range calls {
		at := slices.IndexFunc(all, func(c Conversation) bool { return c.goesOnWith(call) })
		if at < 0 {
			at, all = len(all), append(all, Conversation{Number: len(all) + 1, Agent: call.Agent})
		}
		all[at].add(call)
	}
	return all
}

// goesOnWith reports whether a call repeats a request that failed, or adds to the last one.
func (c Conversation) goesOnWith(call record.ModelCall) bool {
	last := c.Requests[len(c.Requests)-1]
	switch {
	case call.Agent != c.Agent:
		return false
	case c.Agent == game.Chef:
		return true
	case last.Error != "":
		return question(call.Prompt) == question(last.Prompt) && call.At.Sub(last.ended) < followWithin
	}
	return len(call.Prompt) > len(last.Prompt) && strings.HasPrefix(call.Prompt, last.Prompt)
}

// question is a prompt without its system part, which changes with a server's dialect.
func question(prompt string) string {
	_, asked, _ := strings.Cut(prompt, "[user]\n")
	return asked
}

func (c *Conversation) add(call record.ModelCall) {
	request := Request{
		At: call.At, Phase: call.Phase, Model: call.Model, Prompt: call.Prompt, NewInPrompt: call.Prompt, Reply: call.Reply, Tools: toolCalls(call.ToolCalls),
		PromptTokens: call.PromptTokens, CompletionTokens: call.CompletionTokens, TookMs: call.Took.Milliseconds(),
		Error: call.Error, Steps: []store.Decision{}, ended: call.At.Add(call.Took),
	}
	if len(c.Requests) > 0 {
		request.NewInPrompt = withoutSharedStart(call.Prompt, c.Requests[len(c.Requests)-1].Prompt)
	}
	c.Requests = append(c.Requests, request)
	c.Tokens += call.PromptTokens + call.CompletionTokens
	c.TookMs += request.TookMs
}

func withoutSharedStart(text, earlier string) string {
	for line := range strings.Lines(earlier) {
		rest, shared := strings.CutPrefix(text, line)
		if !shared {
			break
		}
		text = rest
	}
	return text
}

func toolCalls(stored json.RawMessage) []ToolCall {
	var calls []struct{ Function ToolCall }
	_ = json.Unmarshal(stored, &calls) // it is empty when there were none
	tools := []ToolCall{}
	for _, call := range calls {
		tools = append(tools, call.Function)
	}
	return tools
}

// attach files a step under the request that it follows from: the latest of its
// agent's that fits what the step's arguments tell, and had ended by then.
func attach(all []Conversation, step record.Step) {
	about, _ := decode[struct {
		Read  string `json:"read"`         // the order or the message that was read
		Rival int    `json:"recipient_id"` // who wrote it, or is written to
	}](step)
	decision := store.NewDecision(step)
	var best *Request
	for _, c := range all {
		for i := range c.Requests {
			r, fits := &c.Requests[i], false
			switch recent := step.At.Sub(r.ended) <= followWithin; {
			case c.Agent != step.Agent || r.ended.After(step.At):
			case about.Read != "": // the prompt may hold only the start of it
				fits = recent && len(r.Steps) == 0 && strings.Contains(r.Prompt, strings.TrimSuffix(llm.Quote(fmt.Sprintf("%.60s", about.Read)), `"</data>`))
			case about.Rival != 0 && len(r.Steps) > 0 && r.rival == about.Rival:
				if last := r.Steps[len(r.Steps)-1]; !last.IsCall && last.Arguments == decision.Arguments { // this call was waiting for approval
					r.Steps = append(r.Steps, decision)
					return
				}
				fits = true
			default:
				fits = recent && r.rival == 0
			}
			if fits && (best == nil || r.ended.After(best.ended)) {
				best = r
			}
		}
	}
	if best != nil {
		best.Steps, best.rival = append(best.Steps, decision), cmp.Or(best.rival, about.Rival)
	}
}

func (c Conversation) use() Use {
	var acted, followed, fellBack bool
	for _, request := range c.Requests {
		for _, step := range request.Steps {
			acted, followed = true, followed || step.Source == game.FromModel && step.Outcome == record.Done
			fellBack = fellBack || step.Source == game.FromFallback
		}
	}
	switch {
	case followed && fellBack:
		return PartlyUsed
	case followed:
		return Used
	case acted, c.Requests[len(c.Requests)-1].Error != "":
		return NotUsed
	}
	return UseUnknown
}
