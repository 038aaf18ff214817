package trading

import (
	"cmp"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
)

// maxBasket is the most lots bought for one dish. Each is one more chance of
// being left with the others when it is withdrawn.
const maxBasket = 3

func (d *Desk) purchases() []Deal {
	forSale := slices.DeleteFunc(d.offers(game.Sell), func(e game.MarketEntry) bool { return d.rules.CheckTrade(e.Taking(), false) != nil })

	// What we have least of is valued first, so that a heap of cheap entries
	// for something plentiful cannot hide the one that we need.
	stock := d.view.Me.Inventory
	scarcest := slices.Clone(forSale)
	slices.SortStableFunc(scarcest, func(a, b game.MarketEntry) int { return stock[a.Ingredient] - stock[b.Ingredient] })
	const perIngredient = 2
	var lots [][]game.Trade
	seen := game.Stock{}
	for _, entry := range scarcest {
		if seen[entry.Ingredient]++; seen[entry.Ingredient] <= perIngredient {
			lots = append(lots, []game.Trade{entry.Taking()})
		}
	}
	return append(valued(lots, d.buy), valued(d.baskets(forSale), d.buy)...)
}

// baskets complete the planned dishes that lack several ingredients, where no
// one lot is worth anything alone.
func (d *Desk) baskets(forSale []game.MarketEntry) [][]game.Trade {
	if d.view.Plan == nil {
		return nil
	}
	var baskets [][]game.Trade
	for _, item := range d.view.Plan.RecipePool {
		recipe, _ := d.view.Catalogue.Recipe(item.Name)
		trades := basket(forSale, d.view.Me.Inventory.Missing(recipe.Ingredients))
		known := slices.ContainsFunc(baskets, func(other []game.Trade) bool { return slices.Equal(other, trades) })
		if len(trades) > 1 && !known {
			baskets = append(baskets, trades)
		}
	}
	return baskets
}

// basket is the cheapest lot for each missing ingredient, or nil if one has
// none. The dearest comes last, so that least is lost if a lot has gone.
func basket(forSale []game.MarketEntry, missing game.Stock) []game.Trade {
	if len(missing) > maxBasket {
		return nil
	}
	var trades []game.Trade
	for _, name := range missing.Names() {
		var cheapest *game.MarketEntry
		for i, entry := range forSale {
			if entry.Ingredient == name && entry.Quantity >= missing[name] && (cheapest == nil || entry.Price < cheapest.Price) {
				cheapest = &forSale[i]
			}
		}
		if cheapest == nil {
			return nil
		}
		trades = append(trades, cheapest.Taking())
	}
	slices.SortStableFunc(trades, func(a, b game.Trade) int { return cmp.Compare(a.Price, b.Price) })
	return trades
}

func (d *Desk) buy(trades []game.Trade) (Deal, bool) {
	before, forecast := d.asSaved, d.forecast
	// An ingredient that we lack can put new dishes on the menu. Both sides
	// are then replanned, so that the lot gets no credit for the replanning.
	if slices.ContainsFunc(trades, func(t game.Trade) bool { return d.view.Me.Inventory[t.Ingredient] == 0 }) {
		before, forecast = d.replanned, d.forecastNewMenu
	}
	return d.deal(guard.Buying, trades, forecast(d.stockAfter(trades...)).Revenue-before().Revenue, 0)
}

// Rescue finds the lots that save an order. The customer is at the table, so
// they are worth the dish's price, and what is left of them is worth nothing:
// a forecast is for a whole service, part of which is gone.
func (d *Desk) Rescue(price int, missing game.Stock) (Deal, bool) {
	trades := basket(d.offers(game.Sell), missing)
	if trades == nil {
		return Deal{}, false
	}
	return d.deal(guard.Emergency, trades, float64(price), 0)
}
