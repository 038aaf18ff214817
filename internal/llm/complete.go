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
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/platform/tracing"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

const (
	maxFailures = 3
	// maxRequests also counts those whose form the server refused, which cost no tokens.
	maxRequests = 13
)

// complete gets one finished reply from the agent's model, or from the cache.
func (c *Client) complete(ctx context.Context, q question) (Message, error) {
	if !c.EnabledFor(q.agent) {
		return Message{}, ErrOff
	}
	q.settings = c.options.Settings.Get().LLM
	q.model, _ = q.settings.ModelFor(q.agent)
	if c.options.Cache != nil {
		return c.askThroughCache(ctx, q)
	}
	reply, _, err := c.ask(ctx, q)
	return reply, err
}

// ask repeats a question until it is answered, and lists the requests that it
// took. LLM_TIMEOUT covers all of it: the queue, every attempt and the pauses.
func (c *Client) ask(ctx context.Context, q question) (Message, []record.ModelCall, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, q.settings.Timeout, errTimeout)
	defer cancel()
	server := c.endpoint(q.settings.BaseURL, q.model)
	first := server.dialectFor(q)
	a := &asking{Client: c, question: q, server: server, dialect: first}

	reply, err := backoff.Retry(ctx, func() (Message, error) {
		reply, err := a.attempt(ctx)
		if err == nil {
			reply, err = a.interpret(reply)
		}
		return reply, a.prepareRetry(err)
	}, backoff.WithMaxTries(maxRequests))

	if err == nil {
		server.learn(q, first, a.dialect)
	} else if errors.Is(err, errNoCall) {
		err = nil // the words are the answer after all
	}
	return reply, a.calls, err
}

// asking is one question on its way to an answer.
type asking struct {
	*Client
	question
	server  *endpoint
	dialect dialect // for the next attempt
	calls   []record.ModelCall

	failures int
	crashes  int // failures that the server's parser of the model's output may have caused
}

// prepareRetry changes the next attempt as an error suggests, and tells backoff
// whether to make it at once, after a pause, or not at all.
func (a *asking) prepareRetry(err error) error {
	if err == nil {
		return nil
	}
	amended, changed := a.dialect.amended(a.question, err)
	if !changed || errors.Is(err, ErrBadReply) {
		a.failures++
	}
	if hasStatus(err, http.StatusInternalServerError) || errors.Is(err, errUnfinished) {
		a.crashes++
	}
	switch {
	case a.failures == maxFailures, !changed && !worthRetrying(err):
		return backoff.Permanent(err)
	case changed:
		a.dialect = amended
		return retryAtOnce{err}
	case a.crashes == maxFailures-1:
		a.dialect = a.dialect.unparsed(a.question)
	}
	return err
}

// retryAtOnce has backoff skip its pause, and still reads as its cause.
type retryAtOnce struct{ error }

func (r retryAtOnce) Unwrap() []error { return []error{r.error, backoff.RetryAfter(0)} }

// attempt makes one request, if the breaker, the gate and the budget allow it.
func (a *asking) attempt(ctx context.Context) (Message, error) {
	if err := a.server.awaitPause(ctx); err != nil {
		return Message{}, err
	}
	done, err := a.server.breaker.Allow()
	if err != nil {
		return Message{}, ErrUnavailable
	}
	var outcome error = errNotSent // a wait in our own queue says nothing of the server
	defer func() { done(outcome) }()
	if err := a.gate.enter(ctx, a.agent, a.settings.Concurrency); err != nil {
		return Message{}, err
	}
	defer a.gate.leave()

	request := a.request(a.dialect)
	call := record.ModelCall{Moment: a.options.Moment(), At: time.Now(), Agent: a.agent, Prompt: transcript(request.messages)}
	settle, err := a.budget.reserve(ctx, call, a.settings)
	if err != nil {
		return Message{}, err
	}
	ctx, span := tracing.Chat(ctx, tracing.ChatRequest{
		Agent: a.agent, At: call.Moment, BaseURL: a.settings.BaseURL, Request: request.forLibrary(), Temperature: request.temperature,
	})
	response, err := a.send(ctx, request)
	span.EndChat(response.forTrace(), err)
	call.Took, outcome = time.Since(call.At), err
	a.describe(&call, response, err)
	if ctx.Err() != nil || hasStatus(err, http.StatusRequestTimeout, http.StatusGatewayTimeout) {
		call.PromptTokens = cmp.Or(call.PromptTokens, estimateTokens(call.Prompt)) // the provider bills a request that we gave up on
	}
	settle(Usage{Prompt: call.PromptTokens, Completion: call.CompletionTokens})
	a.calls = append(a.calls, call)
	a.record(call)
	a.logCall(ctx, call, err)
	a.server.notePause(err)
	return response.message, err
}

// interpret finds the calls that a reply has in its text, and fails if the
// reply is not of the kind that the question needs.
func (a *asking) interpret(reply Message) (Message, error) {
	switch {
	case a.wantsJSON && len(findObjects(reply.Content)) == 0:
		return reply, errNoJSON
	case len(a.tools) == 0:
		return reply, nil
	case len(reply.ToolCalls) > 0:
		a.server.callsTools.Store(true)
		return reply, nil
	}
	words, calls := a.callsInText(reply.Content, a.dialect.has(plainTools))
	if len(calls) > 0 {
		reply.reword(words)
		reply.ToolCalls = calls
	} else if a.hasUnreadCall(reply.Content) || a.needsCall() && !a.server.callsTools.Load() {
		return reply, errNoCall // the server's chat template may have no place for tools
	}
	return reply, nil
}

// describe fills in how a call went. Where a server does not count tokens,
// they are estimated.
func (a *asking) describe(call *record.ModelCall, response response, err error) {
	reply := response.message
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
	if err == nil || errors.Is(err, ErrBadReply) || errors.Is(err, errUnfinished) {
		call.Model = cmp.Or(response.model, a.model)
		call.PromptTokens = cmp.Or(response.usage.Prompt, estimateTokens(call.Prompt))
		call.CompletionTokens = cmp.Or(response.usage.Completion, estimateTokens(call.Reply+string(call.ToolCalls)))
	}
}

func (c *Client) logCall(ctx context.Context, call record.ModelCall, err error) {
	log := c.options.Log.Named(string(call.Agent)).With(zap.Duration("took", call.Took), tracing.Field(ctx))
	if err != nil && !errors.Is(err, context.Canceled) {
		log.Warn("model_failed", zap.Error(err))
		return
	}
	log.Debug("model_called", zap.String("model", call.Model), zap.Int("prompt_tokens", call.PromptTokens), zap.Int("completion_tokens", call.CompletionTokens))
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
