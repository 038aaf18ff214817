package chef

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/brigata-di-cucina/cucina/agents/internal/agent"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/platform/wait"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
	"github.com/brigata-di-cucina/cucina/internal/play/guard/limits"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
)

// maxSearches bounds the searches for one tool's limits in one phase.
const maxSearches = 8

// slowProbes spaces the last search's calls, in case the server also minds how often they come.
const slowProbes = 1100 * time.Millisecond

// searchAfter is the refusals in a row that set off a search. The first may be a
// passing one. So may those that a search could not explain, hence the later tries.
var searchAfter = []int{2, 6, 12}

var crash = &gameapi.Refusal{Text: "an HTTP error"}

// refusals counts one tool's, in one phase.
type refusals struct {
	inARow, searches int
}

// countRefusal starts a search for a limit, once a call has been refused often enough.
func (c *chef) countRefusal(call game.Call, err error) {
	count := c.phase.refusals[call.Tool()]
	refusal, refused := errors.AsType[*gameapi.Refusal](err)
	if refused && !refusal.WrongPhase() || crashed(err) {
		// A crash is most often a passing one, so it waits for the later searches.
		if count.inARow++; slices.Contains(searchAfter, count.inARow) && count.searches < maxSearches && (refused || count.inARow > searchAfter[0]) {
			c.search(call, refusal, count)
			count.searches++
		}
	} else if refused || err == nil {
		count.inARow = 0
	}
	c.phase.refusals[call.Tool()] = count
}

// crashed reports a 500, which is how a server says no when nobody wrote the check,
// or the 403 of a filter in front of it.
func crashed(err error) bool {
	return slices.Contains([]int{http.StatusInternalServerError, http.StatusForbidden}, gameapi.StatusCode(err))
}

// search probes the server beside the mailbox. A limit that it finds has the
// Patron plan again, and either way the engine's choice is then sent afresh.
// With no refusal, it is crashes that are to be explained.
func (c *chef) search(call game.Call, refusal *gameapi.Refusal, count refusals) {
	attempt, pause := count.searches, time.Duration(0)
	view, ctx := c.Board.View(), c.phase.ctx
	c.phase.searching = true
	c.choose(func(now *state.Choices) { // a probe may be left standing
		if call.Tool() == game.ToolClosedBid {
			now.EngineBids = nil
		} else {
			now.MenuReplans = -1
		}
	})
	problem := limits.Problem{
		Call: call, Refusal: cmp.Or(refusal, crash).Text, Catalogue: view.Catalogue, Budget: c.rules(view).AuctionBudget(),
		Known: view.Limits, Earlier: view.Learnt.Earlier, Attempt: attempt,
		Probe: func(probe game.Call) (string, error) { return c.probe(ctx, probe, pause, refusal == nil) },
	}
	// After a search in vain, the operator's bounds or an outdated limit may be what the server objects to.
	if count.inARow > slices.Min(searchAfter) {
		problem.Known = view.SchemaLimits
	}
	if count.inARow == slices.Max(searchAfter) {
		pause = c.Scale(slowProbes)
	}
	c.self.Go(func() {
		found := c.findLimits(ctx, problem, view)
		c.self.Post(func() {
			if ctx != c.phase.ctx {
				return
			}
			if c.phase.searching = false; found {
				c.phase.refusals[call.Tool()] = refusals{searches: attempt + 1}
			}
			c.work()
		})
	})
}

// findLimits reports whether it found any. It looks in the list of tools first,
// which may have changed since the turn began.
func (c *chef) findLimits(ctx context.Context, problem limits.Problem, before state.View) bool {
	if listed, err := c.Game.Limits(ctx); err == nil && !listed.Equal(before.SchemaLimits) {
		return true
	}
	found := limits.Search(problem)
	if !found.IsZero() {
		c.Guard.Learn(c.Name, found, problem.Refusal)
	}
	return !found.IsZero()
}

// probe repeats a call until the server has clearly said yes or no.
func (c *chef) probe(ctx context.Context, call game.Call, pause time.Duration, crashIsNo bool) (refusal string, err error) {
	if err := wait.Sleep(ctx, pause); err != nil {
		return "", err
	}
	var no *gameapi.Refusal
	_, err = agent.Retry(ctx, c.Base, func() (string, error) {
		reply, err := c.Guard.Do(ctx, guard.Request{Agent: c.Name, Source: game.FromRules, Call: call, Probe: true})
		if crashIsNo && crashed(err) {
			err = crash
		}
		if errors.As(err, &no) {
			return "", nil
		}
		return reply, err
	})
	switch {
	case no == nil:
		return "", err
	case no.WrongPhase():
		return "", no
	}
	return no.Text + ".", nil // never empty
}
