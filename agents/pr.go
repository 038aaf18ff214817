package agents

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/actor"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/record"
)

// What rivals can make the PR do is bounded, whatever they send.
const (
	prMaxBytes  = 4 * game.MaxMessageLength // no message that the game allows is longer
	prNameBytes = 100
	prMaxRivals = 64

	// In one turn:
	prMaxReceived   = 20 // messages kept from a rival, and from all unknown senders together
	prMaxSent       = 3  // messages to a rival, so that two bots cannot loop
	prMaxProposals  = 2  // offers of a rival's passed to Magazzini
	prMaxReadings   = 2  // messages of a rival's that the model reads
	prMaxModelCalls = 6  // in all
	prMaxPitches    = 3  // rivals offered our surplus
)

// pr sorts the post. Each rival has a correspondent, a goroutine of its own, so
// that a slow model or a waiting approval holds up no other conversation.
type pr struct {
	member
	phase      atomic.Pointer[directive] // the latest
	modelCalls prQuota

	match    string
	endMatch context.CancelFunc
	ctx      context.Context // ends with the match
	rivals   map[int]*prCorrespondent
	round    int
	received map[int]int // this round, by sender
	pitched  bool
}

func newPR(m member) actor.Handler { return &pr{member: m, endMatch: func() {}} }

func (p *pr) Handle(life context.Context, message any) {
	p.followTheBoard(life)
	switch message := message.(type) {
	case directive:
		p.phase.Store(&message)
		for _, rival := range p.rivals {
			post(rival.wake, struct{}{})
		}
		p.lookForSurplus(message)
	case game.DirectMessage:
		p.receive(message)
	case prSurplus:
		if message.round == p.round {
			p.pitch(message.lots)
		}
	}
}

func (p *pr) followTheBoard(life context.Context) {
	view := p.Board.View()
	if p.rivals == nil || view.Match != p.match {
		p.endMatch()
		p.ctx, p.endMatch = context.WithCancel(life)
		p.match, p.rivals = view.Match, map[int]*prCorrespondent{}
	}
	if p.received == nil || view.Round != p.round {
		p.round, p.received, p.pitched = view.Round, map[int]int{}, false
	}
}

func (p *pr) receive(message game.DirectMessage) {
	rival, sender := p.correspondent(message.SenderID), message.SenderID
	if rival == nil {
		sender = 0
	}
	if p.received[sender]++; p.received[sender] > prMaxReceived {
		if p.received[sender] == prMaxReceived+1 {
			p.log.Warn("message_flood", zap.Int("rival", message.SenderID), zap.Int("kept", prMaxReceived))
		}
		return
	}
	redact := p.Settings.Get().Redactor().Replace
	line := record.Message{
		Moment: p.Board.Moment(), At: time.Now(), RivalID: message.SenderID,
		RivalName: llm.Clip(redact(message.SenderName), prNameBytes), Text: llm.Clip(redact(message.Text), prMaxBytes),
	}
	switch {
	case rival == nil:
		p.file(line, "unknown_sender", game.FromRules, true)
	case len(message.Text) > prMaxBytes:
		p.file(line, "too_long", game.FromRules, true)
	case !post[any](rival.inbox, line):
		p.file(line, "unread", game.FromRules, true)
	}
}

// file stores a message that came in, with how it was handled.
func (p *pr) file(line record.Message, route string, source game.Source, flagged bool) record.Message {
	line.Route, line.Flagged = route, flagged
	p.Journal.Add(line)
	p.decided("message_read", source, fmt.Sprintf("from restaurant %d: %s", line.RivalID, route))
	level, event := zap.DebugLevel, "message_received"
	if flagged {
		level, event = zap.InfoLevel, "message_flagged"
	}
	p.log.Log(level, event, zap.Int("rival", line.RivalID), zap.String("route", route))
	return line
}

// correspondent is nil for an id that the game does not list as a rival's. Until
// the list has been read, an id gets the benefit of the doubt here, and the
// guard has the last word.
func (p *pr) correspondent(id int) *prCorrespondent {
	if rival := p.rivals[id]; rival != nil {
		return rival
	}
	view := p.Board.View()
	listed := len(view.Restaurants) == 0 || slices.ContainsFunc(view.Restaurants, func(r game.Restaurant) bool { return r.ID == id })
	if !listed || id <= 0 || id == view.Me.ID || len(p.rivals) >= prMaxRivals {
		return nil
	}
	rival, ctx := newPRCorrespondent(p, id), p.ctx
	p.rivals[id] = rival
	p.self.Go(func() { rival.run(ctx) })
	return rival
}

// prQuota counts uses of something within a round. It is safe for concurrent use.
type prQuota struct {
	mu          sync.Mutex
	round, used int
}

func (q *prQuota) take(round, limit int) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if round != q.round {
		q.round, q.used = round, 0
	}
	q.used++
	return q.used <= limit
}
