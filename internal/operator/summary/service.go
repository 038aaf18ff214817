package summary

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// visit is one order, as the server and our ticket tell it together.
type visit struct {
	customer     string
	dish         string // what was ordered; empty if nobody understood
	cooked       string // what was made for it, if anything
	intolerances []string
	price        int
	failure      game.Failure // empty when it was served and paid for
}

// visits lists the server's meals, then any ticket that has no meal.
func (e Evidence) visits() []visit {
	var visits []visit
	spare := withoutHandovers(e.Tickets)
	for _, meal := range e.Meals {
		i := slices.IndexFunc(spare, func(t game.Ticket) bool { return t.MealID == meal.ID })
		if i < 0 {
			i = slices.IndexFunc(spare, func(t game.Ticket) bool {
				return t.MealID == 0 && t.Customer == meal.Customer && t.Order == meal.Request
			})
		}
		ticket := game.Ticket{Customer: meal.Customer, Order: meal.Request, Failure: game.NeverSeen}
		if i >= 0 {
			ticket = spare[i]
			spare = slices.Delete(spare, i, i+1)
		}
		visits = append(visits, e.settle(e.visit(ticket), meal))
	}
	for _, ticket := range spare {
		visits = append(visits, e.visit(ticket))
	}
	return visits
}

func (e Evidence) visit(ticket game.Ticket) visit {
	order := e.View.Catalogue.ReadOrder(ticket.Order)
	v := visit{customer: ticket.Customer, dish: cmp.Or(order.Dish, ticket.Dish), intolerances: order.Intolerances}
	v.price = cmp.Or(e.menu().Price(v.dish), ticket.Price)
	if ticket.Intolerance != "" { // the remembered ones too
		v.intolerances = strings.Split(ticket.Intolerance, ", ")
	}
	if ticket.State != game.TicketServed {
		v.failure = cmp.Or(ticket.Failure, game.ServiceEnded)
	}
	if usedStock(ticket) {
		v.cooked = ticket.Dish
	}
	return v
}

func usedStock(t game.Ticket) bool {
	if t.State == game.TicketServed || !t.ReadyAt.IsZero() {
		return true
	}
	return !t.CookingAt.IsZero() && t.Failure != game.OutOfStock && t.Failure != game.CallRefused
}

// withoutHandovers returns the tickets so that each portion counts once. When a
// customer leaves, their portion goes to the next order of that dish.
func withoutHandovers(tickets []game.Ticket) []game.Ticket {
	tickets = slices.Clone(tickets)
	heirs := map[int]bool{}
	for i, left := range tickets {
		if left.State != game.TicketFailed || !usedStock(left) {
			continue
		}
		heir := slices.IndexFunc(tickets, func(t game.Ticket) bool {
			return t.Number != left.Number && t.Dish == left.Dish && !heirs[t.Number] && usedStock(t) &&
				!cmp.Or(t.CookingAt, t.ReadyAt).Before(left.ClosedAt)
		})
		if heir >= 0 {
			heirs[tickets[heir].Number] = true
			tickets[i].CookingAt, tickets[i].ReadyAt = time.Time{}, time.Time{}
		}
	}
	return tickets
}

// settle lets the server overrule the ticket. A meal that still waits says
// nothing: its row may only be lagging.
func (e Evidence) settle(v visit, meal game.Meal) visit {
	switch meal.Status {
	case game.MealCancelled:
		v.failure = cmp.Or(v.failure, game.CustomerLeft)
	case game.MealServed:
		v.failure, v.cooked = "", v.dish
		if recipes := e.View.Catalogue.Recipes(); meal.ServedDishID >= 1 && meal.ServedDishID <= len(recipes) {
			v.cooked = recipes[meal.ServedDishID-1].Name
		}
		if v.dish == "" {
			v.dish, v.price = v.cooked, e.menu().Price(v.cooked)
		} else if v.cooked != v.dish {
			v.failure = game.WrongDish
		}
	}
	return v
}

// menu falls back on the one that an earlier turn left on the server.
func (e Evidence) menu() game.Menu {
	if len(e.View.Menu) > 0 {
		return e.View.Menu
	}
	return e.View.Me.Menu
}

func addService(s *game.Summary, e Evidence, visits []visit) {
	s.Orders, s.Failures = len(visits), map[game.Failure]int{}
	for _, v := range visits {
		if v.failure == "" {
			s.Served++
			s.Accounts.DishRevenue += v.price
		} else {
			s.Failed++
			s.Failures[v.failure]++
		}
		recipe, _ := e.View.Catalogue.Recipe(v.dish)
		for _, ingredient := range v.intolerances {
			s.Intolerances = append(s.Intolerances, game.IntoleranceEvent{
				Customer: v.customer, Ingredient: ingredient, Dish: v.dish,
				Declined: v.failure != "" && recipe.Ingredients[ingredient] > 0,
			})
		}
	}
	s.Dishes, s.Customers = dishLines(visits), customerLines(visits, e.Profile)
	for _, item := range e.menu() {
		if !slices.ContainsFunc(s.Dishes, func(line game.DishLine) bool { return line.Dish == item.Name }) {
			s.NeverOrdered = append(s.NeverOrdered, item.Name)
		}
	}
	if e.Meals == nil {
		s.Caveats = append(s.Caveats, "The meals could not be read, so service is counted from our own tickets.")
	}
}

func dishLines(visits []visit) []game.DishLine {
	lines := map[string]game.DishLine{}
	for _, v := range visits {
		if v.dish == "" {
			continue
		}
		line := lines[v.dish]
		line.Dish, line.Price = v.dish, v.price
		line.Orders++
		if v.failure == "" {
			line.Served++
			line.Revenue += v.price
		} else {
			line.Failed++
		}
		lines[v.dish] = line
	}
	return slices.SortedFunc(maps.Values(lines), func(a, b game.DishLine) int {
		return cmp.Or(b.Revenue-a.Revenue, cmp.Compare(a.Dish, b.Dish))
	})
}

func customerLines(visits []visit, profileOf func(string) (game.Profile, bool)) []game.CustomerLine {
	lines := map[game.Archetype]game.CustomerLine{}
	for _, v := range visits {
		profile, _ := profileOf(v.customer)
		line := lines[profile.Archetype]
		line.Archetype = profile.Archetype
		line.Arrived++
		if v.failure == "" {
			line.Served++
		} else {
			line.Failed++
		}
		lines[profile.Archetype] = line
	}
	return slices.SortedFunc(maps.Values(lines), func(a, b game.CustomerLine) int {
		return cmp.Or(b.Arrived-a.Arrived, cmp.Compare(a.Archetype, b.Archetype))
	})
}
