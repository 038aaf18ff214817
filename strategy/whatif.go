package strategy

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy/planner"
)

// Change is something to try in WhatIf. A field that is left at zero changes nothing.
type Change struct {
	// Limits and MaxAuctionShare replace the snapshot's, and the turn is planned again.
	Limits          *game.Limits
	MaxAuctionShare *float64
	// Menu reshapes the menu that is planned within them.
	Menu game.MenuEdit
}

// Estimate is what adaptive expects of a menu, with the bids that it would make for it.
type Estimate struct {
	Menu     game.Menu     `json:"menu"`
	Forecast game.Forecast `json:"forecast"`
	// Range is an 80% interval for the profit.
	Range [2]float64 `json:"profit_interval"`
}

// Comparison is the coming turn without a change, and with it.
type Comparison struct {
	Before Estimate `json:"before"`
	After  Estimate `json:"after"`
}

// WhatIf gives adaptive's forecast for the coming turn with and without a
// change. The changed menu is kept inside the limits, and can be used as a
// Snapshot's Proposal.
func WhatIf(s Snapshot, c Change) (Comparison, error) {
	if s.Catalogue == nil {
		return Comparison{}, errNoRecipes
	}
	if share := c.MaxAuctionShare; share != nil && !(*share >= 0 && *share <= 1) {
		return Comparison{}, fmt.Errorf("the auction's share of the balance must be from 0 to 1, not %g", *share)
	}
	s.History = Trim(s.History, s.Self)
	planned := planner.New(s, planner.Options{})
	before := estimate(planned.Plan())
	if c.Limits != nil || c.MaxAuctionShare != nil {
		s.Limits, s.MaxAuctionShare = *cmp.Or(c.Limits, &s.Limits), *cmp.Or(c.MaxAuctionShare, &s.MaxAuctionShare)
		planned = planned.Again(s)
	}
	after := estimate(planned.Plan())
	menu, err := c.Menu.Apply(after.Menu, s.Catalogue, s.Limits, nil)
	if err != nil && !reflect.ValueOf(c.Menu).IsZero() { // limits alone may leave no menu, which is an answer
		return Comparison{}, err
	}
	if menu = s.Limits.FitMenu(menu, s.Catalogue); !slices.Equal(menu, after.Menu) {
		after = estimate(planned.Listing(menu).Plan())
	}
	return Comparison{Before: before, After: after}, nil
}

func estimate(plan Plan) Estimate {
	return Estimate{Menu: plan.RecipePool, Forecast: plan.Forecast, Range: plan.Belief.Profit}
}
