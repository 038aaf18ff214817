package brigata

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// timing is how long things take in this game.
type timing struct {
	scale func(time.Duration) time.Duration
	// lag is the longest that an event and the server's state may disagree.
	lag time.Duration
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
	failures int       // in a row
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
	r.step, r.at, r.ended, r.failures = began.step, began.at, now, 0
}

func (r *readings) failed(now time.Time) { r.ended, r.failures = now, r.failures+1 }

func (l *ledger) earliest(r readings) time.Time {
	return r.ended.Add(min(l.timing.retry<<min(2*r.failures, 8), l.timing.sweep/3))
}

// mealsDue is when /meals should next be read.
func (l *ledger) mealsDue() time.Time {
	earliest := l.earliest(l.meals)
	if l.meals.wanted() {
		return earliest
	}
	due := l.meals.ended.Add(l.timing.sweep)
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
	if l.pantry.doubted && l.pantry.calls.inFlight == 0 {
		return earliest, true
	}
	for _, s := range l.stations {
		overdue := s.due.Add(l.timing.lag)
		switch {
		case s.calls.inFlight > 0:
		case s.doubted:
			return earliest, true
		case s.cooking > 0 && (!needed || overdue.Before(due)):
			due, needed = overdue, true
		}
	}
	return later(due, earliest), needed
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
		t.announced = true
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
	l.doubtKitchen()
	l.doubtPantry()
}

func (l *ledger) doubtKitchen() {
	for _, s := range l.stations {
		s.doubted, s.calls.lastStep = true, l.step
	}
}

func (l *ledger) doubtPantry() { l.pantry.doubted, l.pantry.calls.lastStep = true, l.step }

// mealsRead matches rows to tickets, closes the tickets of settled meals, and
// opens tickets for customers whose event never came.
func (l *ledger) mealsRead(meals []game.Meal, began mark) {
	l.meals.succeeded(began, l.now)
	unmatched := map[string][]*ticket{}
	for _, t := range l.tickets {
		if t.MealID == 0 {
			unmatched[t.key] = append(unmatched[t.key], t)
		}
	}
	for _, meal := range meals {
		t := l.byMeal[meal.ID]
		if t == nil {
			t = l.match(meal, unmatched)
		}
		if t != nil {
			l.follow(t, meal, began)
		}
	}
	// A customer who came during a gap is ahead of those we heard of since.
	slices.SortStableFunc(l.open, func(a, b *ticket) int {
		return cmp.Compare(cmp.Or(a.MealID, math.MaxInt), cmp.Or(b.MealID, math.MaxInt))
	})
}

func (l *ledger) match(meal game.Meal, unmatched map[string][]*ticket) *ticket {
	key := orderKey(meal.Customer, meal.Request)
	if len(unmatched[key]) == 0 {
		return l.discover(meal)
	}
	t := unmatched[key][0]
	unmatched[key] = unmatched[key][1:]
	t.MealID, t.CustomerID, l.byMeal[meal.ID] = meal.ID, meal.CustomerID, t
	if !t.State.Closed() {
		l.emit(changed{t.Ticket})
	}
	return t
}

func (l *ledger) discover(meal game.Meal) *ticket {
	t := l.enter(game.Ticket{Customer: meal.Customer, Order: meal.Request, MealID: meal.ID, CustomerID: meal.CustomerID})
	if t == nil {
		return nil
	}
	if meal.Status == game.MealWaiting {
		l.read(t)
		return t
	}
	order := l.catalogue.ReadOrder(meal.Request)
	l.remember(t.Customer, order.Intolerances)
	t.Dish, t.Price = order.Dish, l.menu.Price(order.Dish)
	return t
}

// follow brings a ticket into line with its meal.
func (l *ledger) follow(t *ticket, meal game.Meal, began mark) {
	if t.State == game.TicketServing {
		if t.checkAt == 0 || began.step < t.checkAt {
			return // the reading may be from before the call
		}
		l.settleFailedServe(t, meal)
	}
	if meal.Status == game.MealWaiting {
		return
	}
	l.unseat(t)
	switch {
	case t.State.Closed():
	case meal.Status == game.MealServed:
		l.move(t, game.TicketServed)
	default:
		l.fail(t, game.CustomerLeft)
	}
}

func (l *ledger) settleFailedServe(t *ticket, meal game.Meal) {
	s := l.station(t.Dish)
	s.calls.end(l.step)
	t.checkAt = 0
	if meal.Status == game.MealServed {
		return
	}
	s.ready, s.doubted = 0, true // the portion should still be there, but that is for the kitchen to say
	if meal.Status == game.MealWaiting && t.refusals >= maxRefusals {
		l.fail(t, game.CallRefused)
	} else {
		l.move(t, game.TicketQueued)
	}
}

// kitchenRead corrects the counts that were in doubt, unless our own calls
// were changing them while the server was being read.
func (l *ledger) kitchenRead(me game.Restaurant, began mark) {
	l.kitchen.succeeded(began, l.now)
	if l.pantry.calls.quietSince(began.step) {
		l.pantry.stock, l.pantry.doubted = me.Inventory.Clone(), false
	}
	l.learnMenu(me.Menu)
	seen := map[string]station{}
	for _, preparation := range me.Kitchen {
		count := seen[preparation.Dish]
		if preparation.Ready {
			count.ready++
		} else {
			count.cooking++
		}
		seen[preparation.Dish] = count
		if l.lostAt != 0 {
			l.station(preparation.Dish).doubted = true
		}
	}
	for dish, s := range l.stations {
		overdue := s.cooking > 0 && !began.at.Before(s.due.Add(l.timing.lag))
		if (s.doubted || overdue) && s.calls.quietSince(began.step) {
			s.cooking, s.ready, s.doubted = seen[dish].cooking, max(seen[dish].ready-s.spoiled, 0), false
			s.due = later(s.due, l.now)
		}
	}
	if l.meals.step > l.lostAt && began.step > l.lostAt {
		l.lostAt = 0
	}
}

// learnMenu takes the server's word for the menu, which after a restart we may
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
