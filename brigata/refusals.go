package brigata

import (
	"slices"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// outcome is how a call ended.
type outcome struct {
	done      bool
	throttled bool   // a 429, so the call had no effect
	refusal   string // what the server or the guard said; empty if no answer came
}

func (o outcome) says(phrase string) bool {
	return strings.Contains(strings.ToLower(o.refusal), phrase)
}

// retry paces a call or a reading that keeps failing.
type retry struct {
	failures int // in a row
	at       time.Time
	pauses   backoff.ExponentialBackOff
}

// failed lets the first repeat go at once, and doubles the pause from then on.
func (r *retry) failed(now time.Time, first, longest time.Duration) {
	if r.failures++; r.failures == 1 {
		r.pauses = backoff.ExponentialBackOff{InitialInterval: first, Multiplier: 2, MaxInterval: longest}
	} else {
		r.at = now.Add(r.pauses.NextBackOff())
	}
}

// refused paces a call. It is repeated for as long as the customer waits, but
// never before the server's state shows that it had no effect.
func (l *ledger) refused(r *retry) { r.failed(l.now, l.timing.firstLook, 4*l.timing.sweep) }

// retryDue is when a pause next ends, if one is under way.
func (l *ledger) retryDue() (due time.Time, paused bool) {
	for _, t := range l.open {
		for _, at := range [...]time.Time{t.retry.at, l.station(t.Dish).retry.at} {
			if at.After(l.now) && (!paused || at.Before(due)) {
				due, paused = at, true
			}
		}
	}
	return due, paused
}

// cooked takes the outcome of a cook effect. After any failure the kitchen is
// read before the dish is cooked again.
func (l *ledger) cooked(dish string, result outcome) {
	s := l.station(dish)
	s.calls.end(l.step)
	l.pantry.calls.end(l.step)
	if result.done {
		l.emit(cookAccepted{l.surelyCooking(), s.refusedWith})
		s.retry, s.refusedWith = retry{}, 0
		return
	}
	s.cooking, s.stale = s.cooking[:max(len(s.cooking)-1, 0)], true
	l.markStockStale()
	if result.refusal != "" {
		l.refused(&s.retry)
		s.refusedWith = l.dishesCooking() - l.pantry.calls.inFlight
	}
}

// surelyCooking counts the portions that the server has accepted and that cannot be ready yet.
func (l *ledger) surelyCooking() int {
	count := -l.pantry.calls.inFlight
	for _, s := range l.stations {
		count += s.notDue(l.now)
	}
	return count
}

// served takes the outcome of a serve effect. After any failure the meal is
// read before the dish is served again.
func (l *ledger) served(number int, result outcome) {
	t := l.ticket(number)
	if result.done {
		l.station(t.Dish).calls.end(l.step)
		t.waiting = false
		l.move(t, game.TicketServed)
		return
	}
	if s := l.station(t.Dish); result.throttled {
		s.calls.end(l.step)
		s.ready++
		l.noteGap()
		l.move(t, game.TicketReady)
		return
	}
	t.failedAt, t.wrong = l.step, result.says("not have ordered")
	l.meals.want(l.step)
	if result.refusal != "" {
		l.refused(&t.retry)
		l.learnFromRefusal(t, result)
	}
}

// learnFromRefusal writes off portions that cannot be served, and remembers an
// intolerance that the game tells us of: to the whole dish, if it does not say to what.
func (l *ledger) learnFromRefusal(t *ticket, result outcome) {
	// A dish's event may run ahead of it. But if the kitchen itself has twice
	// listed the dish as ready, what it lists is left over from an earlier turn.
	// A portion that we cooked gets longer, since the refusal may be a passing one.
	if s := l.station(t.Dish); s.listed && result.says("not found in kitchen") {
		if t.notFound++; t.notFound > 1 && !t.cookedFor || t.notFound > 5 {
			s.unservable, s.ready, t.retry = s.unservable+s.ready+1, 0, retry{}
		}
	}
	if !game.MentionsIntolerance(result.refusal) {
		return
	}
	culprits := slices.DeleteFunc(l.catalogue.IngredientsNear(result.refusal), func(name string) bool {
		return t.recipe.Ingredients[name] == 0
	})
	if len(culprits) == 0 {
		culprits = []string{t.Dish}
	}
	l.remember(t, culprits)
}

// settleFailedServe goes by the meal's row, read after the call.
func (l *ledger) settleFailedServe(t *ticket, meal game.Meal) {
	s := l.station(t.Dish)
	s.calls.end(l.step)
	t.failedAt = 0
	switch {
	case t.wrong && meal.Status == game.MealWaiting && t.hadOtherOrder && t.retry.failures == 1:
		l.habits.newestFirst = !l.habits.newestFirst // the dish went to the other order
	case t.wrong:
		l.fail(t, game.WrongDish)
		return
	case meal.Status == game.MealServed:
		return
	}
	s.ready, s.stale = 0, true // the portion should still be there, but that is for the kitchen to say
	l.move(t, game.TicketQueued)
}

// lose fails a ticket whose time is up, naming the server's refusals if they were why.
func (l *ledger) lose(t *ticket, failure game.Failure) {
	if t.retry.failures > 1 || t.State == game.TicketQueued && !l.kitchenIsSmall && l.station(t.Dish).retry.failures > 1 {
		failure = game.CallRefused
	}
	l.fail(t, failure)
}
