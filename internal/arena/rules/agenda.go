package rules

import (
	"slices"
	"sort"
	"time"
)

// agenda is what is due to happen, soonest first. Things due at the same time
// happen in the order they were planned.
type agenda []appointment

type appointment struct {
	at time.Time
	do func()
}

func (g *Game) after(delay time.Duration, do func()) {
	at := g.now.Add(delay)
	i := sort.Search(len(g.agenda), func(i int) bool { return g.agenda[i].at.After(at) })
	g.agenda = slices.Insert(g.agenda, i, appointment{at, do})
}

// Advance moves the game's clock on to now. Customers arrive and give up, and
// dishes become ready, each at its own time however late the call.
func (g *Game) Advance(now time.Time) {
	for len(g.agenda) > 0 && !g.agenda[0].at.After(now) {
		due := g.agenda[0]
		g.agenda, g.now = g.agenda[1:], due.at
		due.do()
	}
	g.now = now
}

// NextDue is when Advance next has something to do, if ever.
func (g *Game) NextDue() (time.Time, bool) {
	if len(g.agenda) == 0 {
		return time.Time{}, false
	}
	return g.agenda[0].at, true
}
