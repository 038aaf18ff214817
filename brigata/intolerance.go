package brigata

import (
	"slices"
	"strings"
)

// intolerance is something that a customer of some name must not be given.
// Different customers can share a name, so it holds for the one with its id.
type intolerance struct {
	ingredient string  // or a whole dish
	customerID int     // or 0, if it holds for everyone of that name
	statedBy   *ticket // until that order's row gives the id
}

// appliesTo reports whether the intolerance is a ticket's customer's, and whether that is known yet.
func (i intolerance) appliesTo(t *ticket) (applies, known bool) {
	if i.statedBy == t || i.statedBy == nil && i.customerID == 0 {
		return true, true
	}
	known = i.statedBy == nil && t.CustomerID != 0
	return known && i.customerID == t.CustomerID, known
}

// remember takes what an order, or the refusal of its dish, says about its customer.
func (l *ledger) remember(t *ticket, ingredients []string) {
	for _, ingredient := range ingredients {
		stated := intolerance{ingredient: ingredient, customerID: t.CustomerID}
		if t.CustomerID == 0 && !t.stray {
			stated.statedBy = t
		}
		if !slices.Contains(l.avoid[t.key.customer], stated) {
			l.avoid[t.key.customer] = append(l.avoid[t.key.customer], stated)
			if stated.statedBy == nil {
				l.emit(learned{t.Ticket, ingredient})
			}
		}
	}
	var all []string
	for _, i := range l.avoid[t.key.customer] {
		if applies, _ := i.appliesTo(t); applies && !slices.Contains(all, i.ingredient) {
			all = append(all, i.ingredient)
		}
	}
	if !t.State.Closed() {
		t.Intolerance = strings.Join(all, ", ")
	}
}

// identified files what an order stated under its customer's id, once its row
// has come. For an order that never gets one, the name has to do.
func (l *ledger) identified(t *ticket) {
	var stated []string
	l.avoid[t.key.customer] = slices.DeleteFunc(l.avoid[t.key.customer], func(i intolerance) bool {
		if i.statedBy == t {
			stated = append(stated, i.ingredient)
		}
		return i.statedBy == t
	})
	l.remember(t, stated)
}

// harm names what in a ticket's dish its customer cannot have. It is asked on every
// advance, so also just before cooking and just before serving. Unsure means
// that someone of that name cannot have the dish, and /meals has yet to say who.
func (l *ledger) harm(t *ticket) (culprit string, unsure bool) {
	for _, i := range l.avoid[t.key.customer] {
		if t.recipe.Ingredients[i.ingredient] > 0 || i.ingredient == t.Dish {
			applies, known := i.appliesTo(t)
			if applies {
				return i.ingredient, false
			}
			unsure = unsure || !known
		}
	}
	return "", unsure
}
