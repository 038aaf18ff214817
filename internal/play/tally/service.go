package tally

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
	served       bool         // and paid for
	failure      game.Failure // empty if it was served, or still may be
}

// visits lists the server's meals, then any ticket that has no meal.
func (t Turn) visits() []visit {
	var visits []visit
	spare := withoutHandovers(t.Tickets)
	for _, meal := range t.Meals {
		i := slices.IndexFunc(spare, func(k game.Ticket) bool { return k.MealID == meal.ID })
		if i < 0 {
			i = slices.IndexFunc(spare, func(k game.Ticket) bool {
				return k.MealID == 0 && k.Customer == meal.Customer && k.Order == meal.Request
			})
		}
		ticket := game.Ticket{Customer: meal.Customer, Order: meal.Request, State: game.TicketFailed, Failure: game.NeverSeen}
		if i >= 0 {
			ticket = spare[i]
			spare = slices.Delete(spare, i, i+1)
		}
		visits = append(visits, t.settle(t.visit(ticket), meal))
	}
	for _, ticket := range spare {
		visits = append(visits, t.visit(ticket))
	}
	return visits
}

func (t Turn) visit(ticket game.Ticket) visit {
	v := visit{customer: ticket.Customer, dish: ticket.Dish, price: ticket.Price, served: ticket.State == game.TicketServed}
	if t.Meals != nil || v.dish == "" || v.price == 0 { // what the server says was served is checked against the order itself
		order := t.Catalogue.ReadOrder(ticket.Order)
		v.dish, v.intolerances = cmp.Or(order.Dish, ticket.Dish), order.Intolerances
		v.price = cmp.Or(t.Menu.Price(v.dish), ticket.Price)
	}
	if ticket.Intolerance != "" { // the remembered ones too
		v.intolerances = strings.Split(ticket.Intolerance, ", ")
	}
	if ticket.State == game.TicketFailed {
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
func (t Turn) settle(v visit, meal game.Meal) visit {
	switch meal.Status {
	case game.MealCancelled:
		v.served, v.failure = false, cmp.Or(v.failure, game.CustomerLeft)
	case game.MealServed:
		v.served, v.failure, v.cooked = true, "", v.dish
		if recipes := t.Catalogue.Recipes(); meal.ServedDishID >= 1 && meal.ServedDishID <= len(recipes) {
			v.cooked = recipes[meal.ServedDishID-1].Name
		}
		if v.dish == "" {
			v.dish, v.price = v.cooked, t.Menu.Price(v.cooked)
		} else if v.cooked != v.dish {
			v.served, v.failure = false, game.WrongDish
		}
	}
	return v
}

func (t Turn) addService(s *game.Summary) {
	visits := t.visits()
	s.Orders, s.Failures = len(visits), map[game.Failure]int{}
	for _, v := range visits {
		if v.served {
			s.Served++
			s.Accounts.DishRevenue += v.price
		} else if v.failure != "" {
			s.Failed++
			s.Failures[v.failure]++
		}
		cooked, _ := t.Catalogue.Recipe(v.cooked)
		s.Waste.Add(cooked.Ingredients, -1)
		recipe, _ := t.Catalogue.Recipe(v.dish)
		for _, ingredient := range v.intolerances {
			s.Intolerances = append(s.Intolerances, game.IntoleranceEvent{
				Customer: v.customer, Ingredient: ingredient, Dish: v.dish,
				Declined: v.failure != "" && recipe.Ingredients[ingredient] > 0,
			})
		}
	}
	s.Dishes, s.Customers = dishLines(visits), customerLines(visits, t.Profile)
	for _, item := range t.Menu {
		if !slices.ContainsFunc(s.Dishes, func(line game.DishLine) bool { return line.Dish == item.Name }) {
			s.NeverOrdered = append(s.NeverOrdered, item.Name)
		}
	}
	if t.Meals == nil {
		s.Caveats = append(s.Caveats, "The meals could not be read, so service is counted from our own tickets.")
	}
}

// MenuLines is a whole menu with what it sold: first the dishes most ordered, and then the dearest.
func MenuLines(menu game.Menu, s game.Summary) []game.DishLine {
	sold := map[string]game.DishLine{}
	for _, line := range s.Dishes {
		sold[line.Dish] = line
	}
	lines := make([]game.DishLine, len(menu))
	for i, item := range menu {
		lines[i] = sold[item.Name]
		lines[i].Dish, lines[i].Price = item.Name, item.Price
	}
	slices.SortStableFunc(lines, func(a, b game.DishLine) int { return cmp.Or(b.Orders-a.Orders, b.Price-a.Price) })
	return lines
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
		if v.served {
			line.Served++
			line.Revenue += v.price
		} else if v.failure != "" {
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
		var profile game.Profile
		if profileOf != nil {
			profile, _ = profileOf(v.customer)
		}
		line := lines[profile.Archetype]
		line.Archetype = profile.Archetype
		line.Arrived++
		if v.served {
			line.Served++
		} else if v.failure != "" {
			line.Failed++
		}
		lines[profile.Archetype] = line
	}
	return slices.SortedFunc(maps.Values(lines), func(a, b game.CustomerLine) int {
		return cmp.Or(b.Arrived-a.Arrived, cmp.Compare(a.Archetype, b.Archetype))
	})
}
