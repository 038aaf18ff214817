package brigata

import (
	"flag"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/testkit/property"
)

// room is a model of the server, and of the network between it and a ledger.
// Events arrive in order; calls, readings and their replies in any order.
type room struct {
	t      *rapid.T
	ledger *ledger
	now    time.Time

	meals   []game.Meal
	kitchen []game.Preparation
	stock   game.Stock

	events                       []func()
	inFlight                     []func()
	readingMeals, readingKitchen bool
	faulty                       bool
	freezes                      int
}

// A wrong dish needs several rare moves in a row, and the usual 100 cases seldom hold them.
func init() { _ = flag.Set("rapid.checks", "5000") }

func TestTheLedgerServesEveryoneOnceAndNeverAWrongDish(t *testing.T) {
	t.Parallel()
	property.Check(t, func(t *rapid.T) {
		r := &room{t: t, now: time.Unix(0, 0), stock: game.Stock{"Broth": 999, "Salt": 999, "Meat": 999}, faulty: true}
		r.ledger = newLedger(trattoria, menu, r.stock, newTiming(realTime))
		moves := []func(){r.arrive, r.finishDish, r.deliverEvent, r.deliverEvent, r.land, r.land, r.land, r.dropStream, r.comeAgain, r.freeze, r.stallStream}
		for _, move := range rapid.SliceOfN(rapid.IntRange(0, len(moves)-1), 0, 150).Draw(t, "moves") {
			moves[move]()
		}
		r.faulty = false
		for range 200 {
			r.settle()
		}
		left := 0
		for _, meal := range r.meals {
			if meal.Status == game.MealWaiting {
				t.Fatalf("meal %d was never served: %+v", meal.ID, r.ledger.pending())
			}
			if meal.Status == game.MealCancelled {
				left++
			}
		}
		// Only the dish of a customer who left may be cooked in vain.
		if cooked := 999 - r.stock["Broth"]; cooked > len(r.meals) || len(r.kitchen) > left || len(r.ledger.open) > 0 {
			t.Fatalf("%d dishes cooked for %d orders, and %d tickets open", cooked, len(r.meals), len(r.ledger.open))
		}
	})
}

func (r *room) drain() {
	for len(r.events)+len(r.inFlight) > 0 {
		r.deliverEvent()
		r.land()
	}
}

func (r *room) settle() {
	r.drain()
	if len(r.ledger.open) > 0 || slices.ContainsFunc(r.meals, func(m game.Meal) bool { return m.Status == game.MealWaiting }) {
		r.finishDish()
		r.now = r.now.Add(time.Second)
		r.tell(func() {})
	}
}

// leaveAndOrder has a customer give up their oldest order, and place another. No
// ledger can recall a call that is on its way, so nobody leaves during one.
func (r *room) leaveAndOrder() {
	customer := rapid.IntRange(0, 2).Draw(r.t, "leaver")
	i := slices.IndexFunc(r.meals, func(m game.Meal) bool { return m.CustomerID == customer+1 && m.Status == game.MealWaiting })
	if i >= 0 && !slices.ContainsFunc(r.ledger.open, func(t *ticket) bool { return t.State == game.TicketServing }) {
		r.meals[i].Status = game.MealCancelled
		r.order(customer)
	}
}

// comeAgain is a customer who leaves and returns while all else is well.
func (r *room) comeAgain() {
	r.drain()
	r.leaveAndOrder()
	r.deliverEvent()
}

// freeze stops the daemon while the game goes on, with whatever was on its way.
func (r *room) freeze() {
	if r.freezes++; r.freezes < maxRechecks {
		r.finishDish()
		r.leaveAndOrder()
		r.now = r.now.Add(8 * time.Second)
	}
}

// stallStream holds up the events, and lets the requests through.
func (r *room) stallStream() {
	r.drain()
	for broth := 0; broth != r.stock["Broth"]; { // until past the time of every dish, whose event is therefore late
		broth, r.now = r.stock["Broth"], r.now.Add(10*time.Second)
		r.tell(func() {})
		r.drain()
	}
	r.finishDish()
	r.leaveAndOrder()
	r.now = r.now.Add(time.Second)
	r.tell(func() {})
	for len(r.inFlight) > 0 {
		r.land()
	}
}

func (r *room) arrive() { r.order(rapid.IntRange(0, 2).Draw(r.t, "customer")) }

func (r *room) order(customer int) {
	name, dish := []string{"Ada", "Bo", "Ada"}[customer], rapid.SampledFrom(menu).Draw(r.t, "dish").Name
	r.meals = append(r.meals, game.Meal{
		ID: len(r.meals) + 1, CustomerID: customer + 1, Customer: name, Request: dish, Status: game.MealWaiting,
	})
	r.events = append(r.events, func() { r.ledger.ordered(name, dish) })
}

