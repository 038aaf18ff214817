package report

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// turnsSearched is how far back a turn to compare with is looked for.
const turnsSearched = 20

// played is what the records hold of one turn by itself.
type played struct {
	turn      int
	report    *store.Report // nil until the turn has been accounted for
	steps     []record.Step
	firstPlan *strategy.Plan // nil if none was stored whole
	plan      *strategy.Plan // the last one made
	limits    game.Limits    // as they last stood
	bids      []game.Bid     // the last that the server accepted
	menu      game.Menu
}

// evidence is a turn with what it is compared to.
type evidence struct {
	played
	missed  *missedTurn      // nil unless the turn ended while the daemon was down
	earlier []store.TurnLine // latest first
	binding []bindingLimit
	// reference is the latest earlier turn that sold something and was free of the
	// limits that weigh on this one. It is nil if there is none.
	reference *played
}

// reader reads a match's turns, and keeps the latest so that each is read once.
type reader struct {
	store.Query
	turns map[int]*played
}

func newReader(q store.Query) reader { return reader{q, map[int]*played{}} }

// explained reads a turn. Turn 0 is the last finished one, or else the one in play.
func (r reader) explained(ctx context.Context, turn int) (evidence, error) {
	report, notFinished := r.Report(ctx, turn)
	if notFinished == nil {
		return r.gather(ctx, report.Turn, nil)
	} else if !errors.Is(notFinished, store.ErrNotFound) {
		return evidence{}, notFinished
	}
	overview, err := r.Overview(ctx)
	if err != nil {
		return evidence{}, err
	}
	if turn == 0 {
		turn = overview.Turn
	}
	missed, err := missedTurns(ctx, r.Query)
	if err != nil {
		return evidence{}, err
	}
	if i := slices.IndexFunc(missed, func(m missedTurn) bool { return m.turn == turn }); i >= 0 {
		return r.gather(ctx, turn, &missed[i])
	}
	e, err := r.gather(ctx, turn, nil)
	if err == nil && (turn == 0 || len(e.steps) == 0) {
		err = notFinished
	}
	return e, err
}

func (r reader) gather(ctx context.Context, turn int, missed *missedTurn) (evidence, error) {
	p, err := r.played(ctx, turn)
	if err != nil {
		return evidence{}, err
	}
	e := evidence{played: *p, missed: missed}
	if e.menu == nil && missed == nil { // an earlier turn's menu stays on the server
		if e.menu, err = r.WholeMenu(ctx, r.Match.TeamID, turn); err != nil {
			return e, err
		}
	}
	if e.earlier, err = r.TurnsBefore(ctx, turn, turnsSearched); err != nil {
		return e, err
	}
	e.binding = e.bindingLimits()
	for _, line := range e.earlier {
		if line.Served == 0 {
			continue
		}
		then, err := r.played(ctx, line.Turn)
		if err != nil {
			return e, err
		}
		if !slices.ContainsFunc(e.binding, func(b bindingLimit) bool { return b.heavy && b.heldIn(then) }) {
			e.reference = then
			break
		}
	}
	return e, nil
}

func (r reader) played(ctx context.Context, turn int) (*played, error) {
	if p := r.turns[turn]; p != nil {
		return p, nil
	}
	steps, err := r.Steps(ctx, turn)
	if err != nil {
		return nil, err
	}
	p := readSteps(steps)
	p.turn = turn
	if report, err := r.Report(ctx, turn); err == nil && turn != 0 {
		p.report = &report
	} else if err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	delete(r.turns, turn-2*turnsSearched)
	r.turns[turn] = &p
	return &p, nil
}

func readSteps(steps []record.Step) played {
	p := played{steps: steps}
	for _, step := range steps {
		if step.Outcome != record.Done {
			continue
		}
		switch step.Action {
		case record.PlanAction:
			if plan, ok := decode[strategy.Plan](step); ok {
				p.plan, p.limits = &plan, plan.Limits
			}
			if p.firstPlan == nil {
				p.firstPlan = p.plan
			}
		case record.LimitAction:
			if limits, ok := decode[game.Limits](step); ok {
				p.limits = limits
			}
		case string(game.ToolClosedBid):
			call, _ := decode[game.PlaceBids](step)
			p.bids = call.Bids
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

// forecast is the last one made, for the bids and the menu that were played.
func (p played) forecast() game.Forecast {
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

// lastStep returns the turn's last step with an action and an outcome.
func (p played) lastStep(action string, outcome record.Outcome) (record.Step, bool) {
	for _, step := range slices.Backward(p.steps) {
		if step.Action == action && step.Outcome == outcome {
			return step, true
		}
	}
	return record.Step{}, false
}

// open reports whether the turn's last call to the door opened it.
func (p played) open() bool {
	step, _ := p.lastStep(string(game.ToolSetOpen), record.Done)
	call, _ := decode[game.SetOpen](step)
	return call.Open
}
