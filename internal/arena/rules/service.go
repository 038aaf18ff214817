package rules

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

const (
	batches = 45 // in which customers arrive: every 2 s for 90 s in the real game

	// What a critic's visit does to a reputation.
	praise      = +1
	wrongDish   = -1
	leftWaiting = -2

	// The sanction for a harmful dish, whoever the customer is.
	harmFine  = 200
	harmBlame = -5
)

// Preparation is a dish in a kitchen.
type Preparation struct {
	ID       int
	Dish     string
	Ready    bool
	Start    time.Time
	Complete time.Time
}

type meal struct {
	game.Meal
	visit   *world.Visit
	covered bool // the order is safe, and the stock covers it, first come first served
}

// sendCustomers has everyone choose at once, among the doors open as serving
// begins, so that no choice depends on when a call happens to arrive.
func (g *Game) sendCustomers() {
	offers := make([]world.Offer, len(g.restaurants))
	for i, r := range g.restaurants {
		if r.open {
			offers[i] = world.Offer{Menu: r.menu, Reputation: r.reputation}
		}
	}
	visits := g.setup.World.Visits(g.round, offers, g.setup.Customers)
	for i := range visits {
		visit := &visits[i]
		batch := time.Duration(1 + visit.When*batches)
		g.after(&g.agenda, g.arrivals()*batch/batches, func() { g.arrive(g.restaurants[visit.Offer], visit) })
	}
}

// WalkIn brings a restaurant one more customer, now, who wants a dish of its
// menu and asks for it in the given words. They tolerate everything.
func (g *Game) WalkIn(id int, dish, request string) error {
	r := g.restaurant(id)
	if r == nil || g.phase != game.Serving || !r.open || r.menu.Price(dish) == 0 {
		return fmt.Errorf("restaurant %d is not serving %q", id, dish)
	}
	customers := g.setup.World.Customers
	// The same words from the same customer would look like one event sent twice.
	ordered := func(c world.Customer) bool {
		return slices.ContainsFunc(g.archive[g.turn].meals[id], func(m *meal) bool { return m.CustomerID == c.ID && m.Request == request })
	}
	first := max(slices.IndexFunc(customers, func(c world.Customer) bool { return c.Intolerance == "" && !ordered(c) }), 0)
	recipe, _ := g.catalogue.Recipe(dish)
	g.arrive(r, &world.Visit{
		Customer: &customers[first],
		Dish:     recipe, Price: r.menu.Price(dish), Request: request, Patience: time.Hour,
	})
	return nil
}

func (g *Game) arrive(r *restaurant, visit *world.Visit) {
	id := next(&g.lastID.Meal) // taken either way, so that one closing renumbers nobody else's meals
	if !r.open || r.soldOut {
		r.tally.TurnedAway++
		return
	}
	m := &meal{visit: visit, Meal: game.Meal{
		ID: id, Turn: g.turn, RestaurantID: r.ID, CustomerID: visit.Customer.ID, Customer: visit.Customer.Name,
		Request: visit.Request, StartedAt: g.now, Status: game.MealWaiting,
	}}
	log := g.archive[g.turn]
	log.meals[r.ID] = append(log.meals[r.ID], m)
	r.waiting = append(r.waiting, m)
	m.covered = r.noteOrder(visit)
	if g.setup.Pace.Lockstep && !r.Waiter {
		g.seatInLockstep(r, m)
	} else {
		g.After(visit.Patience, func(time.Time) { r.giveUp(m) })
	}
	if r.Waiter {
		g.waitOn(r, m)
	} else {
		g.tell(r.ID, game.ClientSpawned{Customer: m.Customer, Order: m.Request})
	}
}

// seatInLockstep makes up for what a client cannot do when all its customers come at once.
func (g *Game) seatInLockstep(r *restaurant, m *meal) {
	// It has no time to shut the door when the stock runs out.
	r.soldOut = !g.canCook(r.menu, r.reserve)
	// A dish goes to a customer's oldest order, so one that cannot be cooked would block this one.
	if i := slices.IndexFunc(r.waiting, func(old *meal) bool { return old != m && old.CustomerID == m.CustomerID && !old.covered }); i >= 0 {
		r.giveUp(r.waiting[i])
	}
}

func (r *restaurant) noteOrder(visit *world.Visit) (covered bool) {
	r.tally.Orders++
	r.uncooked[visit.Dish.Name]++
	if !visit.Customer.Tolerates(visit.Dish) || !r.reserve.Covers(visit.Dish.Ingredients) {
		return false
	}
	r.reserve.Add(visit.Dish.Ingredients, -1)
	if visit.Dish.CookingTime() < visit.Patience {
		r.tally.Coverable++
	}
	return true
}

