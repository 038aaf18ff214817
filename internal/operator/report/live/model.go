package live

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// The model is judged on its latest answers, once there are enough to tell.
const (
	answersJudged = 20
	fewestAnswers = 5
)

// modelUse is how the model has been doing.
type modelUse struct {
	answeredAt time.Time
	failure    string // of the latest call
	used       []bool // for each of the latest answers
	discarded  string // the latest step that went without its answer
}

func (u *modelUse) called(call record.ModelCall) {
	if u.failure = call.Error; call.Error == "" {
		u.answeredAt = call.At
	}
}

// stepped counts the decisions that the model was asked for. A tool call only
// carries one out, and a plan or an approval is not the model's to make.
func (u *modelUse) stepped(step record.Step) {
	asked := step.Source == game.FromModel || step.Source == game.FromFallback
	if !asked || step.IsCall || step.Action == record.PlanAction || strings.HasPrefix(step.Action, "approval_") {
		return
	}
	used := step.Source == game.FromModel && step.Outcome == record.Done
	if u.used = keep(u.used, used, answersJudged); !used {
		u.discarded = fmt.Sprintf("the %s's %s: %s", step.Agent, step.Action, store.Shorten(step.Detail, maxText))
	}
}

func (u *modelUse) part() Part {
	p := Part{Name: "model", OK: u.failure == "", LastSuccess: u.answeredAt, Detail: cmp.Or(u.failure, lastDone("answered", u.answeredAt))}
	unused := 0
	for _, used := range u.used {
		if !used {
			unused++
		}
	}
	if p.OK && len(u.used) >= fewestAnswers && 2*unused > len(u.used) {
		p.OK, p.Detail = false, fmt.Sprintf("its answer went unused in %d of the last %d decisions; the latest was %s", unused, len(u.used), u.discarded)
	}
	return p
}
