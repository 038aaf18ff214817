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
	"github.com/brigata-di-cucina/cucina/internal/game/loose"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

// minReplyTokens is the least that leaves room for any agent's answer.
const minReplyTokens = 256

// question is what a caller wants to ask, in no server's dialect.
type question struct {
	agent        game.Agent
	conversation *Conversation
	tools        []Tool
	wantsJSON    bool
	settings     config.LLM
	model        string
}

// request is a question in one dialect.
type request struct {
	params      openai.ChatCompletionRequest // all but the fields below
	messages    []Message
	temperature *float64
	nullContent bool // a turn that is only a call has a null content, not an empty one
}

// needsCall reports whether only a tool call can settle the question.
func (q question) needsCall() bool {
	return len(q.tools) > 0 && !slices.ContainsFunc(q.tools, func(tool Tool) bool { return !tool.Final })
}

func (q question) replyTokens(d dialect) int {
	limit := cmp.Or(q.settings.MaxTokens, config.Defaults().LLM.MaxTokens)
	return max(limit>>d[halfReply], min(limit, minReplyTokens))
}

// fitted is a copy of the conversation, compacted to what the server can hold.
func (q question) fitted(d dialect) *Conversation {
	fitted := *q.conversation
	fitted.Messages = slices.Clone(fitted.Messages)
	if d.has(halfPrompt) {
		fitted.TokenLimit = cmp.Or(fitted.TokenLimit, defaultTokenLimit) >> d[halfPrompt]
		fitted.compact()
	}
	return &fitted
}

// sampling fills in what the settings leave to auto. The makers of gpt-oss advise
// a temperature of 1, and a low effort keeps it within the agents' deadlines. Other
// models get their server's defaults. The Stagista only extracts, so it always has 0.
func (q question) sampling() (temperature *float64, effort string) {
	temperature, effort = q.settings.Temperature, q.settings.ReasoningEffort
	if strings.Contains(strings.ToLower(q.model), "gpt-oss") {
		temperature, effort = cmp.Or(temperature, new(1.0)), cmp.Or(effort, openai.ReasoningEffortLow)
	}
	if q.agent == game.Stagista {
		temperature = new(0.0)
	}
	return temperature, effort
}

//nolint:staticcheck // max_tokens is deprecated by OpenAI, and is the name that all other servers know
func (q question) request(d dialect) request {
	// go-openai knows which of OpenAI's own models take neither max_tokens nor a temperature.
	if openai.NewReasoningValidator().Validate(openai.ChatCompletionRequest{Model: q.model, MaxTokens: 1}) != nil {
		d = d.with(completionTokens, 1).with(noTemperature, 1)
	}
	r := request{params: openai.ChatCompletionRequest{Model: q.model, Stream: d.has(streamed), ResponseFormat: q.format(d)}, messages: q.messages(d)}
	switch {
	case d.has(noTokenLimit):
	case d.has(completionTokens):
		r.params.MaxCompletionTokens = q.replyTokens(d)
	default:
		r.params.MaxTokens = q.replyTokens(d)
	}
	temperature, effort := q.sampling()
	if !d.has(noTemperature) {
		r.temperature = temperature
	}
	if !d.has(noEffort) {
		r.params.ReasoningEffort = effort
	}
	if !d.has(plainTools) {
		r.params.Tools = definitions(q.tools)
	}
	r.nullContent = d.has(nullContent) && slices.ContainsFunc(r.messages, func(m Message) bool { return len(m.ToolCalls) > 0 })
	return r
}

func (q question) messages(d dialect) []Message {
	messages := q.fitted(d).wire()
	if d.has(bareHistory) {
		for i := range messages {
			messages[i].Received = nil
		}
	}
	if d.has(noSystemRole) {
		messages[0].Role = openai.ChatMessageRoleUser
	}
	if d.has(plainTools) {
		messages = append(withoutToolRoles(messages), q.toolInstructions()...)
	}
	return alternating(messages)
}

// format holds a call in plain JSON to its schema where the server can, since a
// weak model that is only shown a schema tends to copy it.
func (q question) format(d dialect) *openai.ChatCompletionResponseFormat {
	plainCall := d.has(plainTools) && q.needsCall()
	switch {
	case d.has(noJSONMode) || !plainCall && !q.wantsJSON:
		return nil
	case plainCall && len(q.tools) == 1 && !d.has(noJSONSchema):
		return schemaFormat(q.tools[0].Name, q.tools[0].Schema.JSON())
	case d.has(schemaForJSON) && !d.has(noJSONSchema):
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

// fields is a JSON object whose values are left as they are.
type fields = map[string]json.RawMessage

// addMissingFields adds to go-openai's encoding what it leaves out: a temperature
// of zero, an empty content, and the fields that a server gave its own turns.
func (r request) addMissingFields(encoded []byte) []byte {
	var body fields
	var messages []fields
	_ = json.Unmarshal(encoded, &body) // the library has just encoded it
	_ = json.Unmarshal(body["messages"], &messages)
	if r.temperature != nil {
		body["temperature"] = loose.JSON(r.temperature)
	}
	// DeepSeek wants its reasoning back, and then wants the key on every turn, ours included.
	reasons := slices.ContainsFunc(r.messages, func(m Message) bool { return m.Received["reasoning_content"] != nil })
	for i, message := range messages {
		if reasons && r.messages[i].Role == openai.ChatMessageRoleAssistant {
			message["reasoning_content"] = loose.JSON("")
		}
		addReceived(message, r.messages[i].Received)
		if content := string(message["content"]); content == "" || content == `""` {
			message["content"] = loose.JSON("")
			if r.nullContent {
				message["content"] = loose.JSON(nil)
			}
		}
	}
	body["messages"] = loose.JSON(messages)
	return loose.JSON(body)
}

// addReceived gives a turn the fields that it came with. Its calls keep their
// tidied form, and get only their other fields again, such as Gemini's signature.
func addReceived(message, received fields) {
	var calls, receivedCalls []fields
	_ = json.Unmarshal(message["tool_calls"], &calls) // either may have none
	_ = json.Unmarshal(received["tool_calls"], &receivedCalls)
	for i, call := range receivedCalls[:min(len(receivedCalls), len(calls))] {
		for name, value := range call {
			if calls[i][name] == nil && name != "index" { // an index belongs to replies alone
				calls[i][name] = value
			}
		}
	}
	maps.Copy(message, received)
	delete(message, "tool_calls")
	if len(calls) > 0 {
		message["tool_calls"] = loose.JSON(calls)
	}
}
