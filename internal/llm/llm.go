// Package llm is the one client of the language model, for any
// OpenAI-compatible server. It bounds what a model can cost in time, tokens
// and memory, so that a caller only has to be ready for an error.
//
// A question goes through complete.go, which holds the only retry loop. Each
// attempt is built in request.go, sent by go-openai in exchange.go, and checked
// in reply.go.
package llm

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"sync"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// Options configures a Client. Only Settings is required.
type Options struct {
	Settings  *config.Live
	Transport http.RoundTripper
	Journal   record.Sink
	// Moment dates the records, and renews the budgets at each new turn and match.
	Moment func() game.Moment
	// StoredTokens reads what a match has spent, so that a restart does not refill LLM_MATCH_TOKENS.
	StoredTokens func(ctx context.Context, match string) (int, error)
	Cache        *Cache
	Log          *zap.Logger
}

// Client is safe for concurrent use.
type Client struct {
	options Options
	http    *http.Client
	gate    gate
	budget  budget

	mu        sync.Mutex
	endpoints map[endpointKey]*endpoint
}

// New returns a client. It makes no request.
func New(options Options) *Client {
	options.Log = cmp.Or(options.Log, zap.NewNop())
	if options.Moment == nil {
		options.Moment = func() game.Moment { return game.Moment{} }
	}
	return &Client{
		options:   options,
		http:      &http.Client{Transport: options.Transport, CheckRedirect: stayOnOrigin},
		budget:    budget{stored: options.StoredTokens, log: options.Log.Named("llm")},
		endpoints: map[endpointKey]*endpoint{},
	}
}

// EnabledFor reports whether an agent has a model. With a nil Client none has.
func (c *Client) EnabledFor(agent game.Agent) bool {
	if c == nil {
		return false
	}
	_, on := c.options.Settings.Get().LLM.ModelFor(agent)
	return on
}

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
	if err := decodeAnswer(reply.Content, into); err != nil {
		return fmt.Errorf("%w: %w", ErrBadReply, err)
	}
	return nil
}

func (c *Client) record(r record.Record) {
	if c.options.Journal != nil {
		c.options.Journal.Add(r)
	}
}
