package guard

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// maxPending is how many calls may wait for the operator at once.
const maxPending = 32

// ErrNotPending is Decide's error for a call that lapsed or was already decided.
var ErrNotPending = errors.New("that call is no longer waiting: it has lapsed or been decided")

var errLapsed = errors.New("the operator did not confirm it in time")

// Approval is a call that waits for the operator.
type Approval struct {
	ID int `json:"id"`
	game.Moment
	At      time.Time   `json:"at"`
	Agent   game.Agent  `json:"agent"`
	Source  game.Source `json:"source"`
	Tool    game.Tool   `json:"tool"`
	Purpose Purpose     `json:"purpose"`
	Preview Preview     `json:"preview"`
}

// Pending lists the calls that wait for the operator, oldest first.
func (g *Guard) Pending() []Approval {
	g.approvals.mu.Lock()
	defer g.approvals.mu.Unlock()
	pending := make([]Approval, len(g.approvals.waiting))
	for i, w := range g.approvals.waiting {
		pending[i] = w.Approval
	}
	return pending
}

// Decide confirms or rejects a pending call. A confirmed call is checked again,
// and the error is a *Blocked if it no longer passes.
func (g *Guard) Decide(id int, confirm bool) error {
	w := g.approvals.take(id)
	if w == nil {
		return ErrNotPending
	}
	p := g.propose(w.request)
	switch {
	case !confirm:
		g.announce("approval_rejected", w)
		w.verdict <- errors.New("the operator rejected it")
		return nil
	case p.view.Round != w.round || p.view.Phase != w.Phase:
		g.announce("approval_lapsed", w)
		w.verdict <- errLapsed
		return ErrNotPending
	}
	g.announce("approval_confirmed", w)
	err := p.check()
	w.verdict <- err
	return p.blocked(err)
}

// needsApproval leaves out withdrawals, which can only lessen what is at stake.
func (p proposal) needsApproval() bool {
	return p.settings.Approvals && p.Agent != game.Operator && (isTrade(p.Call) || p.Call.Tool() == game.ToolSendMessage)
}

func (g *Guard) awaitApproval(ctx context.Context, p proposal) error {
	w := &waiter{
		Approval: Approval{
			Moment: p.view.Moment, At: time.Now(), Agent: p.Agent, Source: p.Source,
			Tool: p.Call.Tool(), Purpose: p.Purpose, Preview: p.preview(),
		},
		request: p.Request, round: p.view.Round, verdict: make(chan error, 1),
	}
	if !g.approvals.add(w) {
		return fmt.Errorf("%d calls already wait for the operator", maxPending)
	}
	g.announce("approval_requested", w)
	select {
	case err := <-w.verdict:
		return err
	case <-ctx.Done():
		if g.approvals.take(w.ID) != nil {
			g.announce("approval_lapsed", w)
		}
		return errLapsed
	}
}

func (g *Guard) announce(event string, w *waiter) {
	g.options.Log.Info(event, zap.Int("approval", w.ID), zap.String("by", string(w.Agent)), zap.String("call", w.Preview.Description))
	g.options.Journal.Add(record.Step{
		Moment: w.Moment, At: time.Now(), Agent: w.Agent, Source: w.Source,
		Action: event, Arguments: g.propose(w.request).publicArguments(), Outcome: record.Done, Detail: w.Preview.Description,
	})
}

type waiter struct {
	Approval
	request Request
	round   int
	verdict chan error // nil for a call that may go ahead
}

type approvals struct {
	mu      sync.Mutex
	waiting []*waiter
	lastID  int
}

func (a *approvals) add(w *waiter) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if len(a.waiting) >= maxPending {
		return false
	}
	// Ids start from the clock, so that a page left open across a restart
	// cannot confirm a call that it never showed.
	a.lastID = max(a.lastID+1, int(w.At.UnixMilli()))
	w.ID = a.lastID
	a.waiting = append(a.waiting, w)
	return true
}

// take removes a waiter. Whoever gets it decides its fate, so each is decided once.
func (a *approvals) take(id int) *waiter {
	a.mu.Lock()
	defer a.mu.Unlock()
	i := slices.IndexFunc(a.waiting, func(w *waiter) bool { return w.ID == id })
	if i < 0 {
		return nil
	}
	w := a.waiting[i]
	a.waiting = slices.Delete(a.waiting, i, i+1)
	return w
}
