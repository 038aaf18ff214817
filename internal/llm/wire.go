package llm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

// AgentHeader tells a proxy, or a test's server, which agent is asking.
const AgentHeader = "X-Cucina-Agent"

// These are for servers that ignore LLM_MAX_TOKENS.
const (
	maxReplyText  = 32 << 10
	maxReplyBytes = 1 << 20
)

// send is one HTTP request.
func (c *Client) send(ctx context.Context, agent game.Agent, settings config.LLM, request request) (Message, openai.Usage, error) {
	exchange := &exchange{http: c.http, agent: agent, key: settings.APIKey, request: request}
	options := openai.DefaultConfig(settings.APIKey.Reveal())
	options.BaseURL, options.HTTPClient = settings.BaseURL, exchange

	response, err := openai.NewClientWithConfig(options).CreateChatCompletion(ctx, request.forLibrary())
	switch {
	case err != nil && ctx.Err() != nil:
		return Message{}, openai.Usage{}, context.Cause(ctx)
	case err != nil && !exchange.sent:
		return Message{}, openai.Usage{}, fmt.Errorf("%w: %w", errNotSent, err)
	case err != nil:
		return Message{}, openai.Usage{}, err
	}
	reply, err := readChoice(response.Choices[0], exchange.received)
	return reply, response.Usage, err
}

// exchange stands between go-openai and the network for one request, and
// translates between the library's types and the server's dialect.
type exchange struct {
	http    *http.Client
	agent   game.Agent
	key     config.Secret
	request request

	sent     bool
	received object // the assistant's turn
}

// Do implements openai.HTTPDoer.
func (e *exchange) Do(request *http.Request) (*http.Response, error) {
	e.sent = true
	request.Header.Set(AgentHeader, string(e.agent))
	encoded, err := io.ReadAll(request.Body)
	if err != nil {
		return nil, fmt.Errorf("reading the request: %w", err)
	}
	encoded = e.request.restore(encoded)
	request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(encoded)), nil }
	request.Body, request.ContentLength = io.NopCloser(bytes.NewReader(encoded)), int64(len(encoded))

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
		return nil, newStatusError(response, e.errorText(body), e.redact(string(body)))
	}
	if len(body) > maxReplyBytes {
		return nil, fmt.Errorf("%w: it is larger than 1 MiB", ErrBadReply)
	}
	completion, received := normalize(body)
	if received == nil { // some servers send their errors with status 200
		return nil, newStatusError(response, "no completion in: "+e.errorText(body), e.redact(objectOf(body).text("error")))
	}
	e.received, response.Body = received, io.NopCloser(bytes.NewReader(encode(completion)))
	return response, nil
}

// errorText is the message in an error's body, or else its start.
func (e *exchange) errorText(body []byte) string {
	reply := objectOf(bytes.Trim(body, "[] \r\n")) // Gemini puts it in a list
	text := cmp.Or(objectOf(reply["error"]).text("message"), reply.text("message", "detail", "error"), strings.TrimSpace(string(body)))
	return strconv.Quote(Clip(e.redact(text), 300))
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
