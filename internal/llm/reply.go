package llm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	openai "github.com/sashabaranov/go-openai"
)

// normalize rewrites a completion in OpenAI's own shape, with only the fields
// that are needed, since go-openai rejects a whole reply for one odd field. It
// also returns the assistant's turn as it came, which is nil if there is none.
func normalize(body []byte) (openai.ChatCompletionResponse, object) {
	var choices []object
	var usage object
	for _, completion := range completionsIn(body) {
		choices = append(choices, objectsOf(completion["choices"])...)
		if counted := objectOf(completion["usage"]); counted != nil {
			usage = counted
		}
	}
	if len(choices) == 0 {
		return openai.ChatCompletionResponse{}, nil
	}
	received, finish := joinPieces(choices), ""
	for _, choice := range choices {
		finish = cmp.Or(choice.text("finish_reason"), finish)
	}
	message := openai.ChatCompletionMessage{
		ReasoningContent: received.text("reasoning_content", "reasoning", "thinking"), Refusal: received.text("refusal"),
	}
	calls := objectsOf([]byte(received.text("tool_calls")))
	if len(calls) == 0 {
		calls = objectsOf(received["function_call"])
	}
	for _, call := range calls {
		if len(call) > 0 {
			message.ToolCalls = append(message.ToolCalls, readCall(call))
		}
	}
	addContent(&message, received["content"])
	return openai.ChatCompletionResponse{
		Choices: []openai.ChatCompletionChoice{{Message: message, FinishReason: openai.FinishReason(finish)}},
		Usage:   openai.Usage{PromptTokens: usage.count("prompt_tokens", "input_tokens"), CompletionTokens: usage.count("completion_tokens", "output_tokens")},
	}, received
}

// notANumber matches strings too, so that nothing inside one is taken for it.
var notANumber = regexp.MustCompile(`"(?:\\.|[^"\\])*"|-?\b(?:NaN|Infinity)\b`)

// completionsIn reads a completion, or the chunks of a stream. It allows Python's
// NaN and Infinity, and a proxy's keep-alive lines.
func completionsIn(body []byte) (completions []object) {
	found := findObjects(notANumber.ReplaceAllStringFunc(string(body), func(token string) string {
		if token[0] == '"' {
			return token
		}
		return "null"
	}))
	for _, span := range found {
		completions = append(completions, objectOf(span.object))
	}
	return completions
}

// count is 0 for anything but a likely number of tokens.
func (o object) count(names ...string) int {
	if count, err := strconv.ParseFloat(o.text(names...), 64); err == nil && count > 0 && count < 1e8 {
		return int(count)
	}
	return 0
}

// addContent reads a string, a list of parts, or an answer that the server has already parsed.
func addContent(message *openai.ChatCompletionMessage, content json.RawMessage) {
	for _, item := range listOf(content) {
		part := objectOf(item)
		switch kind := part.text("type"); {
		case reasoningPart.MatchString(kind) || part.text("thought") == "true":
			message.ReasoningContent += part.text("thinking", "reasoning", "text")
		case kind == "tool_use" || kind == "tool_call":
			message.ToolCalls = append(message.ToolCalls, readCall(part))
		case part["text"] != nil:
			message.Content += cmp.Or(objectOf(part["text"]).text("value"), part.text("text"))
		case kind == "":
			message.Content += textOf(item)
		}
	}
}

var reasoningPart = regexp.MustCompile(`think|thought|reason`)

// readCall takes a call in any of the shapes that servers and models give it.
func readCall(call object) openai.ToolCall {
	function := objectOf(call["function"])
	if function == nil {
		function = call
	}
	return openai.ToolCall{ID: call.text("id"), Type: openai.ToolTypeFunction, Function: openai.FunctionCall{
		Name:      function.text("name", "tool", "tool_name", "function"),
		Arguments: function.text("arguments", "parameters", "args", "input"),
	}}
}

// readChoice reduces a server's answer to a message that is safe to keep.
func readChoice(choice openai.ChatCompletionChoice, received object) (Message, error) {
	thought, answer := splitReasoning(choice.Message.Content)
	reply := Message{
		Role:      openai.ChatMessageRoleAssistant,
		Content:   Clip(answer, maxReplyText),
		ToolCalls: choice.Message.ToolCalls[:min(len(choice.Message.ToolCalls), maxCallsPerReply)],
		Received:  worthReturning(received),
		reasoning: Clip(cmp.Or(choice.Message.ReasoningContent, thought), maxReplyText),
	}
	if strings.TrimSpace(choice.Message.Content) == "" {
		_, reply.misplaced = splitReasoning(reply.reasoning)
	}
	// A model may write its answer or its call, and then spaces up to the limit.
	whole := json.Valid([]byte(answer)) || len(reply.ToolCalls) > 0 && json.Valid([]byte(reply.ToolCalls[len(reply.ToolCalls)-1].Function.Arguments))
	if choice.FinishReason == openai.FinishReasonLength && !whole {
		return reply, ErrCutOff
	}
	if choice.Message.Refusal != "" && answer == "" {
		return reply, fmt.Errorf("%w: the model declined: %q", ErrBadReply, Clip(choice.Message.Refusal, 200))
	}
	return reply, nil
}

// worthReturning leaves out of a turn the empty fields, which servers send but
// do not always take, and all of a turn that is too large to keep.
func worthReturning(received object) object {
	if len(encode(received)) > 2*maxReplyText {
		return nil
	}
	maps.DeleteFunc(received, func(name string, value json.RawMessage) bool {
		return name == "role" || name == "function_call" || slices.Contains([]string{"", "null", "[]"}, string(value))
	})
	return received
}
