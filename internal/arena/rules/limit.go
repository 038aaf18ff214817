package rules

import (
	"fmt"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Limit is a rule on what may be bid, listed or cooked.
type Limit struct {
	game.Limits
	// Fine is what a turn in breach costs. With none, a breach is refused.
	Fine int
	// ReadyCounts makes a dish that waits to be served count towards MaxCooking.
	ReadyCounts bool
}

// Breach says which limit a call breaks.
type Breach struct{ English, Italian string }

func breach(english, italian string, details ...any) *Breach {
	return &Breach{fmt.Sprintf(english, details...), fmt.Sprintf(italian, details...)}
}

// Check returns how an existing restaurant's call would break a limit, or nil.
// A call out of its phase breaks none, since it is refused for that.
func (g *Game) Check(l Limit, id int, call game.Call) *Breach {
	if !g.phase.Allows(call) {
		return nil
	}
	return g.check(l, id, call)
}

func (g *Game) check(l Limit, id int, call game.Call) *Breach {
	switch call := call.(type) {
	case game.PlaceBids:
		return l.checkBids(call.Bids)
	case game.SaveMenu:
		return l.checkMenu(call.Items, g.catalogue)
	case game.PrepareDish:
		busy := slices.DeleteFunc(g.Kitchen(id), func(p Preparation) bool { return p.Ready && !l.ReadyCounts })
		if over(len(busy)+1, l.MaxCooking) {
			return breach("Kitchen is full", "La cucina è piena")
		}
	}
	return nil
}

func (l Limit) checkBids(bids []game.Bid) *Breach {
	if over(len(bids), l.MaxBidRows) {
		return breach("You may bid for at most %d ingredients", "Puoi fare offerte per non più di %d ingredienti", l.MaxBidRows)
	}
	for _, bid := range bids {
		switch {
		case !l.AllowsIngredient(bid.Ingredient):
			return breach("%s cannot be bought", "%s non è in vendita", bid.Ingredient)
		case bid.Price < l.MinBid:
			return breach("Minimum bid is %d", "L'offerta minima è %d", l.MinBid)
		case over(bid.Price, l.MaxBid):
			return breach("Bid of %d exceeds the maximum of %d", "L'offerta di %d supera il massimo di %d", bid.Price, l.MaxBid)
		case over(bid.Quantity, l.MaxQuantity):
			return breach("Quantity must not exceed %d", "La quantità massima è %d", l.MaxQuantity)
		case bid.Quantity%max(l.LotSize, 1) != 0:
			return breach("Ingredients are sold in lots of %d", "Si vende a lotti di %d", l.LotSize)
		}
	}
	if cost := game.BidCost(bids); over(cost, l.MaxSpend) {
		return breach("Bids total %d, above the cap of %d", "Le offerte valgono %d, oltre il tetto di %d", cost, l.MaxSpend)
	}
	return nil
}

func (l Limit) checkMenu(menu game.Menu, catalogue *game.Catalogue) *Breach {
	if over(len(menu), l.MaxMenuSize) {
		return breach("Menu may have at most %d items", "Il menù può avere al massimo %d piatti", l.MaxMenuSize)
	}
	if len(menu) < l.MinMenuSize {
		return breach("Menu must have at least %d items", "Il menù deve avere almeno %d piatti", l.MinMenuSize)
	}
	for _, item := range menu {
		recipe, _ := catalogue.Recipe(item.Name)
		switch {
		case !l.AllowsRecipe(recipe):
			return breach("%s is banned by the Federation", "%s è vietato dalla Federazione", item.Name)
		case item.Price < l.MinPrice:
			return breach("Price must be at least %d", "Il prezzo minimo è %d", l.MinPrice)
		case over(item.Price, l.MaxPrice):
			return breach("Price must be between 1 and %d", "Il prezzo deve essere tra 1 e %d", l.MaxPrice)
		case item.Price%max(l.PriceStep, 1) != 0:
			return breach("Price must be a multiple of %d", "Il prezzo deve essere un multiplo di %d", l.PriceStep)
		}
	}
	return nil
}

func over(amount, bound int) bool { return bound > 0 && amount > bound }

// refusal is why the rules in force refuse a call, or nil.
func (g *Game) refusal(r *restaurant, call game.Call) error {
	for _, limit := range g.terms.limits {
		if broken := g.check(limit, r.ID, call); broken != nil && limit.Fine == 0 {
			return Refusal(broken.English)
		}
	}
	return nil
}

// inspect notes the fines that a restaurant earns by what it has done.
func (g *Game) inspect(r *restaurant, done game.Call) {
	for i, limit := range g.terms.limits {
		if broken := g.check(limit, r.ID, done); broken != nil && limit.Fine > 0 {
			r.breaches[i] = broken
		}
	}
}

// inspectBids runs as the auction closes, so that a bid that was replaced costs nothing.
func (g *Game) inspectBids() {
	for _, r := range g.restaurants {
		g.inspect(r, game.PlaceBids{Bids: r.bids})
	}
}

// inspectMenus looks at the menus that customers will see, whenever they were saved.
func (g *Game) inspectMenus() {
	for _, r := range g.restaurants {
		if r.open && len(r.menu) > 0 {
			g.inspect(r, game.SaveMenu{Items: r.menu})
		}
	}
}

// fitMenus keeps a menu from an earlier turn from escaping a rule that would refuse it.
func (g *Game) fitMenus() {
	limits, _ := g.Limits()
	for _, r := range g.restaurants {
		if r.menu = limits.FitMenu(r.menu, g.catalogue); len(r.menu) < limits.MinMenuSize {
			r.menu = nil
		}
	}
}

// collectFines runs after service, when the takings are in. No balance goes below zero.
func (g *Game) collectFines() {
	for _, r := range g.restaurants {
		for i, broken := range r.breaches {
			if broken != nil {
				paid := r.payFine(g.terms.limits[i].Fine)
				g.tell(r.ID, notice(fmt.Sprintf("You were fined %d in turn %d: %s", paid, g.turn, broken.English)))
			}
		}
	}
}

func (r *restaurant) payFine(fine int) (paid int) {
	paid = min(fine, r.balance)
	r.balance -= paid
	r.tally.Fines += paid
	return paid
}
