package brigata

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// ordered takes an order's event. Only /meals can tell a second order from an
// event that comes twice, or after its row, so such an event just asks for a reading.
func (l *ledger) ordered(customer, text string) {
	key := orderKey(customer, text)
	row := l.awaitingEvent(key, text)
	if row != nil {
		row.announced, row.announcedLate = true, l.now.Sub(row.OrderedAt) > l.timing.late
	}
	if row == nil && !l.habits.strayOrders && !slices.ContainsFunc(l.tickets, func(t *ticket) bool { return t.key == key }) {
		if t := l.enter(game.Ticket{Customer: customer, Order: text}); t != nil {
			t.announced = true
			l.read(t)
		}
		return
	}
	if row == nil && len(l.heldBack) < maxTickets {
		l.heldBack[key] = true
	}
	l.noteGap()
	l.meals.want(l.step)
}

// read settles an order that is in one of the game's forms, and puts any other
// to the Maitre. The ticket keeps its place in the queue meanwhile.
func (l *ledger) read(t *ticket) {
	if order := l.catalogue.ReadOrder(t.Order); order.Settled() {
		l.understood(t.Number, Reading{Dish: order.Dish, Intolerances: order.Intolerances, Source: game.FromRules})
	} else {
		l.emit(changed{t.Ticket}, ask{t.Ticket})
	}
}

// awaitingEvent finds the ticket of a row that came before this event. A row may
// word its order otherwise, or leave out the name, but it is never another customer's.
func (l *ledger) awaitingEvent(key orderID, text string) *ticket {
	dish := sync.OnceValue(func() string { return l.catalogue.ReadOrder(text).Dish })
	for _, t := range l.tickets {
		sameCustomer := t.key.customer == key.customer || t.nameless
		if !t.announced && sameCustomer && (t.key.order == key.order || t.Dish != "" && t.Dish == dish()) {
			return t
		}
	}
	return nil
}

// mealsRead matches rows to tickets, closes the tickets of settled meals, and
// opens tickets for customers whose event has not come.
func (l *ledger) mealsRead(meals []game.Meal, began mark) {
	l.meals.succeeded(began, l.now)
	l.readTimes = append(l.readTimes[max(len(l.readTimes)-2, 0):], l.now.Sub(began.at))
	unmatched := slices.DeleteFunc(slices.Clone(l.tickets), func(t *ticket) bool { return t.MealID != 0 || t.stray })
	for row, meal := range meals {
		t := l.byMeal[meal.ID]
		if t == nil && meal.CustomerID != 0 {
			// A row of another turn may be one that was never closed, so it counts only if an event announced it.
			if t = l.match(meal, unmatched); t == nil && meal.Turn == l.turn {
				t = l.discover(meal)
			}
		}
		if t != nil {
			t.row = row + 1
			l.follow(t, meal, began)
		}
	}
	l.dropStrays(unmatched, began.at)
	// A customer who came during a gap is ahead of those we heard of since.
	slices.SortStableFunc(l.open, func(a, b *ticket) int { return cmp.Compare(cmp.Or(a.row, math.MaxInt), cmp.Or(b.row, math.MaxInt)) })
}

// dropStrays gives up the orders that have long had no row, such as another
// restaurant's. From then on an order is cooked only once its row has come.
func (l *ledger) dropStrays(unmatched []*ticket, readAt time.Time) {
	for _, t := range unmatched {
		if t.MealID != 0 || readAt.Sub(t.OrderedAt) <= l.timing.lag+5*l.timing.sweep {
			continue
		}
		t.stray, l.habits.strayOrders = true, true
		t.waiting = false
		l.identified(t)
		if !t.State.Closed() {
			l.fail(t, game.CustomerLeft)
		}
	}
}

// reviewStrays trusts events again after a service in which each of them got its row.
func (l *ledger) reviewStrays() {
	strays := false
	for _, t := range l.tickets {
		strays = strays || t.stray
		delete(l.heldBack, t.key)
	}
	if len(l.tickets) > 0 && !strays && len(l.heldBack) == 0 {
		l.habits.strayOrders = false
	}
}

// match gives a row to the ticket that its event opened. The two should agree in
// the customer and the order, but one of them will do if the row lacks the other.
func (l *ledger) match(meal game.Meal, unmatched []*ticket) *ticket {
	key := orderKey(meal.Customer, meal.Request)
	i := slices.IndexFunc(unmatched, func(t *ticket) bool { return t.MealID == 0 && t.key == key })
	if i < 0 {
		i = slices.IndexFunc(unmatched, func(t *ticket) bool {
			sameCustomer := t.key.customer == key.customer
			sameDish := func() bool { return t.Dish != "" && l.catalogue.ReadOrder(meal.Request).Dish == t.Dish }
			return t.MealID == 0 && (key.customer == "" && t.key.order == key.order || sameCustomer && (key.order == "" || sameDish()))
		})
	}
	if i < 0 {
		return nil
	}
	t := unmatched[i]
	t.MealID, t.CustomerID, l.byMeal[meal.ID] = meal.ID, meal.CustomerID, t
	l.identified(t)
	if !t.State.Closed() {
		l.emit(changed{t.Ticket})
	}
	return t
}

// discover opens a ticket for a row that was not there at the previous reading.
func (l *ledger) discover(meal game.Meal) *ticket {
	customer := cmp.Or(meal.Customer, fmt.Sprint("customer ", meal.CustomerID))
	t := l.enter(game.Ticket{Customer: customer, Order: meal.Request, MealID: meal.ID, CustomerID: meal.CustomerID})
	if t == nil {
		return nil
	}
	t.nameless, t.announced = meal.Customer == "", l.heldBack[t.key]
	delete(l.heldBack, t.key)
	if meal.Status == game.MealWaiting {
		l.unannouncedAt = l.now
		l.read(t)
		return t
	}
	order := l.catalogue.ReadOrder(meal.Request)
	l.remember(t, order.Intolerances)
	t.Dish, t.Price = order.Dish, l.menu.Price(order.Dish)
	return t
}

// follow brings a ticket into line with its meal.
func (l *ledger) follow(t *ticket, meal game.Meal, began mark) {
	if t.State == game.TicketServing {
		if t.failedAt == 0 || began.step < t.failedAt {
			return // the reading may be from before the call
		}
		l.settleFailedServe(t, meal)
	}
	if meal.Status == game.MealWaiting {
		return
	}
	t.waiting = false
	switch {
	case t.State == game.TicketServed && meal.Status == game.MealCancelled: // the call was answered, and did nothing
		l.fail(t, game.CustomerLeft)
	case t.State.Closed():
	case meal.Status == game.MealServed && l.gotAnothersDish(t):
		l.fail(t, game.WrongDish)
	case meal.Status == game.MealServed:
		l.move(t, game.TicketServed)
	default:
		l.lose(t, game.CustomerLeft)
	}
}

// orderID is a customer and their order, folded.
type orderID struct{ customer, order string }

func orderKey(customer, text string) orderID { return orderID{game.Fold(customer), game.Fold(text)} }
