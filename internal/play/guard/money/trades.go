package money

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

const (
	// Whatever a lot seems to be worth, a unit price above both of these is
	// bait, and paying it would feed a rival.
	baitPrice  = 100
	baitMarkup = 10 // times the mean winning bid
	// A buyer can withdraw between the two calls of a scalp, so it stakes little,
	// and only on a lot priced near the auction.
	maxStake    = 100
	stakeMarkup = 5 // times the mean winning bid
	// maxPosts bounds a turn's entries, since each costs a fee and few are taken.
	maxPosts = 6
)

// CheckTrade judges a market call. A scalp is a purchase made only to sell again.
func (r Rules) CheckTrade(trade game.Trade, scalp bool) error {
	if r.Settings.Paused {
		return errors.New("PAUSED allows no trade")
	}
	if err := r.checkTerms(trade, scalp); err != nil {
		return err
	}
	if cost, left := trade.Outlay(), r.MarketBudget(); cost > left {
		return fmt.Errorf("it costs %d, and MAX_MARKET_SHARE leaves %d this turn", cost, left)
	}
	return nil
}

func (r Rules) checkTerms(trade game.Trade, scalp bool) error {
	if trade.Side == game.Sell {
		return r.checkSale(trade)
	}
	switch unit, dearest := trade.UnitPrice(), r.dearestDish(); {
	case !r.limits().AllowsIngredient(trade.Ingredient):
		return fmt.Errorf("%s is banned", trade.Ingredient)
	case unit > float64(dearest):
		return fmt.Errorf("%d for %d units is more a unit than our dearest dish pays, %d", trade.Price, trade.Quantity, dearest)
	case unit > max(baitPrice, baitMarkup*r.goingPrice()):
		return fmt.Errorf("%d for %d units is too far above the auction's prices", trade.Price, trade.Quantity)
	case scalp && (trade.Price > maxStake || unit > stakeMarkup*r.goingPrice()):
		return fmt.Errorf("%d for %d units is too much to stake on selling them again", trade.Price, trade.Quantity)
	}
	return nil
}

func (r Rules) checkSale(trade game.Trade) error {
	switch held, paid := r.View.Me.Inventory[trade.Ingredient], r.UnitCost(trade.Ingredient); {
	case r.View.Phase == game.Serving:
		return errors.New("nothing is sold during service, when an order may need it")
	case held < trade.Quantity:
		return fmt.Errorf("we hold %d of %s, not %d", held, trade.Ingredient, trade.Quantity)
	case trade.UnitPrice() <= paid:
		return fmt.Errorf("%d for %d units is no more than the %.4g a unit that they cost", trade.Price, trade.Quantity, paid)
	case trade.Posted && len(r.View.Listed()) >= maxPosts:
		return fmt.Errorf("%d entries were posted this turn already", maxPosts)
	}
	return nil
}

// UnitCost is the least that we paid this turn for a unit of an ingredient,
// and never under 1. A sale must bring in more than that.
func (r Rules) UnitCost(ingredient string) float64 {
	least := math.Inf(1)
	for _, bid := range r.View.Bids {
		if bid.Ingredient == ingredient {
			least = min(least, float64(bid.Price))
		}
	}
	for _, trade := range r.View.Trades {
		if trade.Ingredient == ingredient && trade.Side == game.Buy && !trade.Posted {
			least = min(least, trade.UnitPrice())
		}
	}
	if math.IsInf(least, 1) {
		return 1
	}
	return max(least, 1)
}

// goingPrice is what a unit costs at the auction.
func (r Rules) goingPrice() float64 {
	if r.View.Plan == nil {
		return 1
	}
	return max(1, r.View.Plan.CompetitiveIntel.MeanWinningBid)
}

// dearestDish bounds what one more unit of anything can earn.
func (r Rules) dearestDish() int {
	if len(r.View.Me.Menu) == 0 {
		return game.MaxPrice
	}
	return slices.Max(r.View.Me.Menu.Prices())
}
