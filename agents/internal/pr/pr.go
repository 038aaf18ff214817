// Package pr reads and answers rivals' messages. Each rival has a correspondent,
// which reads in one goroutine and sends in another, so that a slow model holds up
// no other conversation, and a waiting approval no reading. Package negotiation
// does the reading by rules.
package pr

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/agents/internal/agent"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/loose"
	"github.com/brigata-di-cucina/cucina/internal/game/negotiation"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/play/actor"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// Soul is the built-in system prompt.
//
//go:embed soul.md
var Soul string

// What rivals can make the PR do is bounded, whatever they send.
const (
	maxBytes  = 4 * game.MaxMessageLength // no message that the game allows is longer
	nameBytes = 100
	maxRivals = 64

	// In one turn:
	maxReceived   = 20 // messages kept from a rival, and from all unknown senders together
	maxSent       = 3  // messages to a rival, so that two bots cannot loop
	maxProposals  = 2  // offers of a rival's passed to Magazzini
	maxReadings   = 2  // messages of a rival's that the model reads
	maxModelCalls = 6  // in all
	maxPitches    = 3  // rivals offered our surplus
)

// Options is what the PR works with.
type Options struct {
	agent.Base
	Conversations state.Writer[map[int][]record.Message]
	Game          *state.Reader
	Guard         *guard.Guard
	Model         *llm.Client
	Soul          func() string

	// Propose passes a rival's terms to Magazzini.
	Propose func(trade game.Trade, answer func(negotiation.Verdict))
	// CheckMarket tells Magazzini that a rival has advertised.
	CheckMarket func()
}

// Message is what the PR takes.
type Message interface{ deliver(*pr) }

// Directive tells the PR that the phase or the menu has changed.
type Directive struct {
	View state.View // from before Magazzini has listed anything, so that the two find the same surplus
}

// Letter is a rival's message to us.
type Letter game.DirectMessage

func (d Directive) deliver(p *pr) {
	for _, rival := range p.rivals {
		agent.TrySend(rival.wake, struct{}{})
	}
	p.lookForSurplus(d.View)
}

func (l Letter) deliver(p *pr) { p.receive(game.DirectMessage(l)) }

// New returns the PR's actor.
func New(options Options) *actor.Actor[Message] {
	return actor.New(string(options.Name), func(self *actor.Life) func(Message) {
		p := &pr{Options: options, self: self, rivals: map[int]*correspondent{}}
		return func(m Message) {
			if round := p.Board.View().Round; p.received == nil || round != p.round {
				p.round, p.received, p.pitched = round, map[int]int{}, false
			}
			m.deliver(p)
		}
	})
}

// pr lives for one match at most.
type pr struct {
	Options
	self       *actor.Life
	modelCalls quota

	rivals   map[int]*correspondent
	round    int
	received map[int]int // this round, by sender
	pitched  bool
}

func (p *pr) receive(message game.DirectMessage) {
	rival, sender := p.correspondent(message.SenderID), message.SenderID
	if rival == nil {
		sender = 0
	}
	if p.received[sender]++; p.received[sender] > maxReceived {
		if p.received[sender] == maxReceived+1 {
			p.Log.Warn("message_flood", zap.Int("rival", message.SenderID), zap.Int("kept", maxReceived))
		}
		return
	}
	redact := p.Settings.Get().Redactor().Replace
	line := record.Message{
		Moment: p.Board.Moment(), At: time.Now(), RivalID: message.SenderID,
		RivalName: llm.Clip(redact(message.SenderName), nameBytes), Text: llm.Clip(redact(message.Text), maxBytes),
	}
	switch {
	case rival == nil:
		p.file(line, "unknown_sender", game.FromRules, true)
	case len(message.Text) > maxBytes:
		p.file(line, "too_long", game.FromRules, true)
	case !agent.TrySend(rival.inbox, func(ctx context.Context) { rival.read(ctx, line) }):
		p.file(line, "unread", game.FromRules, true)
	}
}

// file stores a message that came in, with how it was handled.
func (p *pr) file(line record.Message, route string, source game.Source, flagged bool) record.Message {
	line.Route, line.Flagged = route, flagged
	p.Journal.Add(line)
	p.Record(record.Step{
		Action: "message_read", Source: source, Outcome: record.Done, Detail: fmt.Sprintf("from restaurant %d: %s", line.RivalID, route),
		Arguments: loose.JSON(map[string]any{"read": line.Text, "recipient_id": line.RivalID}), // the trace files steps by these
	})
	level, event := zap.DebugLevel, "message_received"
	if flagged {
		level, event = zap.InfoLevel, "message_flagged"
	}
	p.Log.Log(level, event, zap.Int("rival", line.RivalID), zap.String("route", route))
	return line
}

// correspondent is nil for an id that the game does not list as a rival's. Until
// the list has been read every id passes here, and the guard checks it before sending.
func (p *pr) correspondent(id int) *correspondent {
	if rival := p.rivals[id]; rival != nil {
		return rival
	}
	view := p.Board.View()
	listed := len(view.Restaurants) == 0 || slices.ContainsFunc(view.Restaurants, func(r game.Restaurant) bool { return r.ID == id })
	if !listed || id <= 0 || id == view.Me.ID || len(p.rivals) >= maxRivals {
		return nil
	}
	rival := newCorrespondent(p, id)
	p.rivals[id] = rival
	p.self.Watch(func() { rival.readAll(p.self.Ctx) })
	p.self.Watch(func() { rival.sendAll(p.self.Ctx) })
	return rival
}

// quota counts uses of something within a round. It is safe for concurrent use.
type quota struct {
	mu          sync.Mutex
	round, used int
}

func (q *quota) take(round, limit int) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if round != q.round {
		q.round, q.used = round, 0
	}
	q.used++
	return q.used <= limit
}
