// Package proposals holds the changes that wait for a person's Confirm, whether
// the chat, an MCP client or an announcement asked for them. Only Decide carries
// one out, and nothing that a model says or reads can call Decide.
package proposals

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

const (
	// Life is how long a model's proposal waits. An announcement's waits for as long as its rules matter.
	Life = 2 * time.Minute
	// MaxWaiting bounds the chat's proposals, and those of MCP clients.
	MaxWaiting = 5
	kept       = 30 // besides those that wait
)

// Origin is who asked for a change.
type Origin string

// The origins.
const (
	FromChat         Origin = "chat"
	FromMCP          Origin = "mcp"
	FromAnnouncement Origin = "announcement"
)

// State is how a proposal stands.
type State string

// The states of a proposal.
const (
	Pending   State = "pending"
	Confirmed State = "confirmed"
	Rejected  State = "rejected"
	Lapsed    State = "lapsed"
	Failed    State = "failed" // it was confirmed, and then could not be done
)

// Proposal is a change that waits for a person. Code writes its Preview and its
// Result, never a model.
type Proposal struct {
	ID    int64  `json:"id"`
	Match string `json:"match"`
	Request
	Outcome
	State  State     `json:"state"`
	Lapses time.Time `json:"lapses_at,omitzero"`
	Result []string  `json:"result,omitempty"`
}

// Verdict is a person's word on a proposal.
type Verdict struct {
	Proposal int64 `json:"proposal"`
	Confirm  bool  `json:"confirm"`
}

// Options is what a Desk needs.
type Options struct {
	Settings  *config.Live
	Control   *control.Control
	Board     *state.Board
	Announced state.Writer[state.Announced]
	Journal   record.Sink
}

// Desk is the daemon's proposals. It is safe for concurrent use.
type Desk struct {
	options Options
	// acting lets one proposal be made or decided at a time. That can take seconds, so List does not wait for it.
	acting sync.Mutex

	mu  sync.Mutex
	all []Proposal // by id
}

// New returns an empty desk.
func New(options Options) *Desk { return &Desk{options: options} }

// Propose lays a change before the operator. If the same one waits already, that one gets the new preview.
func (d *Desk) Propose(ctx context.Context, request Request) (Proposal, error) {
	d.acting.Lock()
	defer d.acting.Unlock()
	return d.propose(ctx, request)
}

func (d *Desk) propose(ctx context.Context, request Request) (Proposal, error) {
	preview, err := d.Preview(ctx, request)
	if err != nil {
		return Proposal{}, err
	}
	waiting := slices.DeleteFunc(d.Waiting(), func(p Proposal) bool { return p.From != request.From })
	proposal := Proposal{Match: d.options.Board.Moment().Match, Request: request, State: Pending}
	if i := slices.IndexFunc(waiting, func(p Proposal) bool { return p.Effect == preview.Effect }); i >= 0 {
		proposal = waiting[i]
	} else if request.From != FromAnnouncement {
		if proposal.Lapses = time.Now().Add(Life); len(waiting) >= MaxWaiting {
			return Proposal{}, fmt.Errorf("%d proposals are waiting already", MaxWaiting)
		}
	}
	proposal.Outcome = preview
	return d.put(proposal), nil
}

// put replaces the proposal that has the same id, or adds one that has none.
func (d *Desk) put(proposal Proposal) Proposal {
	d.mu.Lock()
	defer d.mu.Unlock()
	if i := slices.IndexFunc(d.all, func(p Proposal) bool { return p.ID == proposal.ID }); i >= 0 {
		d.all[i] = proposal
		return proposal
	}
	// Ids follow the clock, so that a page left open across a restart cannot confirm a proposal that it never showed.
	if proposal.ID = time.Now().UnixMilli(); len(d.all) > 0 {
		proposal.ID = max(proposal.ID, d.all[len(d.all)-1].ID+1)
	}
	if settled := slices.IndexFunc(d.all, func(p Proposal) bool { return p.State != Pending }); len(d.all) >= kept && settled >= 0 {
		d.all = slices.Delete(d.all, settled, settled+1)
	}
	d.all = append(d.all, proposal)
	return proposal
}

// List returns the latest proposals, oldest first. It has an error only so that it is called like Remote.List.
func (d *Desk) List(context.Context) ([]Proposal, error) { return d.All(), nil }

// All returns the latest proposals, oldest first. Those whose time or whose match is over have lapsed.
func (d *Desk) All() []Proposal {
	d.mu.Lock()
	defer d.mu.Unlock()
	match := d.options.Board.Moment().Match
	for i, p := range d.all {
		if p.State == Pending && (!p.Lapses.IsZero() && time.Now().After(p.Lapses) || p.Match != "" && match != "" && p.Match != match) {
			d.all[i].State = Lapsed
		}
	}
	return append([]Proposal{}, d.all...)
}

// Waiting returns the proposals that wait for Confirm.
func (d *Desk) Waiting() []Proposal {
	return slices.DeleteFunc(d.All(), func(p Proposal) bool { return p.State != Pending })
}

// Decide carries out or rejects a proposal, at most once. Giving the same verdict
// again, as a double click does, changes nothing and is no error.
func (d *Desk) Decide(ctx context.Context, verdict Verdict) (Proposal, error) {
	d.acting.Lock()
	defer d.acting.Unlock()
	all := d.All()
	i := slices.IndexFunc(all, func(p Proposal) bool { return p.ID == verdict.Proposal })
	if i < 0 {
		return Proposal{}, fmt.Errorf("there is no proposal %d", verdict.Proposal)
	}
	p := all[i]
	switch {
	case p.State == Lapsed:
		return p, errors.New("that proposal has lapsed, and nothing has changed")
	case p.State != Pending && verdict.Confirm == (p.State == Rejected):
		return p, fmt.Errorf("that proposal is no longer waiting: it is %s", p.State)
	case p.State != Pending:
		return p, nil
	case verdict.Confirm:
		// A page that is closed now must not leave the change half done.
		done, err := d.carryOut(context.WithoutCancel(ctx), p)
		if p.State, p.Result = Confirmed, done.Preview; err != nil {
			p.State, p.Result = Failed, []string{d.options.Settings.Get().Redactor().Replace(err.Error())}
		}
	default:
		p.State, p.Result = Rejected, []string{"Nothing has changed."}
	}
	d.withdraw(p.Rules)
	return d.put(p), nil
}

// carryOut previews a proposal again, and fails if it would no longer do what was shown.
func (d *Desk) carryOut(ctx context.Context, p Proposal) (Outcome, error) {
	now, err := d.Preview(ctx, p.Request)
	if err != nil {
		return Outcome{}, err
	}
	if now.Effect != p.Effect {
		return Outcome{}, errors.New("things have changed since this was proposed, so nothing was done; ask again")
	}
	return d.do(ctx, p.Request, true)
}
