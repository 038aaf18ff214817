package brigata

import (
	"cmp"
	"slices"
	"time"
)

// habits is what service has shown of this server. It outlasts the turn.
type habits struct {
	// The shortest and longest waits after which a customer was seen to leave, or 0.
	shortestWait, longestWait time.Duration
	// newestFirst means that a dish goes to a customer's latest order, not the earliest.
	newestFirst bool
	// strayOrders means that an event has announced an order that /meals never showed.
	strayOrders bool
	// quietKitchen means that the last dish was seen to be ready before its event came.
	quietKitchen bool
}

// mayServe decides whether serve_dish would reach this ticket's meal. The call
// names only the customer, and a dish that reaches another order of theirs is
// lost along with that order. So a customer's meals are served in the server's
// order, and only on a fresh reading when this one may have just been given up.
func (l *ledger) mayServe(t *ticket) bool {
	if t.MealID == 0 || l.now.Before(t.retry.at) {
		return false
	}
	seated := l.seated[t.Customer]
	if slices.ContainsFunc(seated, func(other *ticket) bool { return l.comesBefore(other, t) }) {
		return false
	}
	age, twice := l.now.Sub(l.meals.at), len(seated) > 1
	if twice && (l.meals.step < t.readyAt || age > l.timing.lag) || age+l.delay > l.timing.fresh && l.mayLeaveFirst(t, twice) {
		l.meals.want(l.step)
		return false
	}
	return true
}

// mayLeaveFirst reports whether the customer could give up before a call made now
// arrives. On a slow machine or link that is seconds of the game's time, in which
// they may also have come back with another order. Where one is known, we allow
// for the most hurried customer. Otherwise we allow for the most patient, and
// only while orders are still coming in.
func (l *ledger) mayLeaveFirst(t *ticket, orderedTwice bool) bool {
	patience := l.habits.longestWait
	if orderedTwice {
		patience = cmp.Or(l.habits.shortestWait, l.timing.scale(reportedPatience))
	} else if l.now.Sub(l.tickets[len(l.tickets)-1].OrderedAt) > l.delay {
		return false
	}
	return patience > 0 && l.now.Sub(t.cameAfter)+2*l.delay > patience
}

const (
	reportedPatience = 50 * time.Second // real customers were seen to wait this long
	leastPatience    = 15 * time.Second // the longest that a dish takes
)

// sawLeave learns from a customer who left between the last two readings.
func (l *ledger) sawLeave(t *ticket, lastSeen time.Time) {
	waited := max((lastSeen.Sub(t.cameAfter)+l.now.Sub(t.cameAfter))/2, l.timing.scale(leastPatience))
	h := &l.habits
	h.shortestWait, h.longestWait = min(cmp.Or(h.shortestWait, waited), waited), max(h.longestWait, waited)
}

func (l *ledger) comesBefore(other, t *ticket) bool {
	if other.MealID != 0 {
		return other != t && other.CustomerID == t.CustomerID && other.row < t.row != l.habits.newestFirst
	}
	// An order whose row never comes must not hold up the customer for ever.
	return other.Number < t.Number != l.habits.newestFirst && l.meals.at.Sub(other.OrderedAt) < l.timing.lag
}

func (l *ledger) unseat(t *ticket) {
	l.seated[t.Customer] = slices.DeleteFunc(l.seated[t.Customer], func(other *ticket) bool { return other == t })
}
