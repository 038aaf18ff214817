package live

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

// ProfitPart names the part of health that fails when the profit collapses.
const ProfitPart = "profit"

const (
	// profitsKept is how many turns a profit is set against, and itself.
	profitsKept = 11
	// collapsedBelow is the share of the usual profit under which it has collapsed.
	// Turns that nothing hinders can differ by half.
	collapsedBelow = 1.0 / 3
)

// profits is the latest turns that were played, oldest first.
type profits []store.TurnLine

// with adds a turn, or replaces its earlier account.
func (p profits) with(line store.TurnLine) profits {
	p = append(slices.DeleteFunc(p, func(l store.TurnLine) bool { return l.Turn == line.Turn }), line)
	slices.SortFunc(p, func(a, b store.TurnLine) int { return a.Turn - b.Turn })
	return p[max(len(p)-profitsKept, 0):]
}

// part judges the latest turn's profit. The balance would not do, since the
// stipend keeps it rising through small losses.
func (p profits) part() Part {
	if len(p) == 0 {
		return Part{Name: ProfitPart, OK: true, Detail: "no turn has been played yet"}
	}
	last, before := p[len(p)-1], p[:len(p)-1]
	made := fmt.Sprintf("turn %d made %s", last.Turn, humanize.Comma(int64(last.Profit)))
	switch usual := before.usual(); {
	case usual > 0 && float64(last.Profit) < collapsedBelow*float64(usual):
		return Part{Name: ProfitPart, Detail: fmt.Sprintf("the profit has collapsed: %s, where a good turn had made %s; 'cucina explain' says why", made, humanize.Comma(int64(usual)))}
	case last.Profit < 0 && len(before) > 0 && before[len(before)-1].Profit < 0:
		return Part{Name: ProfitPart, Detail: made + ", after a loss in the turn before; 'cucina explain' says why"}
	}
	return Part{Name: ProfitPart, OK: true, Detail: made}
}

// usual is the median of the better half of the turns, so that a few bad turns
// in a row do not come to pass for usual.
func (p profits) usual() int {
	var all []int
	for _, line := range p {
		all = append(all, line.Profit)
	}
	slices.Sort(all)
	return game.Median(all[len(all)/2:])
}
