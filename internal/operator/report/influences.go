package report

import (
	"regexp"
	"slices"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// pausing matches the detail of the step that sets PAUSED on.
var pausing = regexp.MustCompile(`^PAUSED: .* -> on\b`)

// afterThePlan is the parts that follow from a turn's being stopped.
var afterThePlan = []Kind{ByStock, ByCustomers, ByService, ByPrice, ByAuction}

// influences lists what may stand behind the turn's parts. The first that can
// bring a part about gets it, so what stopped play comes before what only shaped it.
func (e evidence) influences() []*influence {
	var all []*influence
	if stop := e.stoppage(); stop != nil {
		all = append(all, stop)
	}
	for _, limit := range e.binding {
		all = append(all, limit.influence)
	}
	if e.plan != nil && e.plan.Belief != nil && e.plan.Belief.Experiment != "" {
		trial := &influence{kind: ByTrial, clause: "The plan made a trial", over: []Kind{ByTrial, ByCustomers, ByPrice}}
		if e.plan.Belief.Usual != nil { // older plans describe theirs with a cost that did not hold
			trial.clause += " (" + strings.TrimSuffix(sentence(e.plan.Belief.Experiment), ".") + ")"
		}
		all = append(all, trial)
	}
	return all
}

// stoppage is what kept the turn from being played in full, if anything did.
func (e evidence) stoppage() *influence {
	if e.missed != nil {
		return &influence{kind: ByOutage, clause: e.outageClause(), over: []Kind{ByOutage}}
	}
	if e.report == nil {
		return nil
	}
	_, menuSaved := e.lastStep(string(game.ToolSaveMenu), record.Done)
	// What followed shows that a call whose answer was lost went through.
	noBid, closed := e.bids == nil && e.report.Accounts.AuctionCost == 0, !e.open() && e.report.Orders == 0
	if pause := e.pauseClause(); pause != "" && (noBid || !e.open()) {
		return &influence{kind: ByPause, clause: pause, over: afterThePlan}
	}
	switch bid, menu, door := e.failedCall(game.ToolClosedBid), e.failedCall(game.ToolSaveMenu), e.failedCall(game.ToolSetOpen); {
	case noBid && bid != "":
		return &influence{kind: ByFailedCall, clause: "No bid is known to have been accepted" + bid, over: afterThePlan}
	case noBid && (e.plan == nil || len(e.plan.Bids()) > 0):
		outage := &influence{kind: ByOutage, clause: "The daemon was down or cut off from the game during the auction", over: afterThePlan}
		if e.plan == nil {
			outage.over = append([]Kind{ByPlan}, afterThePlan...)
		}
		return outage
	case !menuSaved && menu != "":
		return &influence{kind: ByFailedCall, clause: "No menu is known to have been accepted" + menu, over: afterThePlan}
	case closed && door != "" && e.forecast().Served > 0:
		return &influence{kind: ByFailedCall, clause: "The door is not known to have opened" + door, over: afterThePlan}
	case 2*e.report.Failures[game.NeverSeen] > e.report.Failed:
		return &influence{kind: ByOutage, clause: "The daemon was down or cut off from the game during service", over: []Kind{ByService}}
	}
	return nil
}

func (e evidence) outageClause() string {
	switch {
	case len(e.steps) > 0:
		return "The daemon was down or cut off from the game as the turn ended"
	case e.missed.unsure:
		return "Unless the game skipped this number, the daemon was down or cut off from the game for the whole turn"
	}
	return "The daemon was down or cut off from the game for the whole turn"
}

// pauseClause tells when the operator stopped play, or is empty.
func (p played) pauseClause() string {
	for _, step := range p.steps {
		switch {
		case step.Action == record.PausedAction:
			return "The turn began with the restaurant paused by the operator"
		case step.Action == record.SettingAction && step.Phase != game.Stopped && pausing.MatchString(step.Detail):
			return sprintf("The operator paused the restaurant in %s", step.Phase)
		}
	}
	return ""
}

var outcomeWords = map[record.Outcome]string{
	record.Refused: "refused by the server", record.Failed: "left without a clear answer", record.Blocked: "blocked by the guard",
}

// failedCall tells of the last call to a tool that did not go through, in brackets, or is empty.
func (p played) failedCall(tool game.Tool) string {
	for _, step := range slices.Backward(p.steps) {
		if step.Action == string(tool) && step.Outcome != record.Done {
			return sprintf(" (the last try was %s: %s)", outcomeWords[step.Outcome], strings.TrimSuffix(faultOf(step), "."))
		}
	}
	return ""
}
