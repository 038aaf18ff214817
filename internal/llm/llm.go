// Package llm is the one client of the language model, for any
// OpenAI-compatible server. It bounds what a model can cost in time, tokens
// and memory, so that a caller only has to be ready for an error.
package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/sony/gobreaker/v2"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// The reasons for which the model is not asked at all.
var (
	ErrOff         = errors.New("no model is configured")
	ErrBudget      = errors.New("this turn's token budget (LLM_TURN_TOKENS) is spent")
	ErrUnavailable = errors.New("the model is being left alone after its recent failures")
)

// ErrBadReply is the cause of every error about what the model answered.
var ErrBadReply = errors.New("the model's reply is unusable")

// ErrCutOff is the bad reply of a model that ran out of tokens.
var ErrCutOff = fmt.Errorf("%w: it was cut off at the token limit (LLM_MAX_TOKENS)", ErrBadReply)

// Options configures a Client. Only Settings is required.
type Options struct {
	Settings  *config.Live
	Transport http.RoundTripper
	Journal   record.Sink
	// Moment dates the records, and renews the token budget at each new turn.
	Moment func() game.Moment
	Log    *zap.Logger
}

// Client is safe for concurrent use.
type Client struct {
	options Options
	http    *http.Client
	gate    gate
	breaker *gobreaker.TwoStepCircuitBreaker[Message]
	pause   pause
	memory  serverMemory
	budget  budget
}

// New returns a client. It makes no request.
func New(options Options) *Client {
	options.Log = cmp.Or(options.Log, zap.NewNop())
	if options.Moment == nil {
		options.Moment = func() game.Moment { return game.Moment{} }
	}
	return &Client{
		options: options,
		breaker: newBreaker(options.Log.Named("llm")),
		http: &http.Client{
			Transport: options.Transport,
			// The key must go to the configured address and nowhere else.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
}

// Enabled reports whether a model is configured. A nil Client has none.
func (c *Client) Enabled() bool { return c != nil && c.options.Settings.Get().LLM.Live }

// JSON asks one question in JSON mode, with no tools, and decodes the answer.
// Servers require the word "JSON" somewhere in the prompt. The caller still
// has to check the values.
func (c *Client) JSON(ctx context.Context, agent game.Agent, system, user string, into any) error {
	conversation := NewConversation(system)
	conversation.Say(user)
	reply, err := c.complete(ctx, question{agent: agent, conversation: conversation, wantsJSON: true})
	if err != nil {
		return err
	}
	if err := decodeObject(cmp.Or(reply.Content, reply.misplaced), into); err != nil {
		return fmt.Errorf("%w: %w", ErrBadReply, err)
	}
	return nil
}

func (c *Client) record(r record.Record) {
	if c.options.Journal != nil {
		c.options.Journal.Add(r)
	}
}
