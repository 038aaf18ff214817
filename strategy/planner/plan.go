package planner

import "github.com/brigata-di-cucina/cucina/internal/game"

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
	// Unlimited is the forecast of the plan that is made with no limits. It is
	// nil if no limit asks for more than the recorded game did.
	Unlimited *game.Forecast `json:"unlimited,omitempty"`
	// LimitCosts lists the limits that changed the plan, the dearest first.
	LimitCosts []LimitCost `json:"limit_costs,omitempty"`
	// Proposal is what became of Snapshot.Proposal, if there was one.
	Proposal *Verdict `json:"proposal,omitempty"`
	// Belief is nil for a policy that does not check itself.
	Belief *Belief `json:"belief,omitempty"`
	// Reasons explain the plan, and Warnings say why to doubt it, in plain sentences.
	Reasons  []string `json:"reasons,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// LimitCost is what one limit costs in a turn. All bans count as one limit.
type LimitCost struct {
	Limits game.Limits `json:"limits"` // that limit alone, with its source
	// Cost is the forecast profit that a plan gains when only this limit is lifted.
	Cost float64 `json:"cost"`
}

// Verdict says whether a proposed menu is played, and why.
type Verdict struct {
	Taken  bool   `json:"taken"`
	Reason string `json:"reason"` // a sentence written by the planner
}

// Belief is how far a policy trusts its forecast.
type Belief struct {
	// Customers is an 80% interval around the forecast's customers.
	Customers [2]float64 `json:"customers_interval"`
	// Profit is an 80% interval for the turn's profit.
	Profit [2]float64 `json:"profit_interval,omitzero"`
	// Experiment describes what this turn tries out, if anything.
	Experiment string `json:"experiment,omitempty"`
	// Usual is the forecast of the plan that the experiment replaces.
	Usual *game.Forecast `json:"usual,omitempty"`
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
