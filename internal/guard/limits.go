package guard

import (
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/config"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/state"
)

// AuctionBudget is the most that this turn's bids may cost.
func AuctionBudget(view state.View, limits config.Limits) int {
	return share(limits.AuctionShare, funds(view))
}

// MarketBudget is what may still be spent on the market this turn. Sales do
// not refill it.
func MarketBudget(view state.View, limits config.Limits) int {
	left := share(limits.MarketShare, funds(view))
	for _, trade := range view.Trades {
		left -= trade.Outlay()
	}
	return max(0, min(left, view.Me.Balance))
}

// funds is the balance that budgets are shares of. The opening one is preferred:
// it is what the plan was made for, and no late reply can put it out of date.
func funds(view state.View) int {
	if view.Opening != nil {
		return *view.Opening
	}
	return view.Me.Balance
}

func share(fraction float64, amount int) int {
	const slack = 1e-9 // so that 0.29 of 100 is 29, not 28
	return max(0, int(fraction*float64(amount)+slack))
}

func (p proposal) checkLimits() *Blocked {
	switch call := p.Call.(type) {
	case game.PlaceBids:
		return p.checkBids(call.Bids)
	case game.SaveMenu:
		return p.checkMenuPrices(call.Items)
	}
	if trade, ok := p.trade(); ok {
		return p.checkTrade(trade)
	}
	return nil
}

func (p proposal) checkBids(bids []game.Bid) *Blocked {
	cost := bidCost(bids)
	if budget := AuctionBudget(p.view, p.settings.Limits); cost > budget {
		return p.block(RuleMoney, "the bids cost %d, and MAX_AUCTION_SHARE allows %d", cost, budget)
	}
	if p.Source != game.FromModel || p.view.Plan == nil {
		return nil
	}
	planned := p.view.Plan.Bids()
	if most := share(1+p.settings.Limits.EditSpend, game.BidCost(planned)) + 1; cost > most {
		return p.block(RuleMoney, "the bids cost %d, and MAX_EDIT_SPEND allows %d", cost, most)
	}
	dearest := 1
	for _, bid := range planned {
		dearest = max(dearest, bid.Price)
	}
	for _, bid := range bids {
		if _, most := p.priceRange(dearest); bid.Price > most {
			return p.block(RulePrice, "%d a unit for %s is above the %d that the plan supports", bid.Price, bid.Ingredient, most)
		}
	}
	return nil
}

// bidCost is game.BidCost for rows that nobody has vouched for: a sum too
// large for an int stays large instead of wrapping round to a small one.
func bidCost(bids []game.Bid) int {
	const huge = 1 << 53
	cost := 0.0
	for _, bid := range bids {
		cost += float64(bid.Price) * float64(bid.Quantity)
	}
	return int(max(-huge, min(cost, huge)))
}

// checkMenuPrices holds a model's menu near the last one that the rules chose,
// rather than near its own last one, so that small edits cannot add up.
func (p proposal) checkMenuPrices(menu game.Menu) *Blocked {
	if p.Source != game.FromModel {
		return nil
	}
	planned := p.view.RulesMenu
	if planned == nil {
		planned = p.view.Menu // a checkpoint may hold only this
	}
	if len(planned) == 0 {
		return nil
	}
	cheapest := slices.MinFunc(planned, func(a, b game.MenuItem) int { return a.Price - b.Price }).Price
	for _, item := range menu {
		least, most := cheapest/2, game.MaxPrice // for a dish that the model added
		if price := planned.Price(item.Name); price > 0 {
			least, most = p.priceRange(price)
		}
		if item.Price < least || item.Price > most {
			return p.block(RulePrice, "%d for %s is outside the allowed %d to %d", item.Price, item.Name, least, most)
		}
	}
	return nil
}

func (p proposal) priceRange(planned int) (least, most int) {
	play := p.settings.Limits.EditPrice * float64(planned)
	return int(math.Floor(float64(planned) - play)), int(math.Ceil(float64(planned) + play))
}

func (p proposal) checkTrade(trade game.Trade) *Blocked {
	if trade.Side == game.Sell {
		if blocked := p.checkSale(trade); blocked != nil {
			return blocked
		}
	} else if most := dearestDish(p.view); trade.UnitPrice() > float64(most) {
		return p.block(RulePrice, "%d for %d units is more a unit than our dearest dish pays, %d", trade.Price, trade.Quantity, most)
	}
	if cost, left := trade.Outlay(), MarketBudget(p.view, p.settings.Limits); cost > left {
		return p.block(RuleMoney, "it costs %d, and MAX_MARKET_SHARE leaves %d this turn", cost, left)
	}
	return nil
}

func (p proposal) checkSale(trade game.Trade) *Blocked {
	if p.view.Phase == game.Serving {
		return p.block(RuleStock, "nothing is sold during service, when an order may need it")
	}
	if held := p.view.Me.Inventory[trade.Ingredient]; held < trade.Quantity {
		return p.block(RuleStock, "we hold %d of %s, not %d", held, trade.Ingredient, trade.Quantity)
	}
	if paid := UnitCost(p.view, trade.Ingredient); trade.UnitPrice() <= paid {
		return p.block(RulePrice, "%d for %d units is no more than the %.4g a unit that they cost", trade.Price, trade.Quantity, paid)
	}
	return nil
}

// UnitCost is the least that we paid this turn for a unit of an ingredient,
// and never under 1. A sale must bring in more than that.
func UnitCost(view state.View, ingredient string) float64 {
	least := math.Inf(1)
	for _, bid := range view.Bids {
		if bid.Ingredient == ingredient {
			least = min(least, float64(bid.Price))
		}
	}
	for _, trade := range view.Trades {
		if trade.Ingredient == ingredient && trade.Side == game.Buy && !trade.Posted {
			least = min(least, trade.UnitPrice())
		}
	}
	if math.IsInf(least, 1) {
		return 1
	}
	return max(least, 1)
}

// dearestDish bounds what one more unit of anything can earn.
func dearestDish(view state.View) int {
	if len(view.Me.Menu) == 0 {
		return game.MaxPrice
	}
	dearest := 0
	for _, item := range view.Me.Menu {
		dearest = max(dearest, item.Price)
	}
	return dearest
}
