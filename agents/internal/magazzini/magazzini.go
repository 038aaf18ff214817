// Package magazzini trades on the market, in the deals that package trading
// finds. Its mailbox only passes work to goroutines that may be slow: one for
// each waiting phase, and one for emergencies.
package magazzini

import (
	"context"
	_ "embed"
	"strings"

	"github.com/brigata-di-cucina/cucina/agents/internal/agent"
	"github.com/brigata-di-cucina/cucina/brigata"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/negotiation"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/actor"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
)

// Soul is the built-in system prompt.
//
//go:embed soul.md
var Soul string

// queueLength bounds the proposals, and the shortages, that wait their turn.
const queueLength = 64

// Options is what Magazzini works with.
type Options struct {
	agent.Base
	Game  *state.Reader
	Guard *guard.Guard
	Model *llm.Client
	Soul  func() string

	StockChanged func()
}

// Message is what Magazzini takes.
type Message interface{ deliver(*magazzini) }

type (
	// Directive tells Magazzini to look at the board, and do what is due.
	Directive struct{}
	// Notice is a broadcast, which may say that the market has changed.
	Notice game.Notice
	// Advert says that a rival claims to have lots on the market.
	Advert struct{}
	// Shortage asks for what an order lacks.
	Shortage brigata.Shortage
)

// Proposal is a rival's offer as the PR passes it on: typed terms, and none of
// the rival's words.
type Proposal struct {
	Trade  game.Trade
	Answer func(negotiation.Verdict) // never blocks; Deferred may be followed by another
	round  int                       // when it was queued; 0 if we did not know where the game stood
}

func (Directive) deliver(m *magazzini)  { m.follow() }
func (Advert) deliver(m *magazzini)     { agent.TrySend(m.moved, struct{}{}) }
func (p Proposal) deliver(m *magazzini) { m.receive(p) }

func (n Notice) deliver(m *magazzini) {
	// Auction results run to 74 KB, and a market notice is one line.
	if len(n.Text) < 1024 && strings.Contains(strings.ToLower(n.Text), "market") {
		agent.TrySend(m.moved, struct{}{})
	}
}

func (s Shortage) deliver(m *magazzini) {
	if !agent.TrySend(m.shortages, s) {
		m.self.Go(s.Answer)
	}
}

// New returns Magazzini's actor.
func New(options Options) *actor.Actor[Message] {
	return actor.New(string(options.Name), func(self *actor.Life) func(Message) {
		m := &magazzini{
			Options: options, self: self,
			moved: make(chan struct{}, 1), proposals: make(chan Proposal, queueLength), shortages: make(chan Shortage, queueLength),
		}
		self.Watch(m.answerShortages)
		m.follow()
		return func(message Message) { message.deliver(m) }
	})
}

type magazzini struct {
	Options
	self      *actor.Life
	phase     context.Context // of the latest phase whose work has been started
	moved     chan struct{}   // a notice or an advert says that the market has changed
	proposals chan Proposal
	shortages chan Shortage
}

func (m *magazzini) follow() {
	view := m.Board.View()
	if !view.Playing || view.Policy == nil || view.PhaseCtx == m.phase || view.Phase == game.Waiting && !view.MenuFinal {
		return
	}
	m.phase = view.PhaseCtx
	ctx := m.self.Within(view.PhaseCtx)
	switch {
	case view.Phase == game.Waiting:
		shift := newShift(m, view.Round)
		m.self.Go(func() {
			shift.visit(ctx)
			m.self.Watch(func() { shift.run(ctx) })
		})
	case view.Phase == game.Serving && (m.Settings.Get().Flags.MarketSelling || view.Posted()):
		m.self.Go(func() { m.withdrawEntries(ctx) })
	}
}

// flags is the owner's flags, all off while the operator has paused.
func (m *magazzini) flags() config.Flags {
	if settings := m.Settings.Get(); !settings.Paused {
		return settings.Flags
	}
	return config.Flags{}
}
