package report

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// turnsSearched is how far back a turn to compare with is looked for.
const turnsSearched = 20

// played is what the records hold of one turn.
type played struct {
	turn     int
	report   *store.Report // nil until the turn has been accounted for
	missed   bool          // it ended while the daemon was down, so it never will be
	steps    []record.Step
	plan     *strategy.Plan // the last one made; nil if none was stored whole
	limits   game.Limits
	bidUnder game.Limits // as they stood when we last bid
	binding  []limit     // those that made a difference
	bids     []game.Bid  // the last that the server accepted
	menu     game.Menu
}

// reader reads a match's turns, and keeps the latest so that each is read once.
type reader struct {
	store.Query
	overview store.Overview
	finished []store.TurnLine // latest first
	missed   []int            // oldest first
	turns    map[int]*played
}

func newReader(ctx context.Context, q store.Query) (r reader, err error) {
	r = reader{Query: q, missed: []int{}, turns: map[int]*played{}}
	if r.overview, err = q.Overview(ctx); err != nil {
		return r, err
	}
	if r.finished, err = q.TurnsBefore(ctx, math.MaxInt32, math.MaxInt32); err != nil {
		return r, err
	}
	last := 0
	for _, line := range slices.Backward(r.finished) {
		first, err := firstMissed(ctx, q, last, line.Turn)
		if err != nil {
			return r, err
		}
		for turn := first; turn < line.Turn; turn++ {
			r.missed = append(r.missed, turn)
		}
		last = line.Turn
	}
	return r, nil
}

// firstMissed is the first turn missed between two finished ones, or else next.
// The game can skip a turn's number, so the turns are counted by their stipends.
func firstMissed(ctx context.Context, q store.Query, last, next int) (int, error) {
	if next == last+1 {
		return next, nil
	}
	bids, err := q.StepsOf(ctx, last+1, string(game.ToolClosedBid))
	if err != nil || len(bids) > 0 { // that turn may have spent its stipend
		return last + 1, err
	}
	closing := game.OpeningBalance
	if last > 0 {
		before, err := q.Report(ctx, last)
		if err != nil || !before.Accounts.Checked { // the daemon was away from that turn already
			return last + 1, err
		}
		closing = min(before.Balance, before.Accounts.Opening+before.Profit) // a balance that was read late may hold a stipend
	}
	after, err := q.Report(ctx, next)
	first := next - max((after.Accounts.Opening-closing)/game.Stipend-1, 0)
	if last == 0 && first != 1 { // the match did not begin as usual, so nothing is known of its start
		return next, err
	}
	return max(first, last+1), err
}

// MissedTurns lists the turns that ended while the daemon was down, oldest first.
func MissedTurns(ctx context.Context, q store.Query) ([]int, error) {
	r, err := newReader(ctx, q)
	return r.missed, err
}

// before lists the latest finished turns before one, latest first.
func (r reader) before(turn int) []store.TurnLine {
	first, _ := slices.BinarySearchFunc(r.finished, turn-1, func(line store.TurnLine, turn int) int { return turn - line.Turn })
	return r.finished[first:min(first+turnsSearched, len(r.finished))]
}

// played reads a turn. Turn 0 is the last finished one, or else the one in play.
func (r reader) played(ctx context.Context, turn int) (p *played, err error) {
	if turn = cmp.Or(turn, r.overview.LastTurn, r.overview.Turn); r.turns[turn] != nil {
		return r.turns[turn], nil
	}
	steps, err := r.Steps(ctx, turn)
	if err != nil {
		return nil, err
	}
	p = readSteps(steps)
	// Until a later turn has finished, no balance can show that the game only skipped a number.
	p.turn, p.missed = turn, slices.Contains(r.missed, turn) || turn > r.overview.LastTurn && turn < r.overview.Turn && r.overview.Turn-turn <= turnsSearched
	switch report, err := r.Report(ctx, turn); {
	case err == nil:
		p.report, p.missed = &report, false
	case !errors.Is(err, store.ErrNotFound), !p.missed && (turn == 0 || len(steps) == 0):
		return nil, err
	}
	if p.menu == nil && !p.missed { // an earlier turn's menu stays on the server
		p.menu, err = r.WholeMenu(ctx, r.Match.TeamID, turn)
	}
	p.binding = p.bindingLimits(r.before(turn))
	delete(r.turns, turn-2*turnsSearched)
	r.turns[turn] = p
	return p, err
}

// reference is the turn to compare one with: of those before it that sold something, the
// latest of those that had the fewest setbacks. It is nil if there is none.
func (r reader) reference(ctx context.Context, turn int) (best *played, err error) {
	fewest := math.MaxInt
	for _, line := range r.before(turn) {
		if line.Served == 0 || fewest == 0 {
			continue
		}
		then, err := r.played(ctx, line.Turn)
		if err != nil {
			return nil, err
		}
		if n := len(then.setbacks()); n < fewest {
			best, fewest = then, n
		}
	}
	return best, nil
}

func readSteps(steps []record.Step) *played {
	p := &played{steps: steps}
	limit := func(step record.Step, limits game.Limits) {
		if !step.Phase.Before(game.Serving) { // one that is lifted now has shaped the turn all the same
			limits = limits.Merge(p.limits)
		}
		p.limits = limits
	}
	for _, step := range steps {
		if step.Outcome != record.Done {
			continue
		}
		switch step.Action {
		case record.PlanAction:
			if plan, ok := decode[strategy.Plan](step); ok {
				p.plan = &plan
				limit(step, plan.Limits)
			}
		case record.LimitAction:
			if limits, ok := decode[game.Limits](step); ok {
				limit(step, limits)
			}
		case string(game.ToolClosedBid):
			call, _ := decode[game.PlaceBids](step)
			p.bids, p.bidUnder = call.Bids, p.limits
		case string(game.ToolSaveMenu):
			call, _ := decode[game.SaveMenu](step)
			p.menu = call.Items
		}
	}
	return p
}

// decode reads a step's arguments. Old databases hold a plan's step without any.
func decode[T any](step record.Step) (arguments T, ok bool) {
	return arguments, json.Unmarshal(step.Arguments, &arguments) == nil
}

// lastDone returns the turn's last step with an action that went through, or a zero one.
func (p *played) lastDone(action string) record.Step {
	for _, step := range slices.Backward(p.steps) {
		if step.Action == action && step.Outcome == record.Done {
			return step
		}
	}
	return record.Step{}
}

// menuChoice is nil unless the menu that stood at the end was one that the model decided.
func (p *played) menuChoice() *record.MenuChoice {
	if choice, ok := decode[record.MenuChoice](p.lastDone(record.MenuChoiceAction)); ok && slices.Equal(choice.Model.Menu, p.menu) {
		return &choice
	}
	return nil
}

// forecast is the last one made, for the bids and the menu that were played.
func (p *played) forecast() game.Forecast {
	switch choice := p.menuChoice(); {
	case p.report != nil && (p.report.Forecast != game.Forecast{} || p.report.Orders == 0):
		return p.report.Forecast
	case choice != nil:
		return choice.Model.Forecast
	case p.plan != nil:
		return p.plan.Forecast
	}
	return game.Forecast{}
}

// belief is empty if the plan has none.
func (p *played) belief() strategy.Belief {
	return *cmp.Or(cmp.Or(p.plan, &strategy.Plan{}).Belief, &strategy.Belief{})
}
