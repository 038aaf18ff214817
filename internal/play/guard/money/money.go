// Package money is every rule about what may be spent, asked and risked. It is
// pure. The guard enforces the rules, and the agents consult them beforehand. Its
// errors hold no stranger's text, so they are safe to hand to a model.
package money

import (
	"fmt"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
)

// tokenShare is how much of the auction's budget is still spent while nothing
// can be sold. It buys enough to find out when the fault has gone.
const tokenShare = 0.05

// Rules is the rules as they apply at one instant.
type Rules struct {
	View     state.View
	Settings config.Settings
}

// AuctionBudget is the most that this turn's bids may cost: a share of the
// balance as the turn opened or as it is now, whichever is less.
func (r Rules) AuctionBudget() int {
	budget := game.Share(r.Settings.Limits.AuctionShare, min(r.opening(), r.View.Me.Balance))
	if most := r.limits().MaxSpend; most > 0 {
		budget = min(budget, most)
	}
	switch {
	case r.Settings.Paused:
		return 0
	case r.View.Play.Unsellable:
		return game.Share(tokenShare, min(budget, game.Share(r.Settings.Limits.AuctionShare, game.OpeningBalance+game.Stipend)))
	}
	return budget
}

// MarketBudget is what may still be spent on the market this turn. Sales do
// not refill it.
func (r Rules) MarketBudget() int {
	left := game.Share(r.Settings.Limits.MarketShare, r.opening())
	for _, trade := range r.View.Trades {
		left -= trade.Outlay()
	}
	if r.Settings.Paused || r.View.Play.Unsellable {
		return 0
	}
	return max(0, min(left, r.View.Me.Balance))
}

func (r Rules) opening() int {
	if r.View.Opening != nil {
		return *r.View.Opening
	}
	return r.View.Me.Balance
}

// limits is merged afresh, so that a setting holds before the board shows it.
func (r Rules) limits() game.Limits { return r.View.LimitsUnder(r.Settings.Bounds) }

// CheckBids judges a closed_bid call.
func (r Rules) CheckBids(bids []game.Bid, source game.Source) error {
	cost, limits := game.BidCost(bids), r.limits()
	// Bids cannot be withdrawn, only replaced, so one cheaper lot always may be.
	retreat := len(bids) == 1 && bids[0].Quantity == max(limits.LotSize, 1) && cost < game.BidCost(r.View.Bids)
	if budget := r.AuctionBudget(); cost > budget && !retreat {
		return fmt.Errorf("the bids cost %d, and %s allows %d", cost, r.budgetCause(), budget)
	}
	if !slices.Equal(limits.FitBids(bids, cost), bids) {
		return outside(limits, "the bids are")
	}
	if source != game.FromModel || r.View.Plan == nil {
		return nil
	}
	_, err := r.JudgeBidEdit(bids)
	return err
}

func (r Rules) budgetCause() string {
	switch {
	case r.Settings.Paused:
		return "PAUSED"
	case r.View.Play.Unsellable:
		return "a restaurant that cannot sell"
	}
	return "MAX_AUCTION_SHARE"
}

// CheckMenu judges a save_menu call.
func (r Rules) CheckMenu(menu game.Menu, source game.Source) error {
	if limits := r.limits(); !slices.Equal(limits.PadMenu(limits.FitMenu(menu, r.View.Catalogue), r.View.Catalogue, nil), menu) {
		return outside(limits, "the menu is")
	}
	if source != game.FromModel {
		return nil
	}
	_, err := r.JudgeMenuEdit(menu)
	return err
}

func outside(limits game.Limits, subject string) error {
	return fmt.Errorf("%s outside the limits: %.400s", subject, fmt.Sprint(limits.Describe()))
}
