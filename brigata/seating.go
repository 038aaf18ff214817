package brigata

import (
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// habits is what service has shown of this server. It lasts for the match.
type habits struct {
	// newestFirst means that a dish goes to a customer's latest order, not the earliest.
	newestFirst bool
	// strayOrders means that events announce orders that /meals never shows, so
	// nothing is cooked before its row. A turn without such an event ends it.
	strayOrders bool
	// dishEventsLag means that the last dish was seen to be ready before its event came.
	dishEventsLag bool
}

// maxRechecks bounds the readings that one dish waits for. A machine that is
// always behind would otherwise never serve.
const maxRechecks = 2

// mayServe decides whether serve_dish would reach this ticket's meal. The call
// names only the customer, and a dish that reaches another order of theirs is
// lost along with that order. So a customer's meals are served in the server's
// order, and /meals is read first whenever they may have left and come again.
func (l *ledger) mayServe(t *ticket) bool {
	if t.MealID == 0 || l.now.Before(t.retry.at) {
		return false
	}
	others := l.otherOrders(t)
	if slices.ContainsFunc(others, func(other *ticket) bool { return l.comesBefore(other, t) }) {
		return false
	}
	staleBefore := l.gapAt
	if len(others) > 0 || l.ordersAreLate() {
		staleBefore = max(staleBefore, t.readyAt)
	}
	if l.meals.step >= t.recheckAt && l.meals.step < staleBefore && t.rechecks < maxRechecks && l.readsAreQuick() {
		t.recheckAt, t.rechecks = l.step, t.rechecks+1
		l.meals.want(l.step)
	}
	return l.meals.step >= t.recheckAt
}

// readsAreQuick reports whether a look at /meals is worth waiting for. On a starved
// machine every reading is as old as the gap by the time it arrives, and the wait
// loses far more customers than wrong dishes do. It goes by the quickest of
// the last few, since a single stall also makes the reading under way slow.
func (l *ledger) readsAreQuick() bool {
	return len(l.readTimes) < 2 || slices.Min(l.readTimes) <= l.timing.sweep+l.timing.late
}

// noteGap records that we may have missed an order: we were stalled, an event
// came late, or a call was throttled. Nothing is served on an older reading of /meals.
func (l *ledger) noteGap() { l.gapAt = l.step }

// ordersAreLate reports whether /meals showed an open order long before its event,
// in which case the event of a customer's next order may not have come either.
func (l *ledger) ordersAreLate() bool {
	return slices.ContainsFunc(l.open, func(t *ticket) bool {
		return t.announcedLate || !t.announced && l.now.Sub(t.OrderedAt) > l.timing.late
	})
}

// otherOrders lists the waiting orders that are, or may be, from a ticket's customer.
// Different customers can share a name, and only their rows tell them apart.
func (l *ledger) otherOrders(t *ticket) (others []*ticket) {
	for _, other := range l.tickets {
		if other.waiting && other != t && (other.CustomerID == t.CustomerID || other.MealID == 0 && other.key.customer == t.key.customer) {
			others = append(others, other)
		}
	}
	return others
}

func (l *ledger) comesBefore(other, t *ticket) bool {
	if other.MealID != 0 {
		return other.row < t.row != l.habits.newestFirst
	}
	// An order whose row never comes must not hold up the customer for ever.
	return other.Number < t.Number != l.habits.newestFirst && l.meals.at.Sub(other.OrderedAt) < l.timing.lag
}

// gotAnothersDish reports whether a meal was settled by a dish meant for another of its customer's.
func (l *ledger) gotAnothersDish(t *ticket) bool {
	return t.State != game.TicketServing && slices.ContainsFunc(l.tickets, func(other *ticket) bool {
		return other.wrong && other.CustomerID == t.CustomerID
	})
}
