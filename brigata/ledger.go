package brigata

import (
	"slices"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// maxTickets bounds a turn's ledger, at 40 times the whole real game's customers.
const maxTickets = 10_000

// ledger is one turn's service. It does no I/O: the caller tells it what
// happened, calls advance, and carries out the effects that come back.
//
// Portions of a dish are interchangeable, and the game never says whom one is
// for. So the ledger only counts them, and on every advance deals them out
// afresh to the open tickets, first come first served.
type ledger struct {
	catalogue *game.Catalogue
	menu      game.Menu
	timing    timing
	turn      int
	now       time.Time
	// step counts what the ledger has been told. It orders a reading of the
	// server against the calls around it, which a clock cannot.
	step int

	tickets []*ticket
	open    []*ticket
	byMeal  map[int]*ticket

	stations map[string]*station // by dish
	pantry   pantry
	avoid    map[string][]intolerance // by the customer's folded name

	meals, kitchen readings
	readTimes      []time.Duration // how long the latest few readings of /meals took
	// gapAt is the latest step at which we may have missed an order.
	gapAt int
	// wakeAt is when the ledger's alarm should ring. A later step shows a stall.
	wakeAt time.Time
	// unannouncedAt is when /meals last showed an order before its event did.
	unannouncedAt time.Time
	habits        habits
	// heldBack is the orders whose event has come, and whose ticket waits for their row.
	heldBack map[orderID]bool
	// lostAt is the step at which the stream broke or we restarted, or 0. Nothing is
	// cooked or served until the meals, and then the kitchen, are read again.
	lostAt         int
	canShop        bool
	draining       bool
	kitchenIsSmall bool // it is known to hold only so many dishes

	effects []effect
}

// ticket is a game.Ticket with what only the ledger needs to know.
type ticket struct {
	game.Ticket
	recipe        game.Recipe
	key           orderID
	waiting       bool // the server still has its meal as waiting, even if we have given it up
	announced     bool // its event has come, and not only its row in /meals
	row           int  // its place in /meals, from 1
	nameless      bool // it came from a row that does not name the customer
	stray         bool // its row never came
	announcedLate bool
	shopped       bool
	cookedFor     bool // a portion has been started for it
	readyAt       int
	// recheckAt is a step after which /meals must be read before the dish is served.
	recheckAt, rechecks int

	// What came of serving it.
	failedAt      int // the step at which the call failed, until /meals shows what it did
	retry         retry
	notFound      int  // how often a portion that the kitchen listed was not there
	hadOtherOrder bool // the customer had another order waiting
	wrong         bool // the server said that the customer had not ordered the dish
}

// station is the portions of one dish that are in the kitchen.
type station struct {
	cooking []time.Time // when each portion should be ready, soonest first
	ready   int
	listed  bool // ready is the kitchen's own count, with no event since
	calls   activity
	stale   bool // the counts may be wrong, until the kitchen is read
	retry   retry
	// refusedWith is how many other dishes were cooking when this one was last refused.
	refusedWith int
	unservable  int // listed as ready, but the game will not serve them
}

// pantry is the stock that is left.
type pantry struct {
	stock game.Stock
	calls activity
	stale bool
}

// activity tells whether a reading of the server overlapped our own calls, in
// which case it may show the state before them or after.
type activity struct {
	inFlight int
	lastStep int
}

func (a *activity) begin(step int)          { a.inFlight, a.lastStep = a.inFlight+1, step }
func (a *activity) end(step int)            { a.inFlight, a.lastStep = a.inFlight-1, step }
func (a activity) quietSince(step int) bool { return a.inFlight == 0 && a.lastStep < step }

func newLedger(catalogue *game.Catalogue, menu game.Menu, stock game.Stock, timing timing) *ledger {
	return &ledger{
		catalogue: catalogue,
		menu:      menu,
		timing:    timing,
		step:      1,
		byMeal:    map[int]*ticket{},
		stations:  map[string]*station{},
		// The stock was last read before service, so it is read again before any order fails for lack of it.
		pantry:   pantry{stock: stock.Clone(), stale: true},
		avoid:    map[string][]intolerance{},
		heldBack: map[orderID]bool{},
	}
}

// tick moves the ledger to the moment of the next thing it is told.
func (l *ledger) tick(now time.Time) {
	l.now = now
	l.step++
	if !l.wakeAt.IsZero() && now.Sub(l.wakeAt) > l.timing.late {
		l.noteGap()
	}
}

func (l *ledger) enter(record game.Ticket) *ticket {
	if len(l.tickets) == maxTickets {
		return nil
	}
	record.Number, record.OrderedAt = 1, l.now
	record.State, record.Source = game.TicketReading, game.FromRules
	if len(l.tickets) > 0 {
		record.Number = l.tickets[len(l.tickets)-1].Number + 1
	}
	return l.file(record)
}

func (l *ledger) file(record game.Ticket) *ticket {
	t := &ticket{Ticket: record, key: orderKey(record.Customer, record.Order), waiting: record.State != game.TicketServed}
	t.recipe, _ = l.catalogue.Recipe(record.Dish)
	l.tickets, l.open = append(l.tickets, t), append(l.open, t)
	if t.MealID != 0 {
		l.byMeal[t.MealID] = t
	}
	return t
}

// understood gives a ticket its dish, or fails it if the reading has none.
func (l *ledger) understood(number int, reading Reading) {
	t := l.ticket(number)
	l.remember(t, reading.Intolerances)
	if t.State != game.TicketReading {
		return
	}
	t.Source = reading.Source
	recipe, ok := l.catalogue.Recipe(reading.Dish)
	if !ok {
		l.fail(t, game.NotUnderstood)
		return
	}
	t.recipe, t.Dish, t.Price = recipe, recipe.Name, l.menu.Price(recipe.Name)
	l.move(t, game.TicketQueued)
}

// dishReady counts a finished portion, and reports whether anyone is waiting for it.
func (l *ledger) dishReady(name string) (expected bool) {
	recipe, ok := l.catalogue.Dish(name)
	if !ok {
		l.markKitchenStale()
		return false
	}
	s := l.station(recipe.Name)
	s.calls.lastStep = l.step
	if len(s.cooking) == 0 || l.now.Sub(s.cooking[0]) > l.timing.late {
		l.noteGap() // an order may be as late, and behind this event
	}
	if len(s.cooking) == 0 { // already counted from a reading, or cooked by a call whose reply was lost
		s.stale = true
		return false
	}
	s.cooking, s.ready, s.listed, l.habits.dishEventsLag = s.cooking[1:], s.ready+1, false, false
	return slices.ContainsFunc(l.open, func(t *ticket) bool {
		return t.Dish == recipe.Name && t.State == game.TicketCooking
	})
}

func (l *ledger) wasOrdered(dish string) bool {
	return slices.ContainsFunc(l.tickets, func(t *ticket) bool { return t.Dish == dish && t.Failure == "" })
}

// shopped ends a ticket's wait for an emergency buy. Only the ledger changes a
// ticket, so an answer that comes after the ticket has moved on does no harm.
func (l *ledger) shopped(number int) {
	l.markStockStale()
	if t := l.ticket(number); t.State == game.TicketShopping {
		l.move(t, game.TicketQueued)
	}
}

// end fails every ticket that is still open.
func (l *ledger) end() []effect {
	for _, t := range l.open {
		if !t.State.Closed() {
			l.lose(t, game.ServiceEnded)
		}
	}
	l.reviewStrays()
	return l.takeEffects()
}

// pending lists the tickets that are still open.
func (l *ledger) pending() []game.Ticket {
	pending := make([]game.Ticket, len(l.open))
	for i, t := range l.open {
		pending[i] = t.Ticket
	}
	return pending
}

func (l *ledger) hasDishesToServe() bool {
	return slices.ContainsFunc(l.open, func(t *ticket) bool {
		return t.State == game.TicketCooking || t.State == game.TicketReady || t.State == game.TicketServing
	})
}

func (l *ledger) ticket(number int) *ticket {
	i, _ := slices.BinarySearchFunc(l.tickets, number, func(t *ticket, number int) int { return t.Number - number })
	return l.tickets[i]
}

func (l *ledger) station(dish string) *station {
	if l.stations[dish] == nil {
		l.stations[dish] = &station{}
	}
	return l.stations[dish]
}

func (l *ledger) move(t *ticket, state game.TicketState) {
	if t.State == state {
		return
	}
	t.State = state
	switch {
	case state == game.TicketCooking && t.CookingAt.IsZero():
		t.CookingAt = l.now
	case state == game.TicketReady:
		t.ReadyAt, t.readyAt = l.now, l.step
	case state.Closed():
		t.ClosedAt = l.now
	}
	l.emit(changed{t.Ticket})
}

func (l *ledger) fail(t *ticket, failure game.Failure) {
	t.Failure = failure
	l.move(t, game.TicketFailed)
}
