package brigata

import (
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// dealing is what earlier tickets have laid claim to, during one advance.
type dealing struct {
	portions map[string]int
	stock    game.Stock
}

// advance takes every open ticket as far as it can go, in order of arrival.
func (l *ledger) advance() []effect {
	claimed := dealing{portions: map[string]int{}, stock: game.Stock{}}
	for _, t := range l.open {
		switch culprit, unsure := l.harm(t); {
		case t.State.Closed(), t.State == game.TicketReading, t.State == game.TicketServing:
		case culprit != "":
			t.Intolerance = culprit
			l.fail(t, game.Intolerant)
		case t.State == game.TicketShopping:
			claimed.stock.Add(t.recipe.Ingredients, 1)
		case l.lostAt == 0 && !unsure:
			l.deal(t, claimed)
		}
	}
	l.open = slices.DeleteFunc(l.open, func(t *ticket) bool { return t.State.Closed() })
	return l.takeEffects()
}

// deal gives a ticket a ready portion, or one that is cooking, or starts one.
func (l *ledger) deal(t *ticket, claimed dealing) {
	s, ahead := l.station(t.Dish), claimed.portions[t.Dish]
	switch {
	case ahead < s.ready:
		l.move(t, game.TicketReady)
		if l.mayServe(t) {
			l.startServing(t, s)
			return
		}
	case ahead < s.ready+len(s.cooking):
		l.move(t, game.TicketCooking)
	case !l.startCooking(t, s, claimed.stock):
		return
	}
	claimed.portions[t.Dish]++
}

func (l *ledger) startCooking(t *ticket, s *station, claimed game.Stock) bool {
	missing := l.missing(t.recipe, claimed)
	switch {
	case t.cookedFor && t.MealID == 0 && l.unannouncedAt.After(t.OrderedAt):
		// This order may be a duplicate of a meal that we already cooked for, so wait until /meals shows its own row.
		l.move(t, game.TicketQueued)
	case s.stale || l.draining || len(missing) > 0 && l.pantry.stale, len(missing) == 0 && l.pausesCooking(s):
		l.move(t, game.TicketQueued)
		if len(missing) == 0 || t.shopped {
			claimed.Add(t.recipe.Ingredients, 1)
		}
	case len(missing) == 0:
		l.pantry.stock.Add(t.recipe.Ingredients, -1)
		l.pantry.calls.begin(l.step)
		s.calls.begin(l.step)
		s.cooking, t.cookedFor = append(s.cooking, l.now.Add(l.timing.cooking(t.recipe))), true
		l.emit(cook{t.Ticket})
		l.move(t, game.TicketCooking)
		return true
	case l.canShop && !t.shopped:
		t.shopped = true
		claimed.Add(t.recipe.Ingredients, 1)
		l.move(t, game.TicketShopping)
		l.emit(shop{t.Ticket, missing})
	default:
		l.fail(t, game.OutOfStock)
	}
	return false
}

// pausesCooking reports whether a dish that was refused has to wait. The kitchen may
// have been full, so its pause ends early once fewer dishes are cooking.
func (l *ledger) pausesCooking(s *station) bool {
	return l.now.Before(s.retry.at) && l.dishesCooking() >= s.refusedWith
}

// dishesCooking counts the portions that are cooking or have been asked for.
func (l *ledger) dishesCooking() (count int) {
	for _, s := range l.stations {
		count += len(s.cooking)
	}
	return count
}

func (l *ledger) missing(recipe game.Recipe, claimed game.Stock) game.Stock {
	if len(claimed) == 0 {
		return l.pantry.stock.Missing(recipe.Ingredients)
	}
	free := l.pantry.stock.Clone()
	free.Add(claimed, -1)
	return free.Missing(recipe.Ingredients)
}

func (l *ledger) startServing(t *ticket, s *station) {
	s.ready--
	t.hadOtherOrder, t.rechecks = len(l.otherOrders(t)) > 0, 0
	s.calls.begin(l.step)
	l.emit(serve{t.Ticket})
	l.move(t, game.TicketServing)
}

// soldOut reports whether every further customer would have to be turned away.
func (l *ledger) soldOut() bool {
	if l.lostAt != 0 || l.pantry.stale || len(l.menu) == 0 {
		return false
	}
	for _, item := range l.menu {
		if recipe, ok := l.catalogue.Recipe(item.Name); ok && l.pantry.stock.Covers(recipe.Ingredients) {
			return false
		}
	}
	spare := 0
	for _, s := range l.stations {
		spare += s.ready + len(s.cooking)
	}
	for _, t := range l.open {
		if t.State == game.TicketCooking || t.State == game.TicketReady {
			spare--
		}
	}
	return spare <= 0
}
