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
// event that comes twice, or after its row, so such an event just asks for a
// reading. With no dish in the reading, the ledger reads the order itself.
func (l *ledger) ordered(customer, text string, reading Reading) {
	if t := l.alreadyEntered(customer, text); t != nil {
		t.announced = true
		l.meals.want(l.step)
		return
	}
	if l.habits.strayOrders {
		l.meals.want(l.step)
		return
	}
	t := l.enter(game.Ticket{Customer: customer, Order: text})
	if t == nil {
		return
	}
	t.announced = true
	if reading.Dish != "" {
		l.understood(t.Number, reading)
		return
	}
	l.remember(customer, reading.Intolerances)
	l.read(t)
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

// alreadyEntered finds a ticket that an event may be about. A row may word its
// order otherwise, so for a row whose event has not come, the dish is enough.
func (l *ledger) alreadyEntered(customer, text string) *ticket {
	key, dish := orderKey(customer, text), sync.OnceValue(func() string { return l.catalogue.ReadOrder(text).Dish })
	if i := slices.IndexFunc(l.tickets, func(t *ticket) bool { return t.key == key }); i >= 0 {
		return l.tickets[i]
	}
	if i := slices.IndexFunc(l.tickets, func(t *ticket) bool {
		return !t.announced && t.Dish != "" && t.Dish == dish()
	}); i >= 0 {
		return l.tickets[i]
	}
	return nil
}

// mealsRead matches rows to tickets, closes the tickets of settled meals, and
// opens tickets for customers whose event has not come.
func (l *ledger) mealsRead(meals []game.Meal, began mark) {
	previous := l.meals.at
	l.meals.succeeded(began, l.now)
	l.delay = max(l.now.Sub(began.at), l.delay*3/4)
	unmatched := slices.DeleteFunc(slices.Clone(l.tickets), func(t *ticket) bool { return t.MealID != 0 || t.stray })
	for row, meal := range meals {
		t := l.byMeal[meal.ID]
		if t == nil && meal.CustomerID != 0 {
			// A row of another turn may be one that was never closed, so it needs an event's word too.
			if t = l.match(meal, unmatched); t == nil && meal.Turn == l.turn {
				t = l.discover(meal, previous)
			}
		}
		if t == nil {
			continue
		}
		if t.row = row + 1; meal.Status == game.MealCancelled && !t.State.Closed() {
			l.sawLeave(t, previous)
		}
		l.follow(t, meal, began)
	}
	l.dropStrays(unmatched, began.at)
	// A customer who came during a gap is ahead of those we heard of since.
	slices.SortStableFunc(l.open, func(a, b *ticket) int { return cmp.Compare(cmp.Or(a.row, math.MaxInt), cmp.Or(b.row, math.MaxInt)) })
}

// dropStrays gives up the orders that have long had no row, such as another
// restaurant's. From then on nothing is cooked on an event's word alone.
func (l *ledger) dropStrays(unmatched []*ticket, readAt time.Time) {
	for _, t := range unmatched {
		if t.MealID == 0 && !t.State.Closed() && readAt.Sub(t.OrderedAt) > l.timing.lag+5*l.timing.sweep {
			t.stray, l.habits.strayOrders = true, true
			l.unseat(t)
			l.fail(t, game.CustomerLeft)
		}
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
	if !t.State.Closed() {
		l.emit(changed{t.Ticket})
	}
	return t
}

// discover opens a ticket for a row that was not there at the previous reading.
func (l *ledger) discover(meal game.Meal, previous time.Time) *ticket {
	customer := cmp.Or(meal.Customer, fmt.Sprint("customer ", meal.CustomerID))
	t := l.enter(game.Ticket{Customer: customer, Order: meal.Request, MealID: meal.ID, CustomerID: meal.CustomerID})
	if t == nil {
		return nil
	}
	if !previous.IsZero() {
		t.cameAfter = previous
	}
	if meal.Status == game.MealWaiting {
		l.unannouncedAt = l.now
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

// gotAnothersDish reports whether a meal was settled by a dish meant for another of its customer's.
func (l *ledger) gotAnothersDish(t *ticket) bool {
	return t.State != game.TicketServing && slices.ContainsFunc(l.tickets, func(other *ticket) bool {
		return other.wrong && other.Customer == t.Customer
	})
}

// orderID is a customer and their order, folded.
type orderID struct{ customer, order string }

func orderKey(customer, text string) orderID { return orderID{game.Fold(customer), game.Fold(text)} }