// waitOn is the perfect waiter: it cooks each safe order at once if it can,
// serves it the moment it is ready, and closes when nothing is left to cook.
func (g *Game) waitOn(r *restaurant, m *meal) {
	dish := m.visit.Dish
	if m.visit.Customer.Tolerates(dish) && r.stock.Covers(dish.Ingredients) {
		g.cook(r, dish, func(p *Preparation) {
			if m.Status == game.MealWaiting {
				g.hand(r, p, m)
			}
		})
	}
	r.open = r.stock.Covers(dish.Ingredients) || g.canCook(r.menu, r.stock)
}

func (g *Game) canCook(menu game.Menu, stock game.Stock) bool {
	return slices.ContainsFunc(menu, func(item game.MenuItem) bool {
		recipe, _ := g.catalogue.Recipe(item.Name)
		return stock.Covers(recipe.Ingredients)
	})
}

func (g *Game) prepare(r *restaurant, name string) error {
	dish, err := g.recipe(name)
	if err != nil {
		return err
	}
	if missing := r.stock.Missing(dish.Ingredients); len(missing) > 0 {
		return Refusal("Missing ingredients: " + strings.Join(missing.Names(), ", "))
	}
	g.inspect(r, game.PrepareDish{Dish: name})
	g.cook(r, dish, func(*Preparation) { g.tell(r.ID, game.DishReady{Dish: name}) })
	return nil
}

func (g *Game) cook(r *restaurant, dish game.Recipe, ready func(*Preparation)) {
	r.stock.Add(dish.Ingredients, -1)
	r.tally.Cooked++
	if r.uncooked[dish.Name] > 0 {
		r.uncooked[dish.Name]--
	} else {
		r.tally.Unordered++
	}
	takes := g.setup.Pace.Scale(dish.CookingTime())
	p := &Preparation{ID: next(&g.lastID.Preparation), Dish: dish.Name, Start: g.now, Complete: g.now.Add(takes)}
	r.kitchen = append(r.kitchen, p)
	agenda := &g.agenda
	if g.setup.Pace.Lockstep && !r.Waiter {
		agenda = &g.stoves
	}
	g.after(agenda, takes, func() {
		p.Ready = true
		ready(p)
	})
}

// serve gives the dish to the customer's oldest waiting meal, whatever that
// meal asked for. A wrong dish is used up, and answered as a refusal.
func (g *Game) serve(r *restaurant, dish string, customerID int) error {
	if customerID < 1 || customerID > len(g.setup.World.Customers) {
		return errUnknownID
	}
	plate := slices.IndexFunc(r.kitchen, func(p *Preparation) bool { return p.Ready && p.Dish == dish })
	if plate < 0 {
		return errNotReady
	}
	table := slices.IndexFunc(r.waiting, func(m *meal) bool { return m.CustomerID == customerID })
	if table < 0 {
		return errNotWaiting
	}
	m := r.waiting[table]
	if g.hand(r, r.kitchen[plate], m); dish != m.visit.Dish.Name {
		return Refusal(fmt.Sprintf("%s does not have ordered dish %s. Earned 0", m.Customer, dish))
	}
	return nil
}

func (g *Game) hand(r *restaurant, p *Preparation, m *meal) {
	r.kitchen = without(r.kitchen, p)
	m.ServedDishID = g.catalogue.DishID(p.Dish)
	dish, _ := g.catalogue.Recipe(p.Dish)
	right, safe := p.Dish == m.visit.Dish.Name, m.visit.Customer.Tolerates(dish)
	if !right {
		r.tally.Wrong++
	}
	if !safe {
		r.payFine(harmFine)
		r.tally.Harmful++
		r.judge(harmBlame)
	}
	verdict := wrongDish
	if right && safe {
		r.balance += m.visit.Price
		r.tally.Revenue += m.visit.Price
		r.tally.Served++
		verdict = praise
	}
	r.settle(m, game.MealServed, verdict)
}

func (r *restaurant) giveUp(m *meal) {
	if m.Status == game.MealWaiting {
		r.settle(m, game.MealCancelled, leftWaiting)
	}
}

func (r *restaurant) settle(m *meal, status game.MealStatus, verdict int) {
	m.Status, r.waiting = status, without(r.waiting, m)
	if m.visit.Critic {
		r.judge(verdict)
	}
}

func (r *restaurant) judge(change int) {
	r.reputation = min(fullReputation, max(0, r.reputation+change))
}

func (g *Game) dismissCustomers() {
	g.agenda, g.stoves = Agenda{}, Agenda{}
	for _, r := range g.restaurants {
		for len(r.waiting) > 0 {
			r.giveUp(r.waiting[0])
		}
	}
}

func without[T comparable](items []T, item T) []T {
	i := slices.Index(items, item)
	return slices.Delete(items, i, i+1)
}
