// Package chat is the operator's conversation with the model. The model reads
// the match through the toolbox, and its figures are checked against what it
// read. It can propose a change, and has no way to confirm one.
package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/operator/proposals"
	"github.com/brigata-di-cucina/cucina/internal/operator/report/toolbox"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

const (
	// MaxMessage is in characters.
	MaxMessage    = 4000
	exchangesKept = 30
	// memoryBytes is how much of the earlier messages and answers the model sees
	// again. It sees none of their queries, so a long chat costs little more than a short one.
	memoryBytes = 1500
)

// The reasons for which a message is not taken.
var (
	ErrNoModel = errors.New("the chat needs a language model, and none is set up: set LLM_BASE_URL, and leave LLM_MODE at auto or live\n" +
		"Without one, 'cucina status', 'cucina explain', 'cucina rivals' and 'cucina report' show the match, " +
		"and 'cucina set', 'cucina unset' and 'cucina say' steer it")
	ErrBusy = errors.New("the model is still answering the last message")
)

// Unavailable says why there is no chat with these settings, or is nil.
func Unavailable(settings config.Settings) error {
	if _, on := settings.LLM.ModelFor(analyst); on {
		return nil
	} else if settings.LLM.Live {
		return errors.New("the chat's model is off: unset LLM_MODEL_CHAT, or name a model in it")
	}
	return ErrNoModel
}

// Options is what a Session needs.
type Options struct {
	Settings  *config.Live
	Transport http.RoundTripper // nil for the network
	Tools     []toolbox.Tool
	Desk      Desk        // with none, the model can only read
	Progress  func(Query) // if set, it is told of each query as it is answered
}

// Session is one conversation. It is safe for concurrent use.
type Session struct {
	options Options
	// The chat has a client of its own, so that it spends none of the agents' tokens.
	model         *llm.Client
	modelSettings *config.Live

	// Only the one message being answered uses these two.
	known     figures
	undecided map[int64]bool // proposals whose end the model has not been told

	mu        sync.Mutex
	exchanges []*Exchange
	lastID    int64
	busy      bool // a message is being answered
}

// Exchange is a message of the operator's, and what came of it.
type Exchange struct {
	ID        int64                `json:"id"`
	Message   string               `json:"message"`
	Answer    *Answer              `json:"answer,omitempty"`
	Error     string               `json:"error,omitempty"` // with neither this nor an Answer, the model is at work
	Proposals []proposals.Proposal `json:"proposals,omitempty"`
	// From is set when there is no message, but only a proposal that was made outside this conversation.
	From proposals.Origin `json:"from,omitempty"`
}

// New starts a conversation.
func New(options Options) *Session {
	if options.Progress == nil {
		options.Progress = func(Query) {}
	}
	s := &Session{options: options, modelSettings: config.NewLive(options.Settings.Get()), known: figures{game.Stipend: true}, undecided: map[int64]bool{}}
	s.model = llm.New(llm.Options{Settings: s.modelSettings, Transport: options.Transport})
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
	case Unavailable(settings) != nil:
		return nil, Unavailable(settings)
	case length == 0:
		return nil, errors.New("the message is empty")
	case length > MaxMessage:
		return nil, fmt.Errorf("the message has %d characters, and the chat takes at most %d", length, MaxMessage)
	case s.busy:
		return nil, ErrBusy
	}
	settings.LLM.TurnTokens, settings.LLM.MatchTokens = math.MaxInt32, 0 // a message is part of no turn, and its rounds bound it
	s.modelSettings.Set(settings)
	s.lastID = max(s.lastID+1, time.Now().UnixMilli()) // as a proposal's, so that they sort together
	exchange, conversation := &Exchange{ID: s.lastID, Message: message}, s.recall()
	s.busy, s.exchanges = true, append(s.exchanges[max(len(s.exchanges)+1-exchangesKept, 0):], exchange)
	return func(ctx context.Context) Exchange { return s.answer(ctx, exchange, conversation) }, nil
}

// recall starts a conversation with the latest messages and their answers. The caller holds s.mu.
func (s *Session) recall() *llm.Conversation {
	conversation := &llm.Conversation{System: instructions, TokenLimit: tokenLimit, Rounds: rounds}
	if s.options.Desk != nil {
		conversation.System += "\n" + proposalInstructions
	}
	answered := slices.DeleteFunc(slices.Clone(s.exchanges), func(e *Exchange) bool { return e.Answer == nil })
	first := len(answered)
	for room := memoryBytes; first > 0; first-- {
		// The latest is kept whatever its size.
		if room -= len(answered[first-1].Message) + len(answered[first-1].Answer.Text); room < 0 && first < len(answered) {
			break
		}
	}
	for _, earlier := range answered[first:] {
		conversation.Say(llm.Clip(earlier.Message, memoryBytes))
		conversation.Answer(llm.Clip(earlier.Answer.Text, memoryBytes))
	}
	return conversation
}

func (s *Session) answer(ctx context.Context, exchange *Exchange, conversation *llm.Conversation) Exchange {
	in, changes := &inquiry{conversation: conversation, progress: s.options.Progress, answer: Answer{Queries: []Query{}, Ambiguous: []*store.NameError{}}}, &drafts{session: s}
	var proposing []llm.Tool
	if s.options.Desk != nil {
		proposing = proposers(proposals.FromChat, changes.take)
	}
	conversation.Say(s.verdicts(ctx) + exchange.Message)
	text, err := in.pursue(ctx, s.model, s.options.Tools, proposing)
	made, notMade := changes.propose(ctx)

	s.known.addProse(exchange.Message)
	for _, query := range in.answer.Queries {
		s.known.addResult(query.Result)
	}
	for _, proposal := range made {
		s.known.addProse(strings.Join(proposal.Preview, " "))
		s.undecided[proposal.ID] = true
	}
	in.answer.Text, in.answer.Unverified = text, s.known.unverified(text)
	in.answer.Warnings = in.answer.warnings(len(changes.requests) > 0)
	if notMade != nil {
		in.answer.Warnings = append(in.answer.Warnings, "A change could not be proposed: "+s.redact(notMade))
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if s.busy, exchange.Proposals = false, made; err != nil {
		exchange.Error = "the model gave no answer: " + s.redact(err)
	} else {
		exchange.Answer = &in.answer
	}
	return *exchange
}

// Exchanges returns the latest part of the conversation, oldest first, with the
// proposals as they stand. One that was made elsewhere is an exchange of its own.
func (s *Session) Exchanges(current []proposals.Proposal) []Exchange {
	s.mu.Lock()
	defer s.mu.Unlock()
	all, others := []Exchange{}, slices.Clone(current)
	for _, exchange := range slices.Backward(s.exchanges) { // a proposal that was made twice shows with the later message
		shown := *exchange
		shown.Proposals = nil
		for _, made := range exchange.Proposals {
			if i := slices.IndexFunc(others, func(p proposals.Proposal) bool { return p.ID == made.ID }); i >= 0 {
				shown.Proposals = append(shown.Proposals, others[i])
				others = slices.Delete(others, i, i+1)
			}
		}
		all = append(all, shown)
	}
	for _, proposal := range others {
		all = append(all, Exchange{ID: proposal.ID, From: proposal.From, Proposals: []proposals.Proposal{proposal}})
	}
	slices.SortStableFunc(all, func(a, b Exchange) int { return cmp.Compare(a.ID, b.ID) })
	return all
}

func (s *Session) redact(err error) string {
	return s.options.Settings.Get().Redactor().Replace(err.Error())
}
