package llm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

// question is what a caller wants to ask, in no server's dialect.
type question struct {
	agent        game.Agent
	conversation *Conversation
	tools        []Tool
	wantsJSON    bool
	settings     config.LLM
}

// request is a question in one dialect.
type request struct {
	params      openai.ChatCompletionRequest // all but the fields below
	messages    []Message
	temperature *float64
	stream      bool
	noContent   json.RawMessage // what stands for the content of a turn that has none
}

// needsCall reports whether only a tool call can settle the question.
func (q question) needsCall() bool {
	return len(q.tools) > 0 && !slices.ContainsFunc(q.tools, func(tool Tool) bool { return !tool.Final })
}

func (q question) replyTokens(d dialect) int {
	limit := cmp.Or(q.settings.MaxTokens, config.Defaults().LLM.MaxTokens)
	return min(limit, cmp.Or(d.replyTokens, limit))
}

// fitted is a copy of the conversation, compacted to what the server can hold.
func (q question) fitted(d dialect) *Conversation {
	fitted := Conversation{System: q.conversation.System, TokenLimit: d.promptTokens, Messages: slices.Clone(q.conversation.Messages)}
	if d.promptTokens > 0 {
		fitted.compact()
	}
	return &fitted
}

//nolint:staticcheck // max_tokens is deprecated by OpenAI, and is the name that all other servers know
func (q question) request(d dialect) request {
	r := request{params: openai.ChatCompletionRequest{Model: q.settings.Model}, messages: q.fitted(d).wire(), noContent: encode(""), stream: d.stream}
	switch {
	case d.noTokenLimit:
	case d.completionTokens:
		r.params.MaxCompletionTokens = q.replyTokens(d)
	default:
		r.params.MaxTokens = q.replyTokens(d)
	}
	if !d.noTemperature {
		r.temperature = q.settings.Temperature
	}
	if !d.noEffort {
		r.params.ReasoningEffort = q.settings.ReasoningEffort
	}
	if d.nullContent && !d.plainTools && slices.ContainsFunc(r.messages, func(m Message) bool { return len(m.ToolCalls) > 0 }) {
		r.noContent = encode(nil)
	}
	r.params.ResponseFormat = q.format(d)
	if d.bareHistory {
		for i := range r.messages {
			r.messages[i].Received = nil
		}
	}
	if d.noSystemRole {
		r.messages[0].Role = openai.ChatMessageRoleUser
	}
	if d.plainTools {
		r.messages = append(withoutToolRoles(r.messages), q.toolInstructions()...)
	} else {
		r.params.Tools = definitions(q.tools)
	}
	r.messages = alternating(r.messages)
	return r
}

// format holds a call in plain JSON to its schema where the server can, since a
// weak model that is only shown a schema tends to copy it.
func (q question) format(d dialect) *openai.ChatCompletionResponseFormat {
	plainCall := d.plainTools && q.needsCall()
	switch {
	case d.noJSONMode || !plainCall && !q.wantsJSON:
		return nil
	case plainCall && len(q.tools) == 1 && !d.noJSONSchema:
		return schemaFormat(q.tools[0].Name, q.tools[0].Schema.JSON())
	case d.schemaForJSON && !d.noJSONSchema:
		return schemaFormat("answer", json.RawMessage(`{"type":"object"}`))
	}
	return &openai.ChatCompletionResponseFormat{Type: openai.ChatCompletionResponseFormatTypeJSONObject}
}

func schemaFormat(name string, schema json.RawMessage) *openai.ChatCompletionResponseFormat {
	return &openai.ChatCompletionResponseFormat{
		Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
		JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: name, Schema: schema},
	}
}

func definitions(tools []Tool) []openai.Tool {
	var list []openai.Tool
	for _, tool := range tools {
		list = append(list, openai.Tool{Type: openai.ToolTypeFunction, Function: &openai.FunctionDefinition{
			Name: tool.Name, Description: tool.Description, Parameters: tool.Schema,
		}})
	}
	return list
}

