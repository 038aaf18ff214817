package brigata

import (
	"slices"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// maxRefusals is how often the game may say no before we stop asking.
const maxRefusals = 3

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
	case ahead < s.ready+s.cooking:
		l.move(t, game.TicketCooking)
	case !l.startCooking(t, s, claimed.stock):
		return
	}
	claimed.portions[t.Dish]++
}

func (l *ledger) startCooking(t *ticket, s *station, claimed game.Stock) bool {
	missing := l.missing(t.recipe, claimed)
	switch {
	case s.refusals >= maxRefusals:
		l.fail(t, game.CallRefused)
	case s.doubted || l.draining || len(missing) > 0 && l.pantry.doubted:
		l.move(t, game.TicketQueued)
		if len(missing) == 0 || t.shopped {
			claimed.Add(t.recipe.Ingredients, 1)
		}
	case len(missing) == 0:
		l.pantry.stock.Add(t.recipe.Ingredients, -1)
		l.pantry.calls.begin(l.step)
		s.calls.begin(l.step)
		s.cooking++
		s.due = l.now.Add(l.timing.cooking(t.recipe))
		l.emit(cook{t.Dish})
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

// mayServe decides whether serve_dish would reach this ticket's meal. The call
// names only the customer, and the game accepts a wrong dish and pays nothing.
// So a customer's meals are served oldest first, and when there are two, only
// on a fresh reading: had the first just given up, its dish would go to the second.
func (l *ledger) mayServe(t *ticket) bool {
	if t.MealID == 0 {
		return false
	}
	seated := l.seated[t.Customer]
	if slices.ContainsFunc(seated, func(other *ticket) bool { return l.comesBefore(other, t) }) {
		return false
	}
	if len(seated) > 1 && (l.meals.step < t.readyAt || l.now.Sub(l.meals.at) > l.timing.lag) {
		l.meals.want(l.step)
		return false
	}
	return true
}

func (l *ledger) comesBefore(other, t *ticket) bool {
	if other.MealID != 0 {
		return other.MealID < t.MealID && other.CustomerID == t.CustomerID
	}
	// An order whose row never comes must not hold up the customer for ever.
	return other.Number < t.Number && l.meals.at.Sub(other.OrderedAt) < l.timing.lag
}

func (l *ledger) startServing(t *ticket, s *station) {
	s.ready--
	s.calls.begin(l.step)
	l.emit(serve{t.Ticket})
	l.move(t, game.TicketServing)
}

// outcome is how a call ended.
type outcome struct {
	done    bool
	refusal string // why it surely did not happen; empty when it may have
}

// cooked takes the outcome of a cook effect. After any failure the kitchen is
// read before the dish is cooked again.
func (l *ledger) cooked(dish string, result outcome) {
	s := l.station(dish)
	s.calls.end(l.step)
	l.pantry.calls.end(l.step)
	if result.done {
		s.refusals = 0
		return
	}
	if result.refusal != "" {
		s.refusals++
	}
	s.cooking, s.doubted = max(s.cooking-1, 0), true
	l.doubtPantry()
}

// served takes the outcome of a serve effect. After any failure the meal is
// read before the dish is served again.
func (l *ledger) served(number int, result outcome) {
	t := l.ticket(number)
	if !result.done {
		t.checkAt = l.step
		l.meals.want(l.step)
		l.learnFromRefusal(t, result.refusal)
		return
	}
	l.station(t.Dish).calls.end(l.step)
	l.unseat(t)
	l.move(t, game.TicketServed)
}

// learnFromRefusal writes off portions that cannot be served, and remembers an
// intolerance that the game tells us of: to the whole dish, if it does not say to what.
func (l *ledger) learnFromRefusal(t *ticket, refusal string) {
	if refusal == "" {
		return
	}
	t.refusals++
	// Once may be a dish whose event ran ahead of it. Twice, with a look at the
	// kitchen between, what it lists is left over from an earlier turn.
	if s := l.station(t.Dish); t.refusals > 1 && strings.Contains(strings.ToLower(refusal), "not found in kitchen") {
		s.spoiled, s.ready = s.spoiled+s.ready+1, 0
	}
	if !game.MentionsIntolerance(refusal) {
		return
	}
	culprits := slices.DeleteFunc(l.catalogue.IngredientsNear(refusal), func(name string) bool {
		return t.recipe.Ingredients[name] == 0
	})
	if len(culprits) == 0 {
		culprits = []string{t.Dish}
	}
	l.remember(t.Customer, culprits)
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
		spare += s.ready + s.cooking
	}
	for _, t := range l.open {
		if t.State == game.TicketCooking || t.State == game.TicketReady {
			spare--
		}
	}
	return spare <= 0
}
