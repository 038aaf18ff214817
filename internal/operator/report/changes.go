package report

import (
	"cmp"
	"slices"
	"strings"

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
	text := sprintf("In %s, by the %s: %s", cmp.Or(c.Phase, "an unknown phase"), c.By, c.What)
	if c.Times > 1 {
		text += sprintf(" (%d times)", c.Times)
	}
	return text
}

func (e evidence) changes() []Change {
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
	for _, step := range e.steps {
		by, what := changeBy(step)
		if step.Outcome == record.Refused { // the search for a limit follows the first refusal with many more
			what = cmp.Or(refusals[step.Action], what)
			refusals[step.Action] = what
		}
		if step.Action == record.PlanAction && step.Outcome == record.Done {
			plan, _ := decode[strategy.Plan](step)
			by, what = replanned(step, last, plan)
			last = &plan
		}
		add(step.Phase, by, what)
	}
	add(game.ClosedBid, string(game.Chef), e.modelChange(game.ToolClosedBid, "bids"))
	add(game.Waiting, string(game.Chef), e.modelChange(game.ToolSaveMenu, "menu"))
	slices.SortStableFunc(changes, func(a, b Change) int { return slices.Index(game.Phases, a.Phase) - slices.Index(game.Phases, b.Phase) })
	return changes
}

// modelChange says what the Chef's model did to the bids or the menu that stood at the end, if anything.
func (e evidence) modelChange(tool game.Tool, noun string) string {
	if choice := e.menuChoice(); choice != nil && tool == game.ToolSaveMenu {
		step, _ := e.lastStep(record.MenuChoiceAction, record.Done)
		return sprintf("Its model decided the menu: %s %s", sentence(step.Detail), moved(choice.Engine.Forecast, choice.Model.Forecast))
	}
	if e.report == nil { // only a turn's account describes its edits
		if step, _ := e.lastStep(string(tool), record.Done); step.Source == game.FromModel {
			return sprintf("Its model edited the %s.", noun)
		}
		return ""
	}
	for _, edit := range slices.Backward(e.report.Edits) {
		if edit.Tool == tool {
			return sprintf("Its model edited the %s: %s %s", noun, sentence(edit.Description), moved(edit.Before, edit.After))
		}
	}
	return ""
}

// faultOf is why a step failed, without the tool's name that a call's error starts with.
func faultOf(step record.Step) string {
	if start, reason, found := strings.Cut(step.Detail, ": "); found && strings.HasPrefix(start, step.Action+" ") {
		return sentence(reason)
	}
	return sentence(step.Detail)
}

// changeBy says who is behind a step, or nobody if it went by the plan.
func changeBy(step record.Step) (by, what string) {
	detail := faultOf(step)
	switch {
	case step.Action == record.LimitAction:
		return "server", detail
	case step.Action == record.RulesAction:
		return "organisers", detail
	case step.Source == game.FromPerson && !step.IsCall:
		return "operator", detail
	case step.Agent == game.PR, step.Agent == game.Stagista, step.Action == string(game.ToolSendMessage), step.Outcome == record.Done:
		return "", ""
	case step.Action == string(game.ToolSetOpen): // trying the door is how the phase is found after a reconnection
		return "", ""
	case step.Outcome == record.Blocked:
		return "guard", sprintf("It stopped the %s's %s: %s", step.Agent, step.Action, detail)
	case step.Outcome == record.Refused:
		return "server", sprintf("It refused %s: %s", step.Action, detail)
	}
	return "server", sprintf("It gave no clear answer to %s: %s", step.Action, detail)
}

func replanned(step record.Step, last *strategy.Plan, plan strategy.Plan) (by, what string) {
	switch {
	case last != nil && last.Forecast == plan.Forecast && last.Limits.Equal(plan.Limits): // as after a restart
	case last != nil:
		return string(game.Patron), sprintf("It planned again, %s. %s", whyAgain(*last, plan), moved(last.Forecast, plan.Forecast))
	case step.Source == game.FromFallback:
		return string(game.Patron), "It fell back on another policy: " + sentence(step.Detail)
	}
	return "", ""
}

func whyAgain(last, plan strategy.Plan) string {
	switch {
	case !last.Limits.Equal(plan.Limits):
		return "as the limits had changed"
	case last.Policy != plan.Policy:
		return "with the policy " + plan.Policy
	}
	return "as the settings or what it knew had changed"
}

func moved(before, after game.Forecast) string {
	if round(before.Profit()) == round(after.Profit()) {
		return "The forecast profit stayed the same."
	}
	return sprintf("The forecast profit went from %d to %d.", round(before.Profit()), round(after.Profit()))
}
