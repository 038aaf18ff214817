package players

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/arena/dice"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/negotiation"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// Trader is a Player that keeps coming back to the market, from the auction's
// end until service is over.
type Trader interface {
	Trade(Market)
}

// Market is what a Trader sees and can do at one visit.
type Market struct {
	Phase       game.Phase
	Self        game.Restaurant
	Restaurants []game.Restaurant
	Entries     []game.MarketEntry // those that are open
	Inbox       []game.DirectMessage
	// Do makes a tool call, and reports whether the game took it.
	Do func(game.Call) bool
}

const (
	traderPortions = 3 // of each dish that it shops for
	traderLot      = 3
	traderSells    = 8 // entries in a turn
	traderBuys     = 4
	traderAnswers  = 2 // to one sender in a turn, so that two bots cannot loop
)

// trader is an honest rival that buys what it lacks and sells its surplus. It
// bids 1 or 2 at auction for four fifths of its dishes, and counts on the
// market for the rest. Lots that sold in the real game mostly went for 15 to 25
// a unit, so its limits lie on either side of that.
type trader struct {
	dice       dice.Dice
	size, bid  int
	level      float64 // of its prices
	ask, worth int     // the least that it takes for a unit, and the most that it pays

	catalogue *game.Catalogue
	dishes    []game.Recipe
	wanted    game.Stock // enough for the orders that it expects
	menu      game.Menu
	posted    bool
	answers   map[int]int
}

func newTrader(seed uint64) Player {
	d := dice.For(seed, "trader")
	return &trader{dice: d, size: d.Roll(15, 40), bid: d.Roll(1, 2), level: d.Factor(150, 400), ask: d.Roll(4, 20), worth: d.Roll(10, 40)}
}

func (t *trader) Bids(s strategy.Snapshot) (bids []game.Bid) {
	if t.catalogue = s.Catalogue; t.dishes == nil {
		t.dishes = dice.Sample(t.dice, s.Catalogue.Recipes(), t.size)
	}
	t.posted, t.answers = false, map[int]int{}
	customers := leastCustomers
	if len(s.History) > 0 {
		customers = max(customers, len(s.History[len(s.History)-1].Meals[s.Self]))
	}
	uses, shopping := game.Stock{}, game.Stock{}
	for i, dish := range t.dishes {
		uses.Add(dish.Ingredients, 1)
		if i%5 != 4 {
			shopping.Add(dish.Ingredients, traderPortions)
		}
	}
	t.wanted = game.Stock{}
	for name, units := range uses {
		mean := float64(customers*units) / float64(len(t.dishes))
		t.wanted[name] = int(math.Ceil(mean + safetyStock*math.Sqrt(mean)))
	}
	for _, name := range shopping.Names() {
		bids = append(bids, game.Bid{Ingredient: name, Price: t.bid, Quantity: shopping[name]})
	}
	return game.Limits{}.FitBids(bids, s.Balance/2)
}

func (t *trader) Menu(stock game.Stock) game.Menu {
	cookable := slices.DeleteFunc(slices.Clone(t.dishes), func(r game.Recipe) bool { return !stock.Covers(r.Ingredients) })
	t.menu = priced(cookable, func(r game.Recipe) float64 { return t.level * float64(r.Prestige+20) / 83 })
	return t.menu
}

func (t *trader) Trade(m Market) {
	v := &marketVisit{trader: t, Market: m, stock: m.Self.Inventory.Clone()}
	if !t.posted {
		t.posted = true
		v.post()
		return
	}
	v.takeEntries()
	for _, message := range m.Inbox {
		v.answer(message)
	}
	listed := len(t.menu)
	if m.Phase == game.Waiting && len(t.Menu(v.stock)) > listed && m.Do(game.SaveMenu{Items: t.menu}) {
		m.Do(game.SetOpen{Open: true})
	}
}

// marketVisit keeps count of the stock as the trader deals.
type marketVisit struct {
	*trader
	Market
	stock game.Stock
}

// lack is the units that it still looks for. In service, that is only a
// listed dish's ingredient that has run out.
func (v *marketVisit) lack(name string) int {
	if v.Phase == game.Waiting {
		return v.wanted[name] - v.stock[name]
	}
	if v.Self.Open && v.stock[name] == 0 && v.lists(v.Self, name) {
		return 1
	}
	return 0
}

func (v *marketVisit) surplus(name string) int { return v.stock[name] - v.wanted[name] }

func (v *marketVisit) lists(r game.Restaurant, ingredient string) bool {
	return slices.ContainsFunc(r.Menu, func(item game.MenuItem) bool {
		recipe, _ := v.catalogue.Recipe(item.Name)
		return recipe.Ingredients[ingredient] > 0
	})
}

