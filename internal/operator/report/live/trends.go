package live

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// ProfitPart names the part of health that fails when the profit collapses.
const ProfitPart = "profit"

const (
	// profitsKept is the latest turn and the ten that it is set against.
	profitsKept = 11
	// collapsedBelow is the share of the usual profit under which it has collapsed.
	// Turns that nothing hinders can differ by half.
	collapsedBelow = 1.0 / 3
	// The model is judged on its latest answers, once there are enough to tell.
	answersJudged, fewestAnswers = 20, 5
)

// profits is the latest turns that were played, oldest first.
type profits []turnProfit

// turnProfit is a turn's profit less what left the balance besides, as a fine does.
type turnProfit struct{ turn, net, taken int }

// with adds a turn, or replaces its earlier account.
func (p profits) with(s game.Summary) profits {
	taken := max(-s.Accounts.Unexplained, 0)
	p = append(slices.DeleteFunc(p, func(old turnProfit) bool { return old.turn == s.Turn }), turnProfit{s.Turn, s.Profit - taken, taken})
	slices.SortFunc(p, func(a, b turnProfit) int { return a.turn - b.turn })
	return p[max(len(p)-profitsKept, 0):]
}

// part judges the latest turn's profit. The balance would not do, since the
// stipend keeps it rising through small losses.
func (p profits) part() Part {
	if len(p) == 0 {
		return Part{Name: ProfitPart, OK: true, Detail: "no turn has been played yet"}
	}
	last, before := p[len(p)-1], []int{}
	for _, earlier := range p[:len(p)-1] {
		before = append(before, earlier.net)
	}
	made := fmt.Sprintf("turn %d made %s", last.turn, comma(last.net)) + when(last.taken > 0, ", counting "+comma(last.taken)+" that left the balance as a fine would")
	// The usual profit is the median of the better half, so that a run of bad turns does not become the norm.
	switch usual := game.Median(slices.Sorted(slices.Values(before))[len(before)/2:]); {
	case usual > 0 && float64(last.net) < collapsedBelow*float64(usual):
		return Part{Name: ProfitPart, Detail: "the profit has collapsed: " + made + ", where a good turn had made " + comma(usual) + "; 'cucina explain' says why"}
	case last.net < 0 && len(before) > 0 && before[len(before)-1] < 0:
		return Part{Name: ProfitPart, Detail: made + ", after a loss in the turn before; 'cucina explain' says why"}
	}
	return Part{Name: ProfitPart, OK: true, Detail: made}
}

func comma(n int) string { return humanize.Comma(int64(n)) }

// modelUse is how the model has been doing.
type modelUse struct {
	answeredAt time.Time
	failure    string   // of the latest call
	discarded  []string // for each of the latest answers, why it went unused, or nothing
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
	if asked && !step.IsCall && step.Action != record.PlanAction && !strings.HasPrefix(step.Action, "approval_") {
		why := fmt.Sprintf("the %s's %s: %s", step.Agent, step.Action, store.Shorten(step.Detail, maxText))
		u.discarded = keep(u.discarded, when(step.Source != game.FromModel || step.Outcome != record.Done, why), answersJudged)
	}
}

func (u *modelUse) part() Part {
	p := Part{Name: "model", OK: u.failure == "", LastSuccess: u.answeredAt, Detail: cmp.Or(u.failure, lastDone("answered", u.answeredAt))}
	all, unused := len(u.discarded), slices.DeleteFunc(slices.Clone(u.discarded), func(why string) bool { return why == "" })
	if p.OK && all >= fewestAnswers && 2*len(unused) > all {
		p.OK, p.Detail = false, fmt.Sprintf("its answer went unused in %d of the last %d decisions; the latest was %s", len(unused), all, unused[len(unused)-1])
	}
	return p
}
