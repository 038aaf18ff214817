// Package trading finds the market trades worth making. It values each as the
// difference between two of the strategy's forecasts, and does no I/O.
package trading

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
	"github.com/brigata-di-cucina/cucina/internal/play/guard/money"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
)

const (
	// A price is certain and a forecast is not, so a deal must bring in this
	// many times what it gives up, and gain more than a forecast's noise.
	margin  = 2
	minGain = 5
	// maxValued bounds the deals of each kind that are valued, the most
	// promising first: a forecast takes time, and a market can hold hundreds.
	maxValued = 24
)

// Deal is one or more trades that gain together, in the order to make them.
type Deal struct {
	Purpose guard.Purpose
	Trades  []game.Trade
	Gain    float64 // for an entry that we post, if it is taken
}

func (d Deal) String() string {
	steps := make([]string, len(d.Trades))
	for i, trade := range d.Trades {
		steps[i] = trade.String()
	}
	return fmt.Sprintf("%s, for an expected gain of %.0f", strings.Join(steps, ", then "), d.Gain)
}

// Desk values trades against one view of the board, which must have a Policy.
type Desk struct {
	view  state.View
	flags config.Flags
	rules money.Rules
	// The forecasts that trades are measured from, made when first needed: with
	// the saved menu, with a new one, and without the lots that we have listed.
	asSaved, replanned, unlisted func() game.Forecast
}

// NewDesk returns a desk for the market and the stock that the view shows.
func NewDesk(view state.View, settings config.Settings) *Desk {
	d := &Desk{view: view, flags: settings.Flags, rules: money.Rules{View: view, Settings: settings}}
	d.asSaved = sync.OnceValue(func() game.Forecast { return d.forecast(view.Me.Inventory) })
	d.replanned = sync.OnceValue(func() game.Forecast { return d.forecastNewMenu(view.Me.Inventory) })
	d.unlisted = sync.OnceValue(func() game.Forecast { return d.forecast(d.stockAfter(d.view.Listed()...)) })
	return d
}

// Deals lists the deals that the flags allow, best first, with entries to post
// after all that can be had at once. They compete for stock and money, so make
// one and ask a new desk.
func (d *Desk) Deals() []Deal {
	var deals []Deal
	if d.flags.MarketBuying {
		deals = append(deals, d.purchases()...)
	}
	if d.flags.MarketSelling {
		deals = append(deals, d.sales()...)
	}
	if d.flags.Scalping {
		deals = append(deals, d.scalps()...)
	}
	slices.SortStableFunc(deals, func(a, b Deal) int { return cmp.Compare(b.Gain, a.Gain) })
	if d.flags.MarketSelling {
		deals = append(deals, d.listings()...)
	}
	return deals
}

// Appraise values terms that a rival proposed, as if they were on the market.
// For a sale, the deal is to post them.
func (d *Desk) Appraise(terms game.Trade) (Deal, bool) {
	if terms.Side == game.Buy {
		return d.buy([]game.Trade{terms})
	}
	terms.Posted = true
	return d.sell(terms)
}

// deal applies the test that every deal must pass. A forecast that is not a
// number fails it.
func (d *Desk) deal(purpose guard.Purpose, trades []game.Trade, brings, givesUp float64) (Deal, bool) {
	for i, trade := range trades {
		// The sale that ends a scalp can be judged only once its lot is ours.
		if scalp := purpose == guard.Scalping; (i == 0 || !scalp) && d.rules.CheckTrade(trade, scalp) != nil {
			return Deal{}, false
		}
	}
	cost := outlay(trades)
	givesUp += cost
	gain := brings - givesUp
	return Deal{Purpose: purpose, Trades: trades, Gain: gain}, cost <= float64(d.rules.MarketBudget()) && brings >= margin*givesUp && gain >= minGain
}

// outlay is a float, so that absurd prices cannot wrap round to a bargain.
func outlay(trades []game.Trade) float64 {
	total := 0.0
	for _, trade := range trades {
		total += float64(trade.Outlay())
	}
	return total
}

func (d *Desk) forecast(stock game.Stock) game.Forecast {
	return d.view.Policy.Forecast(d.view.Menu, stock)
}

func (d *Desk) forecastNewMenu(stock game.Stock) game.Forecast {
	return d.view.Policy.Forecast(d.view.Policy.Menu(stock), stock)
}

func (d *Desk) stockAfter(trades ...game.Trade) game.Stock {
	stock := d.view.Me.Inventory.Clone()
	for _, trade := range trades {
		times := 1
		if trade.Side == game.Sell {
			times = -1
		}
		stock.Add(game.Stock{trade.Ingredient: trade.Quantity}, times)
	}
	return stock
}

// maxQuantity is far above any real lot, and keeps sums of stock in range.
const maxQuantity = 100_000

// offers lists rivals' sane entries on one side, the best unit price for us first.
func (d *Desk) offers(side game.Side) []game.MarketEntry {
	entries := slices.DeleteFunc(slices.Clone(d.view.Market), func(e game.MarketEntry) bool {
		sane := e.Quantity > 0 && e.Quantity <= maxQuantity && e.Price >= 0 && d.view.Catalogue.HasIngredient(e.Ingredient)
		return !sane || e.Side != side || e.RestaurantID == d.view.Me.ID
	})
	slices.SortStableFunc(entries, func(a, b game.MarketEntry) int {
		if side == game.Buy {
			a, b = b, a
		}
		return cmp.Compare(a.Terms().UnitPrice(), b.Terms().UnitPrice())
	})
	return entries
}

// valued keeps the candidates that prove to be deals, trying at most maxValued.
func valued[T any](candidates []T, value func(T) (Deal, bool)) []Deal {
	var deals []Deal
	for _, candidate := range candidates[:min(len(candidates), maxValued)] {
		if deal, ok := value(candidate); ok {
			deals = append(deals, deal)
		}
	}
	return deals
}