// accepts judges a trade from the trader's side. Units beyond its lack are worth nothing to it.
func (v *marketVisit) accepts(trade game.Trade) bool {
	if trade.Side == game.Sell {
		return trade.Quantity <= v.surplus(trade.Ingredient) && trade.Price >= v.ask*trade.Quantity
	}
	lack := v.lack(trade.Ingredient)
	return lack > 0 && trade.Price <= v.worth*min(lack, trade.Quantity)
}

// deal makes or posts a trade. The market holds a posted lot, so that leaves the stock too.
func (v *marketVisit) deal(trade game.Trade) bool {
	if !v.Do(trade.Call()) {
		return false
	}
	if trade.Side == game.Sell {
		v.stock[trade.Ingredient] -= trade.Quantity
	} else if !trade.Posted {
		v.stock[trade.Ingredient] += trade.Quantity
	}
	return true
}

// post lists some of its surplus and of its lacks, and writes to one rival about each side.
func (v *marketVisit) post() {
	var sells, buys []game.Trade
	for _, name := range dice.Sample(v.dice, v.catalogue.Ingredients(), math.MaxInt) {
		if units := min(traderLot, v.surplus(name)); units > 0 && len(sells) < traderSells {
			sells = append(sells, game.Trade{Posted: true, Side: game.Sell, Ingredient: name, Quantity: units, Price: units * v.ask})
		}
		if units := min(traderLot, v.lack(name)); units > 0 && len(buys) < traderBuys {
			buys = append(buys, game.Trade{Posted: true, Side: game.Buy, Ingredient: name, Quantity: units, Price: units * v.worth * 3 / 4})
		}
	}
	for _, trades := range [][]game.Trade{sells, buys} {
		if trades = slices.DeleteFunc(trades, func(trade game.Trade) bool { return !v.deal(trade) }); len(trades) > 0 {
			v.pitch(trades[0])
		}
	}
}

// pitch offers a lot to a rival that lists a dish with it, or asks one that holds it.
func (v *marketVisit) pitch(trade game.Trade) {
	rivals := slices.DeleteFunc(slices.Clone(v.Restaurants), func(r game.Restaurant) bool {
		return r.ID == v.Self.ID || trade.Side == game.Sell && !v.lists(r, trade.Ingredient) ||
			trade.Side == game.Buy && r.Inventory[trade.Ingredient] <= trade.Quantity
	})
	// One draw whatever the list, so that another's play does not shift this trader's later draws.
	if draw := v.dice.Float64(); len(rivals) > 0 {
		text := fmt.Sprintf("We %s %d x %s for %d in all. The entry is on the market.",
			strings.ToLower(string(trade.Side)), trade.Quantity, trade.Ingredient, trade.Price)
		v.Do(game.SendMessage{RecipientID: rivals[int(draw*float64(len(rivals)))].ID, Text: text})
	}
}

// takeEntries takes the acceptable ones, the best price first. Once it has
// enough of an ingredient, it withdraws its own entry to buy that.
func (v *marketVisit) takeEntries() {
	cost := func(e game.MarketEntry) float64 {
		if e.Side == game.Buy {
			return -e.Terms().UnitPrice()
		}
		return e.Terms().UnitPrice()
	}
	for _, entry := range slices.SortedStableFunc(slices.Values(v.Entries), func(a, b game.MarketEntry) int { return cmp.Compare(cost(a), cost(b)) }) {
		if entry.RestaurantID != v.Self.ID && v.accepts(entry.Taking()) {
			v.deal(entry.Taking())
		}
	}
	for _, entry := range v.Entries {
		if entry.RestaurantID == v.Self.ID && entry.Side == game.Buy && v.lack(entry.Ingredient) <= 0 {
			v.Do(game.DeleteEntry{EntryID: entry.ID})
		}
	}
}

// answer says yes or no to a whole offer, and posts a sale that it agrees to.
func (v *marketVisit) answer(message game.DirectMessage) {
	if _, trick := negotiation.Screen(message.Text, v.catalogue); trick || v.answers[message.SenderID] >= traderAnswers {
		return
	}
	trade, whole := negotiation.Read(message.Text, v.catalogue).Terms.Trade()
	if !whole {
		return
	}
	v.answers[message.SenderID]++
	text := "No, thank you."
	switch trade.Posted = true; {
	case !v.accepts(trade):
	case trade.Side == game.Buy:
		text = "Yes, please post it on the market."
	case v.deal(trade):
		text = "Yes, it is on the market."
	}
	v.Do(game.SendMessage{RecipientID: message.SenderID, Text: text})
}
