// Package strategy is the Strategy Engine: a Snapshot of intel goes in, and a
// Plan comes out. It does no I/O, and the same Snapshot gives the same Plan.
package strategy

import "github.com/brigata-di-cucina/cucina/internal/game"

// Policy is a way of playing, fitted to one Snapshot. It is safe for
// concurrent use.
type Policy interface {
	// Plan decides what to bid for, and what to sell if the bids fill.
	Plan() Plan
	// Menu chooses dishes and prices for the stock really held. It is empty
	// when nothing can be cooked.
	Menu(stock game.Stock) game.Menu
	// Forecast says what a menu should earn from a stock. It leaves Spend at
	// zero. The difference between two forecasts is what a trade is worth.
	Forecast(menu game.Menu, stock game.Stock) game.Forecast
}

// Plan is a policy's decision for one turn.
type Plan struct {
	Policy string `json:"policy"`
	// RecipePool is the dishes to buy for, best first, at their intended prices.
	RecipePool        game.Menu      `json:"recipe_pool"`
	BidPrices         map[string]int `json:"bid_prices"`
	IngredientNeeds   game.Stock     `json:"ingredient_needs"`
	NRecipes          int            `json:"n_recipes"`
	ServingsPerRecipe int            `json:"servings_per_recipe"`
	MaxAuctionBudget  int            `json:"max_auction_budget"`
	CompetitiveIntel  Intel          `json:"competitive_intel"`
	Forecast          game.Forecast  `json:"forecast"`

	// ForecastBy names the policy that made the forecast, if it is another one.
	ForecastBy string `json:"forecast_by,omitempty"`
	// Limits is what the plan was made inside.
	Limits game.Limits `json:"limits,omitzero"`
	// Belief is nil for a policy that does not check itself.
	Belief *Belief `json:"belief,omitempty"`
	// Reasons explain the plan, and Warnings say why to doubt it, in plain sentences.
	Reasons  []string `json:"reasons,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// Belief is how far a policy trusts its forecast.
type Belief struct {
	// Customers is an 80% interval around the forecast's customers.
	Customers [2]float64 `json:"customers_interval"`
	// RecentError is the mean relative error of the latest forecasts of our
	// customers. It is nil until one has been checked.
	RecentError *float64 `json:"recent_error,omitempty"`
	// Weights is each demand model's share of the forecast, by its name.
	Weights map[string]float64 `json:"model_weights,omitempty"`
	// Experiment describes what this turn tries out, if anything.
	Experiment string `json:"experiment,omitempty"`
}

// Bids is the plan as the rows of a closed_bid call. Their cost is never above
// MaxAuctionBudget.
func (p Plan) Bids() []game.Bid {
	var bids []game.Bid
	for _, name := range p.IngredientNeeds.Names() {
		bids = append(bids, game.Bid{Ingredient: name, Price: p.BidPrices[name], Quantity: p.IngredientNeeds[name]})
	}
	return bids
}

// Intel sums up the competition for the Chef. It holds only numbers and
// catalogue names, never a rival's or the blog's text.
type Intel struct {
	Rank            int         `json:"rank"`
	Restaurants     int         `json:"restaurants"`
	LeaderBalance   int         `json:"leader_balance"`
	MedianMenuSize  int         `json:"median_menu_size"`
	MedianDishPrice int         `json:"median_dish_price"`
	MeanWinningBid  float64     `json:"mean_winning_bid"`
	PopularDishes   []string    `json:"popular_dishes"`
	Facts           []game.Fact `json:"facts"`
}
