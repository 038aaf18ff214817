package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	openai "github.com/sashabaranov/go-openai"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/config"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/record"
)

const maxAttempts = 3

var errTimeout = errors.New("the model did not answer within LLM_TIMEOUT")

// complete gets one reply. LLM_TIMEOUT covers all of it: the queue, every
// attempt and the pauses between them.
func (c *Client) complete(ctx context.Context, agent game.Agent, request openai.ChatCompletionRequest) (Message, error) {
	if !c.Enabled() {
		return Message{}, ErrOff
	}
	settings := c.options.Settings.Get().LLM
	ctx, cancel := context.WithTimeoutCause(ctx, settings.Timeout, errTimeout)
	defer cancel()

	return backoff.Retry(ctx, func() (Message, error) {
		reply, err := c.attempt(ctx, agent, settings, request)
		if err != nil && !worthRetrying(err) {
			err = backoff.Permanent(err)
		}
		return reply, err
	}, backoff.WithMaxTries(maxAttempts))
}

// attempt makes one request, if the breaker, the gate and the budget allow it.
func (c *Client) attempt(ctx context.Context, agent game.Agent, settings config.LLM, request openai.ChatCompletionRequest) (Message, error) {
	if err := c.breaker.await(ctx); err != nil {
		return Message{}, err
	}
	if err := c.gate.enter(ctx, agent, settings.Concurrency); err != nil {
		return Message{}, err
	}
	defer c.gate.leave()

	call := record.ModelCall{Moment: c.options.Moment(), At: time.Now(), Agent: agent, Prompt: transcript(request.Messages)}
	settle, err := c.budget.reserve(call.Moment, agent, estimateTokens(call.Prompt), tokenLimit(ctx, settings.TurnTokens))
	if err != nil {
		return Message{}, err
	}
	reply, usage, err := c.send(ctx, agent, settings, request)
	call.Took = time.Since(call.At)
	describe(&call, reply, usage, err)
	settle(call.PromptTokens + call.CompletionTokens)
	c.record(call)
	c.logCall(call, err)

	if c.breaker.observe(err) {
		c.options.Log.Named("llm").Warn("model_breaker_opened", zap.Duration("rest", breakerRest), zap.Error(err))
	}
	return reply, err
}

// describe fills in how a call went. Where a server does not count tokens,
// they are estimated.
func describe(call *record.ModelCall, reply Message, usage openai.Usage, err error) {
	call.Reply = reply.Content
	if reply.ReasoningContent != "" {
		call.Reply = fmt.Sprintf("<think>%s</think>\n%s", reply.ReasoningContent, reply.Content)
	}
	if len(reply.ToolCalls) > 0 {
		call.ToolCalls, _ = json.Marshal(reply.ToolCalls) // only strings
	}
	if err != nil {
		call.Error = err.Error()
	}
	if err == nil || errors.Is(err, ErrBadReply) {
		call.PromptTokens = cmp.Or(max(usage.PromptTokens, 0), estimateTokens(call.Prompt))
		call.CompletionTokens = cmp.Or(max(usage.CompletionTokens, 0), estimateTokens(call.Reply+string(call.ToolCalls)))
	}
}

func (c *Client) logCall(call record.ModelCall, err error) {
	log := c.options.Log.Named(string(call.Agent)).With(zap.Duration("took", call.Took))
	if err != nil && !errors.Is(err, context.Canceled) {
		log.Warn("model_failed", zap.Error(err))
		return
	}
	log.Debug("model_called", zap.Int("prompt_tokens", call.PromptTokens), zap.Int("completion_tokens", call.CompletionTokens))
}

// transcript is a prompt as an operator would read it.
func transcript(messages []Message) string {
	var text strings.Builder
	for _, message := range messages {
		fmt.Fprintf(&text, "[%s]\n%s\n", message.Role, message.Content)
		for _, call := range message.ToolCalls {
			fmt.Fprintf(&text, "%s(%s)\n", call.Function.Name, call.Function.Arguments)
		}
	}
	return text.String()
}
