package report

import (
	"cmp"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// maxChanges keeps a call that failed in many ways from burying the rest.
const maxChanges = 25

// Change is something that moved a turn away from its first plan.
type Change struct {
	Phase game.Phase `json:"phase"`
	By    string     `json:"by"` // operator, organisers, server, guard, patron or chef
	What  string     `json:"what"`
	Times int        `json:"times"`
}

func (c Change) String() string {
	return sprintf("In %s, by the %s: %s", cmp.Or(c.Phase, "an unknown phase"), c.By, c.What) + pick(c.Times > 1, sprintf(" (%d times)", c.Times), "")
}

func (p *played) changes() []Change {
	changes := []Change{}
	add := func(phase game.Phase, by, what string) {
		if i := slices.IndexFunc(changes, func(c Change) bool { return c.By == by && c.What == what }); i >= 0 {
			changes[i].Times++
		} else if what != "" && len(changes) < maxChanges {
			changes = append(changes, Change{Phase: phase, By: by, What: what, Times: 1})
		}
	}
	var last *strategy.Plan
	refusals := map[string]string{}
	for _, step := range p.steps {
		by, what := changeBy(step)
		if step.Outcome == record.Refused { // the search for a limit follows the first refusal with many more
			what = cmp.Or(refusals[step.Action], what)
			refusals[step.Action] = what
		}
		if step.Action == record.PlanAction && step.Outcome == record.Done {
			plan, _ := decode[strategy.Plan](step)
			by, what, last = string(game.Patron), replanned(step, last, plan), &plan
		}
		add(step.Phase, by, what)
	}
	choice := p.menuChoice()
	if choice != nil {
		add(game.Waiting, string(game.Chef), "Its model decided the menu: "+sentence(p.lastDone(record.MenuChoiceAction).Detail)+moved(choice.Engine.Forecast, choice.Model.Forecast))
	}
	if p.report != nil {
		for _, edit := range p.report.Edits {
			if bids := edit.Tool == game.ToolClosedBid; bids || choice == nil {
				add(pick(bids, game.ClosedBid, game.Waiting), string(game.Chef), "Its model edited the "+pick(bids, "bids: ", "menu: ")+sentence(edit.Description)+moved(edit.Before, edit.After))
			}
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return slices.Index(game.Phases, a.Phase) - slices.Index(game.Phases, b.Phase) })
	return changes
}

// changeBy says who is behind a step, or nobody if it went by the plan. Failed calls count only for
// the bids and the menu: the door is also tried to find the phase, and service has its lost orders.
func changeBy(step record.Step) (by, what string) {
	switch tool := game.Tool(step.Action); {
	case step.Action == record.LimitAction:
		return "server", faultOf(step)
	case step.Action == record.RulesAction:
		return "organisers", faultOf(step)
	case step.Source == game.FromPerson && !step.IsCall:
		return "operator", faultOf(step)
	case step.Outcome == record.Done, mistimed(step), tool != game.ToolClosedBid && tool != game.ToolSaveMenu:
		return "", ""
	case step.Outcome == record.Blocked:
		return "guard", sprintf("It stopped the %s's %s: %s", step.Agent, tool, faultOf(step))
	}
	return "server", sprintf("It %s %s: %s", pick(step.Outcome == record.Refused, "refused", "gave no clear answer to"), step.Action, faultOf(step))
}

func replanned(step record.Step, last *strategy.Plan, plan strategy.Plan) string {
	switch {
	case last == nil:
		return pick(step.Source == game.FromFallback, "It fell back on another policy: "+sentence(step.Detail), "")
	case last.Forecast == plan.Forecast: // the plan stood, as after a restart or once the auction is over
		return ""
	case !last.Limits.Equal(plan.Limits):
		return "It planned again, as the limits had changed." + moved(last.Forecast, plan.Forecast)
	}
	return "It planned again, " + pick(last.Policy != plan.Policy, "with the policy "+plan.Policy+".", "as the settings or what it knew had changed.") + moved(last.Forecast, plan.Forecast)
}

func moved(before, after game.Forecast) string {
	return sprintf(" The forecast profit went from %d to %d.", round(before.Profit()), round(after.Profit()))
}
