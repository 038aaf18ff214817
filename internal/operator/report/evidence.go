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

const (
	// turnsCompared is how many earlier turns make up the usual profit.
	turnsCompared = 5
	// turnsSearched is how far back a turn with other limits is looked for.
	turnsSearched      = 20
	announcementsShown = 3
)

// evidence is all that the records hold about one turn.
type evidence struct {
	match         string
	turn          int
	report        *store.Report // nil until the turn has been accounted for
	steps         []record.Step
	plan          *strategy.Plan // the last one made; nil if none was stored whole
	limits        game.Limits    // as they last stood
	bids          []game.Bid     // the last that the server accepted
	menu          game.Menu
	earlier       []store.TurnLine // latest first
	unlimited     *store.Report    // the latest earlier turn without the limits that bind this one
	field         field
	announcements []store.Letter
}

// gather reads a turn. Turn 0 is the last finished one, or else the one in play.
func gather(ctx context.Context, q store.Query, turn int) (e evidence, err error) {
	if e, err = findTurn(ctx, q, turn); err != nil {
		return e, err
	}
	e.readSteps()
	if e.menu == nil { // an earlier turn's menu stays on the server
		if e.menu, err = q.WholeMenu(ctx, q.Match.TeamID, e.turn); err != nil {
			return e, err
		}
	}
	if e.earlier, err = q.TurnsBefore(ctx, e.turn, turnsSearched); err != nil {
		return e, err
	}
	if e.unlimited, err = e.findUnlimited(ctx, q); err != nil {
		return e, err
	}
	if e.field, err = e.readField(ctx, q); err != nil {
		return e, err
	}
	announcements, err := q.Announcements(ctx, e.turn, store.Paging{Limit: announcementsShown})
	e.announcements = announcements.Items
	return e, err
}

func findTurn(ctx context.Context, q store.Query, turn int) (evidence, error) {
	e := evidence{match: q.Match.ID, turn: turn}
	report, err := q.Report(ctx, turn)
	if err == nil {
		e.turn, e.report = report.Turn, &report
	} else if !errors.Is(err, store.ErrNotFound) {
		return e, err
	}
	if e.turn == 0 {
		overview, err := q.Overview(ctx)
		if e.turn = overview.Turn; err != nil {
			return e, err
		}
	}
	missing := err
	if e.steps, err = q.Steps(ctx, e.turn); err == nil && e.report == nil && (len(e.steps) == 0 || e.turn == 0) {
		err = missing
	}
	return e, err
}

func (e *evidence) readSteps() {
	for _, step := range e.steps {
		if step.Outcome != record.Done {
			continue
		}
		switch step.Action {
		case record.PlanAction:
			if plan, ok := decode[strategy.Plan](step); ok {
				e.plan, e.limits = &plan, plan.Limits
			}
		case record.LimitAction:
			if limits, ok := decode[game.Limits](step); ok {
				e.limits = limits
			}
		case string(game.ToolClosedBid):
			call, _ := decode[game.PlaceBids](step)
			e.bids = call.Bids
		case string(game.ToolSaveMenu):
			call, _ := decode[game.SaveMenu](step)
			e.menu = call.Items
		}
	}
}

// decode reads a step's arguments. The first release stored a plan's step without any.
func decode[T any](step record.Step) (arguments T, ok bool) {
	return arguments, json.Unmarshal(step.Arguments, &arguments) == nil
}

// findUnlimited looks for a turn to set this one against: the latest that was
// played to its end without any of the limits that bind now.
func (e evidence) findUnlimited(ctx context.Context, q store.Query) (*store.Report, error) {
	binding := e.bindingLimits()
	if len(binding) == 0 || e.report == nil {
		return nil, nil
	}
	for _, line := range e.earlier {
		var then evidence
		for _, action := range []string{record.PlanAction, record.LimitAction} {
			steps, err := q.StepsOf(ctx, line.Turn, action)
			if err != nil {
				return nil, err
			}
			then.steps = append(then.steps, steps...)
		}
		then.readSteps()
		held := then.limits.Describe()
		if !slices.ContainsFunc(binding, func(b bindingLimit) bool { return slices.Contains(held, b.rule) }) {
			report, err := q.Report(ctx, line.Turn)
			return &report, err
		}
	}
	return nil, nil
}

// forecast is the last one made, for the bids and the menu that were played.
func (e evidence) forecast() game.Forecast {
	switch choice := e.menuChoice(); {
	case e.report != nil:
		return e.report.Forecast
	case choice != nil:
		return choice.Model.Forecast
	case e.plan != nil:
		return e.plan.Forecast
	}
	return game.Forecast{}
}

// lastStep returns the turn's last step with an action and an outcome.
func (e evidence) lastStep(action string, outcome record.Outcome) (record.Step, bool) {
	for _, step := range slices.Backward(e.steps) {
		if step.Action == action && step.Outcome == outcome {
			return step, true
		}
	}
	return record.Step{}, false
}
