package strategy

import "github.com/brigata-di-cucina/cucina/internal/game"

// The game's types that a Policy takes and returns, under names that another
// module can use.
type (
	// Recipe is one dish, in the shape of GET /recipes.
	Recipe = game.Recipe
	// Catalogue is the game's recipes, indexed.
	Catalogue = game.Catalogue
	// Stock maps ingredients to quantities.
	Stock = game.Stock
	// Menu is what a restaurant offers.
	Menu = game.Menu
	// MenuItem is a dish and its price.
	MenuItem = game.MenuItem
	// Bid offers a unit price for a quantity of one ingredient.
	Bid = game.Bid
	// Forecast is what a policy expects of a turn.
	Forecast = game.Forecast
	// Limits is what may be bid and listed. A bound of zero is no bound.
	Limits = game.Limits
	// LimitSource says who set a bound.
	LimitSource = game.LimitSource
)

// The game's types that a Snapshot's history and intel are made of.
type (
	// Restaurant is what the server shows of one player.
	Restaurant = game.Restaurant
	// Preparation is a dish in a restaurant's kitchen.
	Preparation = game.Preparation
	// BidRecord is one row of GET /bid_history.
	BidRecord = game.BidRecord
	// Meal is one customer's visit, from GET /meals.
	Meal = game.Meal
	// Fact is a claim of the blog, which may be false.
	Fact = game.Fact
	// Profile is what a customer's biography says of them.
	Profile = game.Profile
)

// The statuses that mean a sale.
const (
	BidBought  = game.BidBought
	MealServed = game.MealServed
)

// NewCatalogue indexes recipes, keeping their order.
func NewCatalogue(recipes []Recipe) *Catalogue { return game.NewCatalogue(recipes) }
