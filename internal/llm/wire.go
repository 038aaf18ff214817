package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"github.com/brigata-di-cucina/cucina/internal/config"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// AgentHeader tells a proxy, or a test's server, which agent is asking.
const AgentHeader = "X-Cucina-Agent"

const (
	// maxReplyTokens leaves a reasoning model room to think before it answers.
	maxReplyTokens = 4096
	// These two are for servers that ignore maxReplyTokens.
	maxReplyText  = 8 * maxReplyTokens
	maxReplyBytes = 1 << 20
)

// send is one HTTP request, with what go-openai leaves undone.
//
//nolint:staticcheck // max_tokens is deprecated by OpenAI, and is the name that all other servers know
func (c *Client) send(ctx context.Context, agent game.Agent, settings config.LLM, request openai.ChatCompletionRequest) (Message, openai.Usage, error) {
	exchange := &exchange{http: c.http, agent: agent, key: settings.APIKey}
	request.Model, request.MaxTokens = settings.Model, maxReplyTokens
	// OpenAI's own reasoning models name the limit differently, and take no temperature.
	if errors.Is(openai.NewReasoningValidator().Validate(request), openai.ErrReasoningModelMaxTokensDeprecated) {
		request.MaxTokens, request.MaxCompletionTokens, exchange.noTemperature = 0, maxReplyTokens, true
	}
	options := openai.DefaultConfig(settings.APIKey.Reveal())
	options.BaseURL, options.HTTPClient = settings.BaseURL, exchange

	response, err := openai.NewClientWithConfig(options).CreateChatCompletion(ctx, request)
	switch {
	case err != nil && ctx.Err() != nil:
		return Message{}, openai.Usage{}, context.Cause(ctx)
	case err != nil && exchange.answered:
		return Message{}, openai.Usage{}, fmt.Errorf("%w: %w", ErrBadReply, err)
	case err != nil:
		return Message{}, openai.Usage{}, err
	}
	reply, err := readChoice(response.Choices[0], exchange.reasoning)
	return reply, response.Usage, err
}

// readChoice reduces a server's answer to a message that is safe to keep.
func readChoice(choice openai.ChatCompletionChoice, reasoning string) (Message, error) {
	parts := []string{choice.Message.Content}
	for _, part := range choice.Message.MultiContent {
		parts = append(parts, part.Text)
	}
	thought, answer := splitThinking(strings.Join(parts, ""))
	reply := Message{
		Role:             openai.ChatMessageRoleAssistant,
		Content:          Clip(answer, maxReplyText),
		ReasoningContent: Clip(cmp.Or(choice.Message.ReasoningContent, reasoning, thought), maxReplyText),
		ToolCalls:        choice.Message.ToolCalls[:min(len(choice.Message.ToolCalls), maxCallsPerReply)],
	}
	if choice.FinishReason == openai.FinishReasonLength {
		return reply, fmt.Errorf("%w: it was cut off at the token limit", ErrBadReply)
	}
	return reply, nil
}

// exchange stands between go-openai and the network for one request.
type exchange struct {
	http          *http.Client
	agent         game.Agent
	key           config.Secret
	noTemperature bool

	answered  bool   // a completion with at least one choice came
	reasoning string // the field that go-openai drops
}

// Do implements openai.HTTPDoer.
func (e *exchange) Do(request *http.Request) (*http.Response, error) {
	request.Header.Set(AgentHeader, string(e.agent))
	if !e.noTemperature {
		if err := injectTemperature(request); err != nil {
			return nil, err
		}
	}
	response, err := e.http.Do(request)
	if err != nil {
		return nil, e.unreachable(err)
	}
	defer response.Body.Close()

	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	if err != nil {
		return nil, e.unreachable(err)
	}
	if response.StatusCode != http.StatusOK {
		return nil, newStatusError(response, e.errorText(body))
	}
	if len(body) > maxReplyBytes {
		return nil, fmt.Errorf("%w: it is larger than 1 MiB", ErrBadReply)
	}
	if err := e.inspect(body); err != nil {
		return nil, err
	}
	response.Body = io.NopCloser(bytes.NewReader(quoteArguments(body)))
	return response, nil
}

// inspect catches an error sent with status 200, and keeps the reasoning.
func (e *exchange) inspect(body []byte) error {
	var completion struct {
		Choices []struct {
			Message struct {
				Reasoning string `json:"reasoning"`
			} `json:"message"`
		} `json:"choices"`
	}
	_ = json.Unmarshal(body, &completion) // whatever is wrong shows as no choices
	if len(completion.Choices) == 0 {
		return &StatusError{Code: http.StatusOK, Text: "no completion in: " + e.errorText(body)}
	}
	e.answered, e.reasoning = true, completion.Choices[0].Message.Reasoning
	return nil
}

// errorText is the message in an error's body, or else its start.
func (e *exchange) errorText(body []byte) string {
	var reply struct {
		Error struct{ Message string }
	}
	_ = json.Unmarshal(body, &reply) // it may be anything
	return strconv.Quote(Clip(e.redact(cmp.Or(reply.Error.Message, strings.TrimSpace(string(body)))), 300))
}

// unreachable leaves out the URL, where some people put their key.
func (e *exchange) unreachable(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("%w: %s", errUnreachable, e.redact(err.Error()))
}

// redact is needed because servers quote the key that they reject.
func (e *exchange) redact(text string) string {
	if e.key == "" {
		return text
	}
	key, stars := e.key.Reveal(), e.key.String()
	return strings.NewReplacer(key, stars, strings.ReplaceAll(key, "/", `\/`), stars).Replace(text) // as some encoders write it
}

// injectTemperature adds the zero that go-openai omits, which a server would
// take for its own default.
func injectTemperature(request *http.Request) error {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return fmt.Errorf("reading the request: %w", err)
	}
	body = bytes.Replace(body, []byte(`{`), []byte(`{"temperature":0,`), 1)
	request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	request.Body, request.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	return nil
}
