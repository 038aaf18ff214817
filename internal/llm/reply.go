package llm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"github.com/brigata-di-cucina/cucina/internal/game/loose"
	"github.com/brigata-di-cucina/cucina/internal/platform/tracing"
)

// maxReplyText is for servers that ignore LLM_MAX_TOKENS.
const maxReplyText = 32 << 10

// response is what one request brought.
type response struct {
	message Message
	id      string
	model   string // as the server names it, which may be a substitute
	finish  string
	usage   Usage // as the server counts it
}

func (r response) forTrace() tracing.ChatReply {
	message := r.message.forLibrary()
	message.ReasoningContent = r.message.reasoning
	return tracing.ChatReply{
		ID: r.id, Model: r.model, FinishReason: r.finish, Message: message, InputTokens: r.usage.Prompt, OutputTokens: r.usage.Completion,
	}
}

// extras is the parts of a choice that go-openai's types lack.
type extras struct {
	Message map[string]json.RawMessage `json:"message"`
	ending
	// LiteLLM reports an ending that it does not know as "stop", and keeps the true one here or in the message.
	Provider ending `json:"provider_specific_fields"`
}

// ending is how the provider behind a gateway, such as OpenRouter, ended its reply.
type ending struct {
	Reason string `json:"native_finish_reason"`
	Error  any    `json:"error"`
}

// readResponse reduces a completion to a message that is safe to keep, and fails
// unless it is a finished answer.
func readResponse(completion openai.ChatCompletionResponse, body []byte) (response, error) {
	var raw struct {
		Choices [1]extras
		Error   any
	}
	_ = json.NewDecoder(bytes.NewReader(body)).Decode(&raw) // a stream has none, and an odd field costs only itself
	choice, extra := completion.Choices[0], raw.Choices[0]
	for _, other := range completion.Choices[1:] { // Copilot's proxy puts words and calls in separate choices
		choice.Message.ToolCalls = append(choice.Message.ToolCalls, other.Message.ToolCalls...)
	}
	r := response{
		message: readMessage(choice.Message, extra.Message),
		id:      Clip(completion.ID, 200), model: Clip(completion.Model, 200), finish: Clip(string(choice.FinishReason), 60),
		usage: Usage{Prompt: likelyCount(completion.Usage.PromptTokens), Completion: likelyCount(completion.Usage.CompletionTokens)},
	}
	if err := checkFinished(r, extra, raw.Error); err != nil {
		return r, err
	}
	if r.message.Content != "" || len(r.message.ToolCalls) > 0 {
		return r, nil
	}
	if choice.Message.Refusal != "" {
		return r, fmt.Errorf("%w: the model declined: %q", ErrBadReply, Clip(choice.Message.Refusal, 200))
	}
	// vLLM files a whole answer as reasoning when the model did not reason first.
	// An object among other words is only a draft.
	if r.finish == string(openai.FinishReasonStop) && isObject(r.message.reasoning) {
		r.message.Content, r.message.reasoning, r.message.Received = strings.TrimSpace(r.message.reasoning), "", nil
		return r, nil
	}
	return r, errEmpty
}

// The finish reasons of many providers.
var (
	finishedWell = regexp.MustCompile(`(?i)^(|null|stop\w*|eos\w*|end\w*|complete\w*|tool_(calls?|use)|function_call)$`)
	ranOut       = regexp.MustCompile(`(?i)length|max_\w*tokens`)
	filtered     = regexp.MustCompile(`(?i)filter|safety|refusal`)
)

func checkFinished(r response, extra extras, topError any) error {
	var inMessage ending
	_ = json.Unmarshal(extra.Message["provider_specific_fields"], &inMessage) // most have none
	for _, fault := range []any{topError, extra.Error, extra.Provider.Error, inMessage.Error} {
		if !loose.Empty(fault) {
			return fmt.Errorf("%w: %s", errUnfinished, Clip(string(loose.JSON(fault)), 300))
		}
	}
	for _, reason := range []string{r.finish, extra.Reason, extra.Provider.Reason, inMessage.Reason} {
		switch {
		case finishedWell.MatchString(reason):
		case ranOut.MatchString(reason) && isObject(r.message.Content) && len(r.message.ToolCalls) == 0:
			// In JSON mode a model may write its whole answer, and then spaces up to the limit.
		case ranOut.MatchString(reason):
			return ErrCutOff
		case filtered.MatchString(reason):
			return fmt.Errorf("%w: the server stopped it with %q", ErrBadReply, Clip(reason, 60))
		default:
			return fmt.Errorf("%w: it ended with %q", errUnfinished, Clip(reason, 60))
		}
	}
	return nil
}

func readMessage(message openai.ChatCompletionMessage, received map[string]json.RawMessage) Message {
	for _, part := range message.MultiContent { // Mistral sends parts, some of them reasoning
		if part.Type == openai.ChatMessagePartTypeText {
			message.Content += part.Text
		}
	}
	if message.FunctionCall != nil && message.FunctionCall.Name != "" && len(message.ToolCalls) == 0 {
		message.ToolCalls = []openai.ToolCall{{Function: *message.FunctionCall}}
	}
	var reasoning string
	_ = json.Unmarshal(received["reasoning"], &reasoning) // the name that vLLM and Ollama use
	thought, answer := splitReasoning(message.Content)
	return Message{
		Role:      openai.ChatMessageRoleAssistant,
		Content:   Clip(answer, maxReplyText),
		ToolCalls: message.ToolCalls[:min(len(message.ToolCalls), maxCallsPerReply)],
		Received:  worthReturning(received),
		reasoning: Clip(cmp.Or(message.ReasoningContent, reasoning, thought), maxReplyText),
	}
}

// likelyCount is 0 for a number of tokens that would upset the budget.
func likelyCount(tokens int) int {
	if tokens < 0 || tokens >= 1e8 {
		return 0
	}
	return tokens
}

// worthReturning leaves out of a turn the empty fields, which servers send but
// do not always take, and all of a turn that is too large to keep.
func worthReturning(received map[string]json.RawMessage) map[string]json.RawMessage {
	if len(loose.JSON(received)) > 2*maxReplyText {
		return nil
	}
	maps.DeleteFunc(received, func(name string, value json.RawMessage) bool {
		return name == "role" || name == "function_call" || slices.Contains([]string{"", "null", "[]"}, string(value))
	})
	return received
}
