package brigata

import (
	"slices"
	"strings"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// timing is how long things take in this game.
type timing struct {
	scale func(time.Duration) time.Duration
	// lag is the longest that an event and the server's state may disagree.
	lag time.Duration
	// late is how long after its time an event or an alarm shows that we have fallen behind.
	late time.Duration
	// firstLook is how long a row usually takes to appear.
	firstLook time.Duration
	// retry is the shortest time between two readings of one route.
	retry time.Duration
	// sweep is how often /meals is read unprompted. With it, service goes on
	// even while the stream is silent.
	sweep time.Duration
}

func newTiming(scale func(time.Duration) time.Duration) timing {
	return timing{
		scale:     scale,
		lag:       max(scale(2*time.Second), time.Second),
		late:      max(scale(500*time.Millisecond), 10*time.Millisecond),
		firstLook: scale(300 * time.Millisecond),
		retry:     scale(25 * time.Millisecond),
		sweep:     scale(3 * time.Second),
	}
}

func (t timing) cooking(recipe game.Recipe) time.Duration { return t.scale(recipe.CookingTime()) }

// readings tracks the reads of one route. All who need one share the next.
type readings struct {
	step     int       // when the latest good one began
	at       time.Time // likewise
	wantedAt int       // the next should begin at this step or later
	ended    time.Time // when the latest attempt came back
	retry    retry     // after attempts that failed
}

func (r *readings) want(step int) { r.wantedAt = step }
func (r readings) wanted() bool   { return r.wantedAt > r.step }

// mark is the ledger's place in time as a reading begins.
type mark struct {
	step int
	at   time.Time
}

// beginReading returns the mark to hand back with what is read.
func (l *ledger) beginReading() mark {
	l.step++
	return mark{l.step, l.now}
}

func (r *readings) succeeded(began mark, now time.Time) {
	r.step, r.at, r.ended, r.retry = began.step, began.at, now, retry{}
}

func (l *ledger) readingFailed(r *readings) {
	r.ended = l.now
	r.retry.failed(l.now, 4*l.timing.retry, l.timing.sweep/3)
}

func (l *ledger) earliest(r readings) time.Time {
	return later(r.ended.Add(l.timing.retry), r.retry.at)
}

// mealsDue is when /meals should next be read.
func (l *ledger) mealsDue() time.Time {
	earliest := l.earliest(l.meals)
	if l.meals.wanted() {
		return earliest
	}
	due := l.meals.ended.Add(l.timing.sweep)
	if l.now.Sub(l.unannouncedAt) < 5*l.timing.sweep { // events are not bringing the orders
		due = l.meals.ended.Add(l.timing.sweep / 3)
	}
	for _, t := range l.open {
		if look := l.nextLook(t); look.Before(due) {
			due = look
		}
	}
	return later(earliest, due)
}

// nextLook is when one ticket would like /meals to be read.
func (l *ledger) nextLook(t *ticket) time.Time {
	last, ready := l.meals.ended, t.State == game.TicketReady
	switch {
	case t.MealID != 0 && ready: // held until its customer's earlier order is given up
		return last.Add(l.timing.firstLook)
	case t.MealID != 0:
		return last.Add(l.timing.sweep)
	}
	// A row comes a little after its event. Look less often as it fails to.
	look := last.Add(last.Sub(t.OrderedAt) / 2)
	if ready {
		return look
	}
	return later(look, t.OrderedAt.Add(l.timing.firstLook))
}

// kitchenDue is when the kitchen and the stock should next be read, if ever.
func (l *ledger) kitchenDue() (due time.Time, needed bool) {
	earliest := l.earliest(l.kitchen)
	if l.lostAt != 0 {
		return earliest, l.meals.step > l.lostAt
	}
	if l.pantry.stale && l.pantry.calls.inFlight == 0 {
		return earliest, true
	}
	for _, s := range l.stations {
		switch {
		case s.calls.inFlight > 0:
		case s.stale:
			return earliest, true
		case len(s.cooking) > 0 && (!needed || l.overdueAt(s).Before(due)):
			due, needed = l.overdueAt(s), true
		}
	}
	return later(due, earliest), needed
}

// overdueAt is when to stop waiting for the event of a station's next portion.
func (l *ledger) overdueAt(s *station) time.Time {
	if l.habits.dishEventsLag {
		return s.cooking[0].Add(l.timing.firstLook)
	}
	return s.cooking[0].Add(l.timing.lag)
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// restore takes up the tickets of a service that was interrupted. Where each
// stands is for the server to say.
func (l *ledger) restore(tickets []game.Ticket) {
	for _, record := range tickets {
		t := l.file(record)
		if t.announced = true; t.CustomerID == 0 && t.Intolerance != "" {
			l.remember(t, strings.Split(t.Intolerance, ", "))
		}
		switch {
		case t.State == game.TicketReading:
			l.emit(ask{t.Ticket})
		case !t.State.Closed():
			l.move(t, game.TicketQueued)
		}
	}
	l.loseTrack()
}

// loseTrack stops cooking and serving until the server's state has been read.
func (l *ledger) loseTrack() {
	l.lostAt = l.step
	l.meals.want(l.step)
	l.markKitchenStale()
	l.markStockStale()
}

func (l *ledger) markKitchenStale() {
	for _, s := range l.stations {
		s.stale, s.calls.lastStep = true, l.step
	}
}

func (l *ledger) markStockStale() { l.pantry.stale, l.pantry.calls.lastStep = true, l.step }

// kitchenRead corrects the counts that were in doubt, unless our own calls
// were changing them while the server was being read.
func (l *ledger) kitchenRead(me game.Restaurant, began mark) {
	l.kitchen.succeeded(began, l.now)
	if l.pantry.calls.quietSince(began.step) {
		l.pantry.stock, l.pantry.stale = me.Inventory.Clone(), false
	}
	l.learnMenu(me.Menu)
	seen := map[string]struct{ cooking, ready int }{}
	for _, preparation := range me.Kitchen {
		count := seen[preparation.Dish]
		if preparation.Ready {
			count.ready++
		} else {
			count.cooking++
		}
		seen[preparation.Dish] = count
		if l.lostAt != 0 {
			l.station(preparation.Dish).stale = true
		}
	}
	for dish, s := range l.stations {
		overdue := len(s.cooking) > 0 && !began.at.Before(l.overdueAt(s))
		if (s.stale || overdue) && s.calls.quietSince(began.step) {
			// If a dish's event has not come, an order's may be held up behind it.
			if overdue && seen[dish].cooking < len(s.cooking) {
				l.habits.dishEventsLag = true
				l.noteGap()
			} else if seen[dish].ready > s.ready && l.now.Sub(l.meals.at) > l.timing.late {
				l.noteGap()
			}
			s.recount(seen[dish].cooking, seen[dish].ready, l.now)
		}
	}
	if l.meals.step > l.lostAt && began.step > l.lostAt {
		l.lostAt = 0
	}
}

// recount takes the kitchen's numbers. The portions still cooking are the latest
// that were started, and any that we did not know of may be ready at any time.
// One that the server accepted and is not yet due counts even if it is not listed.
func (s *station) recount(cooking, ready int, now time.Time) {
	cooking = max(cooking, min(s.notDue(now), len(s.cooking)+s.ready-ready))
	due := make([]time.Time, cooking)
	copy(due[max(cooking-len(s.cooking), 0):], s.cooking[max(len(s.cooking)-cooking, 0):])
	for i := range due {
		due[i] = later(due[i], now)
	}
	s.cooking, s.ready, s.stale, s.listed = due, max(ready-s.unservable, 0), false, true
}

func (s *station) notDue(now time.Time) (count int) {
	for _, due := range s.cooking {
		if due.After(now) {
			count++
		}
	}
	return count
}

// learnMenu takes the menu from the server, which after a restart we may
// not have known.
func (l *ledger) learnMenu(menu game.Menu) {
	if len(menu) == 0 || slices.Equal(menu, l.menu) {
		return
	}
	l.menu = menu
	for _, t := range l.tickets {
		if price := menu.Price(t.Dish); price != t.Price {
			t.Price = price
			l.emit(changed{t.Ticket})
		}
	}
}
