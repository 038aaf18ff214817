package trading

import (
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
)

// scalps buys only what someone is already offering to buy. A lot bought to be
// listed would be a loss: almost no entry is ever taken.
func (d *Desk) scalps() []Deal {
	var pairs [][]game.Trade
	forSale := d.offers(game.Sell)
	for _, wanted := range d.offers(game.Buy) {
		for _, lot := range forSale {
			fits := lot.Ingredient == wanted.Ingredient && lot.Quantity >= wanted.Quantity
			// A rival who posts both could withdraw the BUY as soon as we have taken the SELL.
			if fits && lot.RestaurantID != wanted.RestaurantID && wanted.Price > wanted.Quantity && d.rules.CheckTrade(lot.Taking(), true) == nil {
				pairs = append(pairs, []game.Trade{lot.Taking(), wanted.Taking()})
				break
			}
		}
	}
	return valued(pairs, func(pair []game.Trade) (Deal, bool) {
		leftover := d.forecast(d.stockAfter(pair...)).Revenue - d.asSaved().Revenue
		deal, ok := d.deal(guard.Scalping, pair, float64(pair[1].Price), 0)
		deal.Gain += leftover
		return deal, ok && deal.Gain >= minGain
	})
}
