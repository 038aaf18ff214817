package state

import (
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// HasRecipes reports whether the catalogue has been read.
func (v View) HasRecipes() bool { return len(v.Catalogue.Recipes()) > 0 }

// Planned reports whether the round has a plan, made inside the limits in force.
func (v View) Planned() bool {
	return v.Policy != nil && v.Plan != nil && v.Plan.Limits.Equal(v.Limits)
}

// LimitsUnder is the limits that would be in force with these bounds of the operator's.
func (v View) LimitsUnder(bounds game.Limits) game.Limits {
	return v.SchemaLimits.Merge(v.Learnt.Limits).Merge(bounds).Merge(v.Announced.Rules.At(v.Turn))
}

// ForecastBids expects bids to fill as well as the plan expects its own to.
// Taking them all as won would make a cut look free when supply is scarce.
func (v View) ForecastBids(bids []game.Bid) game.Forecast {
	fill := 1.0
	if cost := float64(game.BidCost(v.Plan.Bids())); v.Plan.Forecast.Spend > 0 && v.Plan.Forecast.Spend < cost {
		fill = v.Plan.Forecast.Spend / cost
	}
	stock := game.BidStock(bids)
	for name, quantity := range stock {
		stock[name] = int(math.Ceil(fill * float64(quantity)))
	}
	forecast := v.Policy.Forecast(v.Plan.RecipePool, stock)
	forecast.Spend = fill * float64(game.BidCost(bids))
	return forecast
}

// ForecastMenu is a menu's forecast once the auction has been paid for.
func (v View) ForecastMenu(menu game.Menu, stock game.Stock) game.Forecast {
	forecast := v.Policy.Forecast(menu, stock)
	for name, quantity := range v.Won {
		forecast.Spend += float64(v.Plan.BidPrices[name] * quantity)
	}
	return forecast
}

// EditsBesides lists the model's edits that stay when the tool's call is replaced.
func (c Choices) EditsBesides(tool game.Tool) []game.Edit {
	return slices.DeleteFunc(slices.Clone(c.Edits), func(edit game.Edit) bool { return edit.Tool == tool })
}

// Posted reports whether we posted any market entry this round.
func (a Accepted) Posted() bool {
	return slices.ContainsFunc(a.Trades, func(t game.Trade) bool { return t.Posted })
}

// Listed is the lots that we put up for sale this round. The market can show one
// that the tally missed, through a lost reply or a crash.
func (v View) Listed() []game.Trade {
	posted := slices.DeleteFunc(slices.Clone(v.Trades), func(t game.Trade) bool { return !t.Posted })
	for _, entry := range v.Market {
		if entry.RestaurantID == v.Me.ID && !slices.Contains(posted, entry.Terms()) {
			posted = append(posted, entry.Terms())
		}
	}
	return slices.DeleteFunc(posted, func(t game.Trade) bool { return t.Side != game.Sell || t.Quantity <= 0 })
}
