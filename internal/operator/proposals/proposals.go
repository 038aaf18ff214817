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
	"github.com/brigata-di-cucina/cucina/internal/store"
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
	Applying  State = "applying"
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
	Store     *store.Store
	Journal   *store.Journal
}

// Desk is the daemon's proposals. It is safe for concurrent use.
type Desk struct {
	options Options

	mu     sync.Mutex
	all    []*Proposal // by id
	lastID int64
}

// New returns an empty desk. Serve reads back what an earlier run left.
func New(options Options) *Desk { return &Desk{options: options} }

// Propose lays a change before the operator.
func (d *Desk) Propose(ctx context.Context, request Request) (Proposal, error) {
	preview, err := d.Preview(ctx, request)
	if err != nil {
		return Proposal{}, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.lapse()
	waiting := slices.DeleteFunc(slices.Clone(d.all), func(p *Proposal) bool { return p.State != Pending || p.From != request.From })
	if i := slices.IndexFunc(waiting, func(p *Proposal) bool { return p.Effect == preview.Effect }); i >= 0 {
		return *waiting[i], nil
	}
	// Ids follow the clock, so that a page left open across a restart cannot confirm a proposal that it never showed.
	d.lastID = max(d.lastID+1, time.Now().UnixMilli())
	proposal := &Proposal{ID: d.lastID, Match: d.options.Board.Moment().Match, Request: request, Outcome: preview, State: Pending}
	if request.From != FromAnnouncement {
		if proposal.Lapses = time.Now().Add(Life); len(waiting) >= MaxWaiting {
			return Proposal{}, fmt.Errorf("%d proposals are waiting already", MaxWaiting)
		}
	}
	if settled := slices.IndexFunc(d.all, func(p *Proposal) bool { return p.State != Pending }); len(d.all) >= kept && settled >= 0 {
		d.all = slices.Delete(d.all, settled, settled+1)
	}
	d.all = append(d.all, proposal)
	d.save(proposal)
	return *proposal, nil
}

// List returns the latest proposals, oldest first.
func (d *Desk) List(context.Context) ([]Proposal, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.lapse()
	all := make([]Proposal, len(d.all))
	for i, proposal := range d.all {
		all[i] = *proposal
	}
	return all, nil
}

// lapse ends the wait of proposals whose time or whose match is over. The caller holds d.mu.
func (d *Desk) lapse() {
	match := d.options.Board.Moment().Match
	for _, p := range d.all {
		if p.State == Pending && (!p.Lapses.IsZero() && time.Now().After(p.Lapses) || p.Match != "" && match != "" && p.Match != match) {
			p.State = Lapsed
		}
	}
}

// Decide carries out or rejects a proposal, at most once. Giving the same verdict
// again, as a double click does, changes nothing and is no error.
func (d *Desk) Decide(ctx context.Context, verdict Verdict) (Proposal, error) {
	next := Rejected
	if verdict.Confirm {
		next = Applying
	}
	proposal, claimed := d.move(verdict.Proposal, Pending, func(p *Proposal) {
		if p.State = next; !verdict.Confirm {
			p.Result = []string{"Nothing has changed."}
		}
	})
	switch {
	case proposal.ID == 0:
		return proposal, fmt.Errorf("there is no proposal %d", verdict.Proposal)
	case proposal.State == Lapsed:
		return proposal, errors.New("that proposal has lapsed, and nothing has changed")
	case verdict.Confirm == (proposal.State == Rejected):
		return proposal, fmt.Errorf("that proposal is no longer waiting: it is %s", proposal.State)
	case !claimed:
		return proposal, nil
	}
	ctx = context.WithoutCancel(ctx) // a page that is closed now must not leave it half done
	if d.flush(ctx); !verdict.Confirm {
		return proposal, nil
	}
	done, err := d.carryOut(ctx, proposal)
	proposal, _ = d.move(proposal.ID, Applying, func(p *Proposal) {
		if p.State, p.Result = Confirmed, done.Preview; err != nil {
			p.State, p.Result = Failed, []string{d.options.Settings.Get().Redactor().Replace(err.Error())}
		}
	})
	return proposal, nil
}

// move edits and saves a proposal, if it is in the given state. It returns the proposal either way.
func (d *Desk) move(id int64, from State, edit func(*Proposal)) (_ Proposal, moved bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.lapse()
	i := slices.IndexFunc(d.all, func(p *Proposal) bool { return p.ID == id })
	if i < 0 {
		return Proposal{}, false
	}
	if moved = d.all[i].State == from; moved {
		edit(d.all[i])
		d.save(d.all[i])
	}
	return *d.all[i], moved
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
