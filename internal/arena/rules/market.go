package rules

import (
	"fmt"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// goods is what one side of a trade hands over.
type goods struct {
	money int
	stock game.Stock
}

// sides says what an entry's creator gives, which the market holds while the
// entry is open, and what they ask in return.
func sides(entry game.MarketEntry) (given, asked goods) {
	lot, price := goods{stock: game.Stock{entry.Ingredient: entry.Quantity}}, goods{money: entry.Price}
	if entry.Side == game.Sell {
		return lot, price
	}
	return price, lot
}

func (r *restaurant) pay(what goods) error {
	switch {
	case r.balance < what.money:
		return errNoMoney
	case !r.stock.Covers(what.stock):
		return errNoStock
	}
	r.balance -= what.money
	r.stock.Add(what.stock, -1)
	return nil
}

func (r *restaurant) receive(what goods) {
	r.balance += what.money
	r.stock.Add(what.stock, 1)
}

func (g *Game) createEntry(r *restaurant, call game.CreateEntry) error {
	if !g.catalogue.HasIngredient(call.Ingredient) {
		return errIngredient
	}
	if !inRange(call.Quantity) || call.Price != 0 && !inRange(call.Price) {
		return errOutOfRange
	}
	entry := game.MarketEntry{
		ID: len(g.market) + 1, RestaurantID: r.ID, Side: call.Side, Ingredient: call.Ingredient,
		Quantity: call.Quantity, Price: call.Price, Status: game.EntryOpen, InsertedAt: g.now,
	}
	due, _ := sides(entry)
	due.money += game.MarketFee
	if err := r.pay(due); err != nil {
		return err
	}
	r.tally.Fees += game.MarketFee
	g.market = append(g.market, entry)
	g.broadcast(fmt.Sprintf("The restaurant: %s has created a new market entry.", r.Name))
	return nil
}

func (g *Game) openEntry(id int) *game.MarketEntry {
	if id < 1 || id > len(g.market) || g.market[id-1].Status != game.EntryOpen {
		return nil
	}
	return &g.market[id-1]
}

func (g *Game) takeEntry(taker *restaurant, id int) error {
	entry := g.openEntry(id)
	switch {
	case entry == nil:
		return errNoEntry
	case entry.RestaurantID == taker.ID:
		return errOwnEntry
	}
	given, asked := sides(*entry)
	if err := taker.pay(asked); err != nil {
		return err
	}
	creator := g.restaurant(entry.RestaurantID)
	taker.receive(given)
	creator.receive(asked)
	taker.tally.Traded += given.money - asked.money
	creator.tally.Traded += asked.money - given.money
	entry.Status = game.EntryTraded
	return nil
}

func (g *Game) deleteEntry(r *restaurant, id int) error {
	entry := g.openEntry(id)
	if entry == nil || entry.RestaurantID != r.ID {
		return errNoEntry
	}
	g.cancel(entry)
	return nil
}

func (g *Game) cancel(entry *game.MarketEntry) {
	given, _ := sides(*entry)
	g.restaurant(entry.RestaurantID).receive(given)
	entry.Status = game.EntryExpired
}

func (g *Game) expireEntries() {
	for i := range g.market {
		if g.market[i].Status == game.EntryOpen {
			g.cancel(&g.market[i])
		}
	}
}
