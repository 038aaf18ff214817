package trading

import (
	"cmp"
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
)

const (
	// Stock is surplus when losing it is expected to fail fewer orders than this.
	maxOrdersLost = 0.1
	// safetyDeviations allows for chance in which dishes are ordered.
	safetyDeviations = 2
	// busyFactor stands in for the top of the forecast's interval, where a policy gives none.
	busyFactor = 1.5
	// Few entries are ever taken and each costs a fee, so few are posted.
	// Some are kept for rivals who ask.
	maxListings = 3
	maxLot      = 5
	// A rival is short of an ingredient that its menu uses if it holds no more than this.
	shortStock = 2
	// The asking price of a unit. In the real game, lots that sold mostly went
	// for 15 to 25 a unit.
	minAsk    = 15
	askMarkup = 3 // times its cost
)

func (d *Desk) sales() []Deal {
	return valued(d.offers(game.Buy), func(e game.MarketEntry) (Deal, bool) { return d.sell(e.Taking()) })
}

func (d *Desk) listings() []Deal {
	room := maxListings - len(d.view.Listed())
	if room <= 0 {
		return nil
	}
	var lots []game.Trade
	for _, lot := range d.Surplus(room) {
		lots = append(lots, lot.Trade)
	}
	return valued(lots, d.sell)
}

func (d *Desk) sell(trade game.Trade) (Deal, bool) {
	loss, spare := d.lossOf(trade)
	if !spare {
		return Deal{}, false
	}
	return d.deal(guard.Selling, []game.Trade{trade}, float64(trade.Price), loss)
}

// lossOf is the revenue that goes with a lot, if the lot can be spared at all.
func (d *Desk) lossOf(sale game.Trade) (loss float64, spare bool) {
	listed := d.view.Listed()
	if sale.Quantity > d.stockAfter(listed...)[sale.Ingredient]-d.reserve(sale.Ingredient) {
		return 0, false
	}
	before, after := d.asSaved(), d.forecast(d.stockAfter(sale))
	loss, ordersLost := before.Revenue-after.Revenue, before.Served-after.Served
	// Whether the game sets a listed lot aside is not known, so take the worse case.
	if len(listed) > 0 {
		before, after = d.unlisted(), d.forecast(d.stockAfter(append(listed, sale)...))
		loss, ordersLost = max(loss, before.Revenue-after.Revenue), max(ordersLost, before.Served-after.Served)
	}
	return max(0, loss), ordersLost < maxOrdersLost
}

// reserve is the safety stock: what keeps every dish on the menu cookable, and
// what the busiest likely service would use. A unit sells for a small part of a
// dish's price, so trusting the mean forecast loses more in orders than sales bring.
func (d *Desk) reserve(ingredient string) int {
	most, uses := 0, 0
	for _, item := range d.view.Menu {
		recipe, _ := d.view.Catalogue.Recipe(item.Name)
		most, uses = max(most, recipe.Ingredients[ingredient]), uses+recipe.Ingredients[ingredient]
	}
	if uses == 0 {
		return most
	}
	mean := d.busiestService() * float64(uses) / float64(len(d.view.Menu))
	return max(most, int(math.Ceil(min(maxQuantity, mean+safetyDeviations*math.Sqrt(mean)))))
}

// busiestService is the most customers that are likely to come.
func (d *Desk) busiestService() float64 {
	expected := d.asSaved().Customers
	if plan := d.view.Plan; plan != nil && plan.Belief != nil {
		return max(plan.Belief.Customers[1], expected)
	}
	return busyFactor * expected
}

// Lot is surplus at its asking price.
type Lot struct {
	game.Trade
	// NeededBy is the rivals whose menus use it, those who hold least first.
	NeededBy []int
}

// Surplus finds up to n lots that we can spare, those that most rivals are
// short of first. Being on many menus counts second, since rivals stock up on such ingredients.
func (d *Desk) Surplus(n int) []Lot {
	needs, short := d.rivalsNeeds()
	names := d.view.Me.Inventory.Names()
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Or(short[b]-short[a], len(needs[b])-len(needs[a])) })
	var lots []Lot
	for _, name := range names {
		if len(lots) == n {
			break
		}
		if slices.ContainsFunc(d.view.Listed(), func(t game.Trade) bool { return t.Ingredient == name }) {
			continue
		}
		if trade, ok := d.largestLot(name); ok {
			lots = append(lots, Lot{Trade: trade, NeededBy: needs[name]})
		}
	}
	return lots
}

// Pitches finds up to n lots to offer by message. Rivals see the market anyway,
// so those that we list there come last.
func (d *Desk) Pitches(n int) []Lot {
	listings := 0
	if d.flags.MarketSelling {
		listings = max(0, maxListings-len(d.view.Listed()))
	}
	lots := d.Surplus(listings + n)
	listings = min(listings, len(lots))
	return slices.Concat(lots[listings:], lots[:listings])[:min(n, len(lots))]
}

// largestLot is the most of an ingredient that is worth posting. It counts up from
// one unit, since most ingredients already fail there, at the cost of one forecast.
func (d *Desk) largestLot(ingredient string) (lot game.Trade, found bool) {
	ask := max(minAsk, int(math.Ceil(askMarkup*d.rules.UnitCost(ingredient))))
	for quantity := 1; quantity <= maxLot; quantity++ {
		trade := game.Trade{Posted: true, Side: game.Sell, Ingredient: ingredient, Quantity: quantity, Price: quantity * ask}
		loss, spare := d.lossOf(trade)
		if _, gains := d.deal(guard.Selling, []game.Trade{trade}, float64(trade.Price), loss); !spare || !gains {
			break
		}
		lot, found = trade, true
	}
	return lot, found
}

// rivalsNeeds gives, by ingredient, the rivals whose menus use it, and how many of those are short of it.
func (d *Desk) rivalsNeeds() (needs map[string][]int, short map[string]int) {
	needs, short = map[string][]int{}, map[string]int{}
	held := map[int]game.Stock{}
	for _, rival := range d.view.Restaurants {
		if rival.ID == d.view.Me.ID {
			continue
		}
		held[rival.ID] = rival.Inventory
		used := game.Stock{}
		for _, item := range rival.Menu {
			recipe, _ := d.view.Catalogue.Recipe(item.Name)
			used.Add(recipe.Ingredients, 1)
		}
		for name := range used {
			needs[name] = append(needs[name], rival.ID)
			if rival.Inventory[name] <= shortStock {
				short[name]++
			}
		}
	}
	for name, rivals := range needs {
		slices.SortStableFunc(rivals, func(a, b int) int { return cmp.Compare(held[a][name], held[b][name]) })
	}
	return needs, short
}
