package rules

import (
	"slices"
	"sort"
	"time"
)

// Agenda is what is due to happen, soonest first. Things due at the same time
// happen in the order they were added.
type Agenda struct{ items []appointment }

type appointment struct {
	at time.Time
	do func(at time.Time)
}

// Add plans something.
func (a *Agenda) Add(at time.Time, do func(at time.Time)) {
	i := sort.Search(len(a.items), func(i int) bool { return a.items[i].at.After(at) })
	a.items = slices.Insert(a.items, i, appointment{at, do})
}

// Run does what is due by now, each at its own time however late the call.
func (a *Agenda) Run(now time.Time) {
	for len(a.items) > 0 && !a.items[0].at.After(now) {
		due := a.items[0]
		a.items = a.items[1:]
		due.do(due.at)
	}
}

// Soonest is when something is next due, or latest if that comes first.
func (a *Agenda) Soonest(latest time.Time) time.Time {
	if len(a.items) > 0 && a.items[0].at.Before(latest) {
		return a.items[0].at
	}
	return latest
}

func (a *Agenda) postpone(by time.Duration) {
	for i := range a.items {
		a.items[i].at = a.items[i].at.Add(by)
	}
}
