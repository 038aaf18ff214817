// Package chat is the operator's conversation with the model. The model reads
// the match through the toolbox, and its figures are checked against what it
// read. It can propose a change, but only Decide carries one out, and nothing
// that the model says or reads can call Decide.
package chat

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/operator/report/toolbox"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

const (
	// MaxMessage is in characters.
	MaxMessage    = 4000
	exchangesKept = 30
)

// The reasons for which a message is not taken.
var (
	ErrNoModel = errors.New("the chat needs a language model, and none is set up: set LLM_BASE_URL, and leave LLM_MODE at auto or live\n" +
		"Without one, 'cucina status', 'cucina explain', 'cucina rivals' and 'cucina report' show the match, " +
		"and 'cucina set', 'cucina unset' and 'cucina say' steer it")
	ErrBusy = errors.New("the model is still answering the last message")
)

// Options is what a Session needs.
type Options struct {
	Settings   *config.Live
	Transport  http.RoundTripper // nil for the network
	Tools      []toolbox.Tool
	Controller Controller  // with none, the model can only read
	Progress   func(Query) // if set, it is told of each query as it is answered
}

// Session is one conversation. It is safe for concurrent use.
type Session struct {
	options Options
	// The chat has a client of its own, so that it spends none of the agents' tokens.
	model         *llm.Client
	modelSettings *config.Live

	// Only the one message being answered uses these two.
	conversation *llm.Conversation
	known        figures

	mu        sync.Mutex
	exchanges []*Exchange
	lastID    int64
	busy      bool // a message is being answered
}

// Exchange is a message of the operator's, and what came of it.
type Exchange struct {
	ID        int64       `json:"id"`
	Message   string      `json:"message"`
	Answer    *Answer     `json:"answer,omitempty"`
	Error     string      `json:"error,omitempty"` // with neither this nor an Answer, the model is at work
	Proposals []*Proposal `json:"proposals,omitempty"`
	FromMCP   bool        `json:"from_mcp,omitempty"` // it has only a proposal, which an MCP client made
}

// New starts a conversation.
func New(options Options) *Session {
	if options.Progress == nil {
		options.Progress = func(Query) {}
	}
	s := &Session{options: options, modelSettings: config.NewLive(options.Settings.Get()), known: figures{game.Stipend: true}}
	s.model = llm.New(llm.Options{Settings: s.modelSettings, Transport: options.Transport})
	s.conversation = &llm.Conversation{System: instructions, TokenLimit: tokenLimit, Rounds: 1}
	if options.Controller != nil {
		s.conversation.System += "\n\n" + proposalInstructions
	}
	return s
}

// Send has the model answer a message. A failure of the model's is the Exchange's Error.
func (s *Session) Send(ctx context.Context, message string) (Exchange, error) {
	answer, err := s.Take(message)
	if err != nil {
		return Exchange{}, err
	}
	return answer(ctx), nil
}

// Take is Send in two steps, for a caller that will not wait for the model. It
// must call answer once.
func (s *Session) Take(message string) (answer func(context.Context) Exchange, err error) {
	settings := s.options.Settings.Get()
	message = settings.Redactor().Replace(strings.TrimSpace(message))
	s.mu.Lock()
	defer s.mu.Unlock()
	switch length := utf8.RuneCountInString(message); {
	case !settings.LLM.Live:
		return nil, ErrNoModel
	case length == 0:
		return nil, errors.New("the message is empty")
	case length > MaxMessage:
		return nil, fmt.Errorf("the message has %d characters, and the chat takes at most %d", length, MaxMessage)
	case s.busy:
		return nil, ErrBusy
	}
	settings.LLM.TurnTokens = math.MaxInt32 // a message is no turn, and its rounds bound it
	s.modelSettings.Set(settings)
	exchange, news := &Exchange{ID: s.nextID(), Message: message}, s.verdicts()
	s.busy = true
	s.keep(exchange)
	return func(ctx context.Context) Exchange { return s.answer(ctx, exchange, news) }, nil
}

func (s *Session) keep(exchange *Exchange) {
	s.exchanges = append(s.exchanges[max(len(s.exchanges)+1-exchangesKept, 0):], exchange)
}

func (s *Session) answer(ctx context.Context, exchange *Exchange, news string) Exchange {
	in := &inquiry{progress: s.options.Progress, answer: Answer{Queries: []Query{}, Ambiguous: []*store.NameError{}}}
	s.conversation.Say(news + exchange.Message)
	text, err := in.pursue(ctx, s.model, s.conversation, s.options.Tools, s.proposingTools(exchange))

	s.known.addProse(exchange.Message)
	for _, query := range in.answer.Queries {
		s.known.addResult(query.Result)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.busy = false
	for _, proposal := range exchange.Proposals {
		s.known.addProse(strings.Join(proposal.Preview, " "))
		proposal.startClock()
	}
	if err != nil {
		exchange.Error = "the model gave no answer: " + s.redact(err)
	} else {
		in.answer.Text, in.answer.Unverified = text, s.known.unverified(text)
		exchange.Answer = &in.answer
	}
	return exchange.snapshot()
}

// Exchanges returns the latest part of the conversation, oldest first.
func (s *Session) Exchanges() []Exchange {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := make([]Exchange, len(s.exchanges))
	for i, exchange := range s.exchanges {
		all[i] = exchange.snapshot()
	}
	return all
}

func (e *Exchange) snapshot() Exchange {
	copied := *e
	copied.Proposals = slices.Clone(e.Proposals)
	for i, proposal := range copied.Proposals {
		copied.Proposals[i] = new(*proposal.current())
	}
	return copied
}

func (s *Session) redact(err error) string {
	return s.options.Settings.Get().Redactor().Replace(err.Error())
}
