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
		switch {
		case t.State.Closed(), t.State == game.TicketReading, t.State == game.TicketServing:
		case l.wouldHarm(t):
			l.fail(t, game.Intolerant)
		case t.State == game.TicketShopping:
			claimed.stock.Add(t.recipe.Ingredients, 1)
		case l.lostAt == 0:
			l.deal(t, claimed)
		}
	}
	l.open = slices.DeleteFunc(l.open, func(t *ticket) bool { return t.State.Closed() })
	return l.takeEffects()
}

// wouldHarm is asked on every advance, so it is the last word before cooking
// and again before serving, when a later order may have told us more.
func (l *ledger) wouldHarm(t *ticket) bool {
	for _, name := range l.avoid[t.Customer] {
		if t.recipe.Ingredients[name] > 0 || name == t.Dish {
			t.Intolerance = name
			return true
		}
	}
	return false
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
		// Its portion went to a row without an event, which may be this very order.
		l.move(t, game.TicketQueued)
	case s.doubted || l.draining || len(missing) > 0 && l.pantry.doubted,
		len(missing) == 0 && (l.now.Before(s.retry.at) || !l.hasRoom()):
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
	t.sharedTable = len(l.seated[t.Customer]) > 1
	s.calls.begin(l.step)
	l.emit(serve{t.Ticket})
	l.move(t, game.TicketServing)
}

// soldOut reports whether every further customer would have to be turned away.
func (l *ledger) soldOut() bool {
	if l.lostAt != 0 || l.pantry.doubted || len(l.menu) == 0 {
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
