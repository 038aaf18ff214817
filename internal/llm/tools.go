package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	openai "github.com/sashabaranov/go-openai"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/loose"
	"github.com/brigata-di-cucina/cucina/internal/platform/tracing"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

const (
	maxCallsPerReply = 8
	maxArguments     = 32 << 10 // a menu of every dish
	maxToolResult    = 16 << 10
	maxRefusal       = 600
)

// ErrRounds means that the model was still calling tools when its rounds ran out.
var ErrRounds = errors.New("the model did not finish within its rounds of tool calls")

// Tool is something that the model may ask for.
type Tool struct {
	Name        string
	Description string
	Schema      game.Schema
	// Run gets only arguments that fit Schema. Its error is a refusal: the
	// model reads it as the tool's result, and may try again.
	Run func(ctx context.Context, args json.RawMessage) (string, error)
	// Final ends Converse as soon as a call is accepted, which saves a request.
	Final bool
}

// Converse has the model answer the conversation, running the tools that it
// calls, until it answers in words or a Final tool is accepted. It returns the
// model's last words, and leaves all that was said in the conversation.
func (c *Client) Converse(ctx context.Context, agent game.Agent, conversation *Conversation, tools ...Tool) (string, error) {
	for range cmp.Or(conversation.Rounds, defaultRounds) {
		conversation.compact()
		reply, err := c.complete(ctx, question{agent: agent, conversation: conversation, tools: tools})
		if err != nil {
			return "", err
		}
		if len(reply.ToolCalls) == 0 {
			conversation.Messages = append(conversation.Messages, reply)
			return reply.Content, nil
		}
		if c.runCalls(ctx, agent, conversation, reply, tools) {
			return reply.Content, nil
		}
	}
	return "", ErrRounds
}

// runCalls answers each call of a reply, and reports whether one was final.
func (c *Client) runCalls(ctx context.Context, agent game.Agent, conversation *Conversation, reply Message, tools []Tool) (finished bool) {
	turn := len(conversation.Messages)
	conversation.Messages = append(conversation.Messages, Message{Role: reply.Role, Content: reply.Content, Received: reply.Received})
	for i, raw := range reply.ToolCalls {
		asked := &conversation.Messages[turn]
		if slices.ContainsFunc(asked.ToolCalls, func(earlier openai.ToolCall) bool { return earlier.ID == raw.ID }) {
			raw.ID = ""
		}
		call, readable := tidyCall(raw, fmt.Sprintf("call%03d%02d", turn, i))
		asked.ToolCalls = append(asked.ToolCalls, call)
		result := "not run: an earlier call settled the matter"
		if !finished {
			result, finished = c.runCall(ctx, agent, call.Function, readable, tools)
		}
		conversation.Messages = append(conversation.Messages, Message{Role: openai.ChatMessageRoleTool, ToolCallID: call.ID, Content: result})
	}
	return finished
}

// tidyCall makes a call fit to send back: servers reject a history that holds
// a call with no id, or with arguments that are not JSON.
func tidyCall(raw openai.ToolCall, spareID string) (call openai.ToolCall, readable bool) {
	text := raw.Function.Arguments
	_ = json.Unmarshal([]byte(text), &text) // they may have been encoded twice
	found, arguments := findObjects(cmp.Or(strings.TrimSpace(text), "{}")), json.RawMessage("{}")
	// A proxy that joins a stream may leave an empty object before the real one.
	if readable = len(found) > 0 && len(found[len(found)-1].object) <= maxArguments; readable {
		arguments = found[len(found)-1].object
	}
	return openai.ToolCall{
		ID:       Clip(cmp.Or(raw.ID, spareID), maxArguments),
		Type:     openai.ToolTypeFunction,
		Function: openai.FunctionCall{Name: Clip(toolName(raw.Function.Name), 64), Arguments: string(arguments)},
	}, readable
}

func (c *Client) runCall(ctx context.Context, agent game.Agent, call openai.FunctionCall, readable bool, tools []Tool) (result string, final bool) {
	ctx, span := tracing.Tool(ctx, agent, game.FromModel, call.Name, json.RawMessage(call.Arguments))
	tool, arguments, err := checkCall(call, readable, tools)
	if err == nil {
		result, err = tool.Run(ctx, arguments)
	} else {
		// It never reached the guard, which records the calls that it refuses.
		c.record(record.Step{
			Moment: c.options.Moment(), At: time.Now(), Agent: agent, Source: game.FromModel,
			Action: "tool_call", Arguments: json.RawMessage(call.Arguments),
			Outcome: record.Blocked, Detail: Clip(err.Error(), maxRefusal),
		})
	}
	span.EndTool(result, err)
	if err != nil {
		reason := Clip(err.Error(), maxRefusal)
		c.options.Log.Named(string(agent)).Warn("tool_refused", zap.String("tool", call.Name), zap.String("reason", reason), tracing.Field(ctx))
		return "refused: " + reason, false
	}
	return Clip(cmp.Or(result, "done"), maxToolResult), tool.Final
}

// checkCall finds the tool, if the agent has it, and the arguments, if they fit.
func checkCall(call openai.FunctionCall, readable bool, tools []Tool) (Tool, json.RawMessage, error) {
	i := slices.IndexFunc(tools, func(tool Tool) bool { return tool.Name == call.Name })
	switch {
	case i < 0:
		return Tool{}, nil, fmt.Errorf("you have no tool named %q now", call.Name)
	case !readable:
		return Tool{}, nil, fmt.Errorf("the arguments of %s must be one JSON object of at most %d bytes", call.Name, maxArguments)
	}
	schema := tools[i].Schema
	arguments, err := loose.Fit([]byte(call.Arguments), schema)
	if err != nil {
		keys := strings.Join(slices.Sorted(maps.Keys(schema.Properties)), ", ")
		return Tool{}, nil, fmt.Errorf("the arguments of %s, whose keys are %s, do not fit its schema: %w", call.Name, keys, err)
	}
	return tools[i], arguments, nil
}
