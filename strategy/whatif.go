package strategy

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Change is something to try in WhatIf. A field that is left at zero changes nothing.
type Change struct {
	// Limits and MaxAuctionShare replace the snapshot's, and the turn is planned again.
	Limits          *game.Limits
	MaxAuctionShare *float64

	// The other fields reshape the planned menu, in the order given here.

	// Menu replaces it whole.
	Menu game.Menu
	// Dishes cuts it to its best dishes, or adds the most prestigious others at its median price.
	Dishes int
	// Price is one price for every dish, and Markup prices each at Markup × its prestige.
	Price  int
	Markup float64
	// PriceFactor multiplies every price.
	PriceFactor float64
	// CheapDishes of the best dishes are listed at CheapPrice, or at the least price allowed.
	CheapDishes, CheapPrice int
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
	if err := c.check(s.Catalogue); err != nil {
		return Comparison{}, err
	}
	s.History = Trim(s.History, s.Self)
	before := fitAdaptive(s).(adaptive)
	after := before
	if c.Limits != nil || c.MaxAuctionShare != nil {
		s.Limits, s.MaxAuctionShare = *cmp.Or(c.Limits, &s.Limits), *cmp.Or(c.MaxAuctionShare, &s.MaxAuctionShare)
		after.Planner = before.Within(s.Limits, s.Budget())
	}
	planned := after.Planner.Plan().Menu
	if menu := c.reshape(planned, s); !slices.Equal(menu, planned) {
		after.Planner = after.Listing(menu)
	}
	return Comparison{Before: before.estimate(), After: after.estimate()}, nil
}

func (a adaptive) estimate() Estimate {
	plan := a.Planner.Plan()
	return Estimate{Menu: plan.Menu, Forecast: plan.Forecast, Range: profitRange(plan.Forecast, a.Belief().Customers)}
}

func (c Change) check(catalogue *game.Catalogue) error {
	for _, item := range c.Menu {
		if _, known := catalogue.Dish(item.Name); !known {
			return fmt.Errorf("there is no dish named %.80q", item.Name)
		}
	}
	switch {
	case min(c.Dishes, c.Price, c.CheapDishes, c.CheapPrice) < 0 || !(c.Markup >= 0 && c.PriceFactor >= 0):
		return errors.New("a price, a factor or a number of dishes cannot be negative")
	case c.Price > 0 && c.Markup > 0:
		return errors.New("give either one price or a markup on prestige, not both")
	case c.MaxAuctionShare != nil && !(*c.MaxAuctionShare >= 0 && *c.MaxAuctionShare <= 1):
		return fmt.Errorf("the auction's share of the balance must be from 0 to 1, not %g", *c.MaxAuctionShare)
	}
	return nil
}

// reshape applies the change to a copy of the planned menu.
func (c Change) reshape(planned game.Menu, s Snapshot) game.Menu {
	menu := slices.Clone(planned)
	if len(c.Menu) > 0 {
		menu = nil
		for _, item := range c.Menu {
			if recipe, _ := s.Catalogue.Dish(item.Name); menu.Price(recipe.Name) == 0 {
				menu = append(menu, game.MenuItem{Name: recipe.Name, Price: max(item.Price, 1)})
			}
		}
	}
	if c.Dishes > 0 {
		menu = resized(menu, c.Dishes, s)
	}
	for i, item := range menu {
		recipe, _ := s.Catalogue.Recipe(item.Name)
		price := cmp.Or(float64(c.Price), c.Markup*float64(recipe.Prestige), float64(item.Price)) * cmp.Or(c.PriceFactor, 1)
		if menu[i].Price = int(math.Round(min(price, game.MaxPrice))); i < c.CheapDishes {
			menu[i].Price = c.CheapPrice
		}
	}
	return s.Limits.FitMenu(menu, s.Catalogue)
}

// resized keeps a menu's first dishes, or adds the most prestigious that it lacks.
func resized(menu game.Menu, dishes int, s Snapshot) game.Menu {
	price := game.Median(menu.Prices())
	for _, recipe := range slices.SortedStableFunc(slices.Values(s.Catalogue.Recipes()), func(a, b game.Recipe) int { return b.Prestige - a.Prestige }) {
		if len(menu) < dishes && menu.Price(recipe.Name) == 0 && s.Limits.AllowsRecipe(recipe) {
			menu = append(menu, game.MenuItem{Name: recipe.Name, Price: price})
		}
	}
	return first(menu, dishes)
}