func (r *room) finishDish() {
	if i := slices.IndexFunc(r.kitchen, func(p game.Preparation) bool { return !p.Ready }); i >= 0 {
		dish := r.kitchen[i].Dish
		r.kitchen[i].Ready = true
		r.events = append(r.events, func() { r.ledger.dishReady(dish) })
	}
}

func (r *room) deliverEvent() {
	if len(r.events) > 0 {
		event := r.events[0]
		r.events = r.events[1:]
		r.tell(event)
	}
}

func (r *room) dropStream() {
	r.events = nil
	r.tell(r.ledger.loseTrack)
}

func (r *room) land() {
	if len(r.inFlight) == 0 {
		return
	}
	i := 0
	if r.faulty {
		i = rapid.IntRange(0, len(r.inFlight)-1).Draw(r.t, "landing")
	}
	landing := r.inFlight[i]
	r.inFlight = slices.Delete(r.inFlight, i, i+1)
	landing()
}

// send has the server act on a request at some time, and its reply arrive later.
func (r *room) send(atServer func() (reply func())) {
	r.inFlight = append(r.inFlight, func() {
		reply := atServer()
		r.inFlight = append(r.inFlight, func() { r.tell(reply) })
	})
}

// call is send for a tool call, of which the request or the reply may be lost.
func (r *room) call(act func() outcome, then func(outcome)) {
	r.send(func() func() {
		fate := "fine"
		if r.faulty {
			fate = rapid.SampledFrom([]string{"fine", "fine", "request lost", "reply lost"}).Draw(r.t, "fate")
		}
		result := lost
		if fate != "request lost" {
			if result = act(); fate == "reply lost" {
				result = lost
			}
		}
		return func() { then(result) }
	})
}

func (r *room) tell(input func()) {
	l := r.ledger
	r.now = r.now.Add(5 * time.Millisecond)
	l.tick(r.now)
	input()
	for _, effect := range l.advance() {
		switch e := effect.(type) {
		case cook:
			r.call(func() outcome { return r.prepare(e.ticket.Dish) }, func(o outcome) { l.cooked(e.ticket.Dish, o) })
		case serve:
			r.call(func() outcome { return r.serve(e.ticket) }, func(o outcome) { l.served(e.ticket.Number, o) })
		case ask:
			r.send(func() func() { return func() { l.understood(e.ticket.Number, Reading{Dish: e.ticket.Order}) } })
		}
	}
	r.readWhatIsDue()
}

func (r *room) readWhatIsDue() {
	l := r.ledger
	l.wakeAt = r.now.Add(l.timing.sweep)
	if !r.readingMeals && !l.mealsDue().After(r.now) {
		r.readingMeals = true
		began := l.beginReading()
		r.send(func() func() {
			meals := slices.Clone(r.meals)
			return func() { r.readingMeals = false; l.mealsRead(meals, began) }
		})
	}
	if due, needed := l.kitchenDue(); needed && !r.readingKitchen && !due.After(r.now) {
		r.readingKitchen = true
		began := l.beginReading()
		r.send(func() func() {
			me := game.Restaurant{Inventory: r.stock.Clone(), Kitchen: slices.Clone(r.kitchen)}
			return func() { r.readingKitchen = false; l.kitchenRead(me, began) }
		})
	}
}

func (r *room) prepare(dish string) outcome {
	recipe, _ := trattoria.Recipe(dish)
	r.stock.Add(recipe.Ingredients, -1)
	r.kitchen = append(r.kitchen, game.Preparation{Dish: dish})
	return done
}

// serve gives the dish to the customer's oldest waiting meal, as the game does.
func (r *room) serve(ticket game.Ticket) outcome {
	portion := slices.Index(r.kitchen, game.Preparation{Dish: ticket.Dish, Ready: true})
	if portion < 0 {
		return outcome{refusal: "dish not found in kitchen or not ready"}
	}
	i := slices.IndexFunc(r.meals, func(m game.Meal) bool {
		return m.CustomerID == ticket.CustomerID && m.Status == game.MealWaiting
	})
	if i < 0 || r.meals[i].Request != ticket.Dish || r.meals[i].Customer != ticket.Customer {
		r.t.Fatalf("served twice, or to the wrong meal: %+v", ticket)
	}
	r.meals[i].Status = game.MealServed
	r.kitchen = slices.Delete(r.kitchen, portion, portion+1)
	return done
}