// toolInstructions offers the tools in words, in a form that callsInText reads.
func (q question) toolInstructions() []Message {
	if len(q.tools) == 0 {
		return nil
	}
	var text strings.Builder
	for _, tool := range q.tools {
		fmt.Fprintf(&text, "Tool %s: %s The JSON schema of its arguments: %s\n", tool.Name, tool.Description, tool.Schema.JSON())
	}
	if q.needsCall() && len(q.tools) == 1 {
		fmt.Fprintf(&text, "To call %s, answer with its arguments alone, as one JSON object.", q.tools[0].Name)
	} else {
		text.WriteString(`To call a tool, answer with the JSON object {"name": "<tool>", "arguments": {...}} and nothing else.`)
	}
	return []Message{{Role: openai.ChatMessageRoleUser, Content: text.String()}}
}

// withoutToolRoles writes earlier calls and their results as ordinary turns.
func withoutToolRoles(messages []Message) []Message {
	for i, message := range messages {
		if message.Role == openai.ChatMessageRoleTool {
			messages[i] = Message{Role: openai.ChatMessageRoleUser, Content: "The tool's result: " + message.Content}
		}
		for _, call := range message.ToolCalls {
			written := fmt.Sprintf("%s\n{\"name\": %q, \"arguments\": %s}", messages[i].Content, call.Function.Name, call.Function.Arguments)
			messages[i] = Message{Role: message.Role, Content: strings.TrimSpace(written)}
		}
	}
	return messages
}

// alternating joins user messages that follow each other, which some chat templates refuse.
func alternating(messages []Message) []Message {
	var joined []Message
	for _, message := range messages {
		if last := len(joined) - 1; last >= 0 && isQuestion(message) && isQuestion(joined[last]) {
			joined[last].Content += "\n\n" + message.Content
		} else {
			joined = append(joined, message)
		}
	}
	return joined
}

// forLibrary is as much of the request as go-openai's types can hold.
func (r request) forLibrary() openai.ChatCompletionRequest {
	params := r.params
	for _, m := range r.messages {
		params.Messages = append(params.Messages, m.forLibrary())
	}
	return params
}

// restore adds to go-openai's encoding what it leaves out: a temperature of
// zero, a stream that is read whole, an empty content, and the fields that a server gave its own turns.
func (r request) restore(encoded []byte) []byte {
	body := objectOf(encoded)
	if r.temperature != nil {
		body["temperature"] = encode(r.temperature)
	}
	if r.stream {
		body["stream"] = encode(true)
	}
	// A server that wants its reasoning back wants the key on every turn, ours included.
	reasons := slices.ContainsFunc(r.messages, func(m Message) bool { return m.Received["reasoning_content"] != nil })
	messages := objectsOf(body["messages"])
	for i, message := range messages {
		received := r.messages[i].Received
		restored := object{}
		if reasons && r.messages[i].Role == openai.ChatMessageRoleAssistant {
			restored["reasoning_content"] = encode("")
		}
		maps.Copy(restored, message)
		maps.Copy(restored, received)
		if restored.text("content") == "" {
			restored["content"] = r.noContent
		}
		delete(restored, "tool_calls")
		if calls := objectsOf(message["tool_calls"]); len(calls) > 0 {
			restored["tool_calls"] = encode(restoreCalls(calls, objectsOf(received["tool_calls"])))
		}
		messages[i] = restored
	}
	body["messages"] = encode(messages)
	return encode(body)
}

// restoreCalls gives tidied calls their other fields again, such as a signature.
func restoreCalls(tidied, received []object) []object {
	for i, call := range received[:min(len(received), len(tidied))] {
		if call["function"] != nil {
			delete(call, "index") // it belongs to replies alone
			maps.Copy(call, tidied[i])
			tidied[i] = call
		}
	}
	return tidied
}
