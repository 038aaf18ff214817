package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	openai "github.com/sashabaranov/go-openai"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/platform/tracing"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

const maxAttempts = 3

var errTimeout = errors.New("the model did not answer within LLM_TIMEOUT")

// complete gets one reply. LLM_TIMEOUT covers all of it: the queue, every
// attempt and the pauses between them.
func (c *Client) complete(ctx context.Context, q question) (Message, error) {
	if !c.Enabled() {
		return Message{}, ErrOff
	}
	q.settings = c.options.Settings.Get().LLM
	ctx, cancel := context.WithTimeoutCause(ctx, q.settings.Timeout, errTimeout)
	defer cancel()

	serverErrors := 0
	return backoff.Retry(ctx, func() (Message, error) {
		// A server whose parser crashes on the model's output may say no more than "500".
		reply, err := c.negotiate(ctx, q, serverErrors == maxAttempts-1)
		if err == nil && q.lostByParser(reply) && q.differs(c.dialect(q), c.dialect(q).unparsed(q)) {
			reply, err = c.negotiate(ctx, q, true)
		}
		if hasStatus(err, http.StatusInternalServerError) {
			serverErrors++
		}
		if err != nil && !worthRetrying(err) {
			err = backoff.Permanent(err)
		}
		return reply, err
	}, backoff.WithMaxTries(maxAttempts))
}

// attempt makes one request, if the breaker, the gate and the budget allow it.
func (c *Client) attempt(ctx context.Context, q question, d dialect) (Message, error) {
	if err := c.pause.await(ctx); err != nil {
		return Message{}, err
	}
	done, err := c.breaker.Allow()
	if err != nil {
		return Message{}, ErrUnavailable
	}
	outcome := errNotSent // a wait in our own queue says nothing of the server
	defer func() { done(outcome) }()
	if err := c.gate.enter(ctx, q.agent, q.settings.Concurrency); err != nil {
		return Message{}, err
	}
	defer c.gate.leave()

	request := q.request(d)
	call := record.ModelCall{Moment: c.options.Moment(), At: time.Now(), Agent: q.agent, Prompt: transcript(request.messages)}
	settle, err := c.budget.reserve(call.Moment, q.agent, estimateTokens(call.Prompt), tokenLimit(ctx, q.settings.TurnTokens))
	if err != nil {
		return Message{}, err
	}
	ctx, span := tracing.Chat(ctx, tracing.ChatRequest{
		Agent: q.agent, At: call.Moment, Model: q.settings.Model, BaseURL: q.settings.BaseURL, Messages: request.forLibrary().Messages,
	})
	reply, usage, err := c.send(ctx, q.agent, q.settings, request)
	call.Took, outcome = time.Since(call.At), err
	describe(&call, reply, usage, err)
	settle(call.PromptTokens + call.CompletionTokens)
	c.record(call)
	span.EndChat(tracing.ChatReply{Message: reply.forTrace(), InputTokens: call.PromptTokens, OutputTokens: call.CompletionTokens}, err)
	c.logCall(ctx, call, err)
	c.pause.observe(err)

	if len(q.tools) > 0 && len(reply.ToolCalls) == 0 {
		if words, calls := q.callsInText(cmp.Or(reply.Content, reply.misplaced), d.plainTools); len(calls) > 0 {
			reply.reword(words)
			reply.ToolCalls = calls
		}
	}
	return reply, err
}

// describe fills in how a call went. Where a server does not count tokens,
// they are estimated.
func describe(call *record.ModelCall, reply Message, usage openai.Usage, err error) {
	call.Reply = reply.Content
	if reply.reasoning != "" {
		call.Reply = fmt.Sprintf("<think>%s</think>\n%s", reply.reasoning, reply.Content)
	}
	if len(reply.ToolCalls) > 0 {
		call.ToolCalls, _ = json.Marshal(reply.ToolCalls) // only strings
	}
	if err != nil {
		call.Error = err.Error()
	}
	if err == nil || errors.Is(err, ErrBadReply) {
		call.PromptTokens = cmp.Or(usage.PromptTokens, estimateTokens(call.Prompt))
		call.CompletionTokens = cmp.Or(usage.CompletionTokens, estimateTokens(call.Reply+string(call.ToolCalls)))
	}
}

func (c *Client) logCall(ctx context.Context, call record.ModelCall, err error) {
	log := c.options.Log.Named(string(call.Agent)).With(zap.Duration("took", call.Took), tracing.Field(ctx))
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
