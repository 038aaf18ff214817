package chat

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	// ProposalLife is how long a proposal waits for a person.
	ProposalLife = 2 * time.Minute
	maxProposals = 5 // for one message, or from MCP clients
)

// ErrNotPending is Decide's error for a proposal that has lapsed or was already decided.
var ErrNotPending = errors.New("that proposal is no longer waiting: it has lapsed or been decided")

var errTooMany = fmt.Errorf("%d proposals are waiting already", maxProposals)

// State is how a proposal stands.
type State string

// The states of a proposal.
const (
	Pending   State = "pending"
	Applying  State = "applying"
	Confirmed State = "confirmed"
	Rejected  State = "rejected"
	Lapsed    State = "lapsed"
	Failed    State = "failed" // it was confirmed, and then could not be done
)

// Proposal is a change that waits for a person. Code writes its Preview and its
// Result, never the model.
type Proposal struct {
	ID      int64     `json:"id"`
	Preview []string  `json:"preview"`
	State   State     `json:"state"`
	Lapses  time.Time `json:"lapses_at"`
	Result  []string  `json:"result,omitempty"`

	action action
	effect string
	told   bool // the model knows how it ended
}

// action previews a change, or commits it.
type action func(ctx context.Context, commit bool) (outcome, error)

type outcome struct {
	sentences []string
	effect    string // what changes, without the words on when, which vary with the phase
}

func (p *Proposal) startClock() { p.Lapses = time.Now().Add(ProposalLife) }

func (p *Proposal) current() *Proposal {
	if p.State == Pending && time.Now().After(p.Lapses) {
		p.State = Lapsed
	}
	return p
}

// nextID starts from the clock, so that a page left open across a restart
// cannot confirm a proposal that it never showed.
func (s *Session) nextID() int64 {
	s.lastID = max(s.lastID+1, time.Now().UnixMilli())
	return s.lastID
}

// propose previews an action and lays it before the operator. It returns what the model is told.
func (s *Session) propose(ctx context.Context, exchange *Exchange, act action) (string, error) {
	preview, err := act(ctx, false)
	if err != nil {
		return "", errors.New(s.redact(err))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case preview.effect == "":
		return "", errors.New("that would change nothing")
	case slices.ContainsFunc(exchange.Proposals, func(p *Proposal) bool { return p.effect == preview.effect }):
		return "", errors.New("you have proposed that already")
	case len(exchange.Proposals) >= maxProposals:
		return "", errTooMany
	}
	proposal := &Proposal{ID: s.nextID(), Preview: preview.sentences, State: Pending, action: act, effect: preview.effect}
	proposal.startClock()
	exchange.Proposals = append(exchange.Proposals, proposal)
	return fmt.Sprintf("Proposal %d is shown to the operator. Nothing has changed, and only the operator's Confirm can change it.", len(exchange.Proposals)), nil
}

// Decide carries out or rejects a proposal, on a person's word. A confirmed one
// is previewed again, and fails if it would no longer do what was shown.
func (s *Session) Decide(ctx context.Context, id int64, confirm bool) (Proposal, error) {
	proposal := s.claim(id)
	if proposal == nil {
		return Proposal{}, ErrNotPending
	}
	state, result := Rejected, []string{"Nothing has changed."}
	if confirm {
		done, err := proposal.carryOut(ctx)
		if state, result = Confirmed, done.sentences; err != nil {
			state, result = Failed, []string{s.redact(err)}
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	proposal.State, proposal.Result = state, result
	return *proposal, nil
}

// claim lets only one caller decide a proposal.
func (s *Session) claim(id int64) *Proposal {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, exchange := range s.exchanges {
		for _, proposal := range exchange.Proposals {
			if proposal.ID == id && proposal.current().State == Pending {
				proposal.State = Applying
				return proposal
			}
		}
	}
	return nil
}

func (p *Proposal) carryOut(ctx context.Context) (outcome, error) {
	now, err := p.action(ctx, false)
	if err != nil {
		return outcome{}, err
	}
	if now.effect != p.effect {
		return outcome{}, errors.New("things have changed since this was proposed, so nothing was done; ask again")
	}
	return p.action(ctx, true)
}

// verdicts tells the model what has become of its proposals since it last spoke.
func (s *Session) verdicts() string {
	var news strings.Builder
	for _, exchange := range s.exchanges {
		for _, p := range exchange.Proposals {
			if state := p.current().State; !p.told && !exchange.FromMCP && state != Pending && state != Applying {
				p.told = true
				fmt.Fprintf(&news, "(Your proposal %s: %s.)\n", p.effect, state)
			}
		}
	}
	return news.String()
}
