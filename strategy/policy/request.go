package policy

import (
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// request is a line that we send to a program. docs/policy.schema.json
// describes it. No list or object in it is ever null.
type request struct {
	Type     string     `json:"type"`
	Snapshot *snapshot  `json:"snapshot,omitzero"`
	Stock    game.Stock `json:"stock,omitzero"`
	Advice   advice     `json:"advice"`
}

// advice is the answer that the Default would give to a request.
type advice struct {
	Bids []game.Bid `json:"bids,omitzero"`
	Menu game.Menu  `json:"menu"`
}

type snapshot struct {
	Self            int                     `json:"self"`
	Turn            int                     `json:"turn"`
	Balance         int                     `json:"balance"`
	Budget          int                     `json:"budget"`
	MaxAuctionShare float64                 `json:"max_auction_share"`
	Seed            uint64                  `json:"seed"`
	Limits          limits                  `json:"limits"`
	Recipes         []game.Recipe           `json:"recipes"`
	History         []turnRecord            `json:"history"`
	Facts           []game.Fact             `json:"facts"`
	Profiles        map[string]game.Profile `json:"profiles"`
}

// limits always has the bans, so that a policy can loop over them.
type limits struct {
	game.Limits
	BannedDishes      []string `json:"banned_dishes"`
	BannedIngredients []string `json:"banned_ingredients"`
}

type turnRecord struct {
	Turn        int            `json:"turn"`
	Earlier     bool           `json:"earlier"`
	Restaurants []restaurant   `json:"restaurants"`
	Bids        []bidRecord    `json:"bids"`
	Meals       map[int][]meal `json:"meals"`
	Offered     []game.Bid     `json:"offered"`
}

type restaurant struct {
	ID         int           `json:"id"`
	Name       string        `json:"name"`
	Balance    int           `json:"balance"`
	Reputation int           `json:"reputation"`
	Open       bool          `json:"open"`
	Inventory  game.Stock    `json:"inventory"`
	Kitchen    []preparation `json:"kitchen"`
	Menu       game.Menu     `json:"menu"`
}

type preparation struct {
	ID    string `json:"id"`
	Dish  string `json:"dish"`
	Ready bool   `json:"ready"`
}

type bidRecord struct {
	ID           int            `json:"id"`
	Turn         int            `json:"turn"`
	RestaurantID int            `json:"restaurant_id"`
	Ingredient   string         `json:"ingredient"`
	Price        int            `json:"bid"`
	Quantity     int            `json:"quantity"`
	Status       game.BidStatus `json:"status"`
}

type meal struct {
	ID           int             `json:"id"`
	Turn         int             `json:"turn"`
	RestaurantID int             `json:"restaurant_id"`
	CustomerID   int             `json:"customer_id"`
	Customer     string          `json:"customer"`
	Request      string          `json:"request"`
	StartedAt    time.Time       `json:"started_at"`
	Status       game.MealStatus `json:"status"`
	ServedDishID int             `json:"served_dish_id"`
}

func newSnapshot(s strategy.Snapshot) *snapshot {
	profiles := s.Profiles
	if profiles == nil {
		profiles = map[string]game.Profile{}
	}
	return &snapshot{
		Self: s.Self, Turn: s.Turn, Balance: s.Balance, Budget: s.Budget(), MaxAuctionShare: s.MaxAuctionShare, Seed: s.Seed,
		Limits: newLimits(s.Limits, s.Catalogue), Recipes: list(s.Catalogue.Recipes()),
		History: convert(s.History, newTurnRecord), Facts: list(s.Facts), Profiles: profiles,
	}
}

// newLimits fills in the bounds that the game always has, and spells each ban
// as the recipes do, so that a policy can compare names with ==.
func newLimits(l game.Limits, catalogue *game.Catalogue) limits {
	l.MinPrice, l.MaxPrice = l.PriceRange()
	l.MinBid = max(l.MinBid, 1)
	dish := func(name string) string {
		if recipe, known := catalogue.Dish(name); known {
			return recipe.Name
		}
		return name
	}
	ingredient := func(name string) string {
		if exact, known := catalogue.Ingredient(name); known {
			return exact
		}
		return name
	}
	return limits{l, convert(l.BannedDishes, dish), convert(l.BannedIngredients, ingredient)}
}

func newTurnRecord(t strategy.TurnRecord) turnRecord {
	record := turnRecord{
		Turn: t.Turn, Earlier: t.Earlier, Restaurants: convert(t.Restaurants, newRestaurant),
		Bids:  convert(t.Bids, func(b game.BidRecord) bidRecord { return bidRecord(b) }),
		Meals: map[int][]meal{}, Offered: list(t.Offered),
	}
	for id, meals := range t.Meals {
		record.Meals[id] = convert(meals, func(m game.Meal) meal { return meal(m) })
	}
	return record
}

func newRestaurant(r game.Restaurant) restaurant {
	return restaurant{
		ID: r.ID, Name: r.Name, Balance: r.Balance, Reputation: r.Reputation, Open: r.Open, Inventory: held(r.Inventory),
		Kitchen: convert(r.Kitchen, func(p game.Preparation) preparation { return preparation(p) }), Menu: list(r.Menu),
	}
}

// held is the stock without the zeros that the server sometimes lists.
func held(stock game.Stock) game.Stock {
	positive := game.Stock{}
	positive.Add(stock, 1)
	return positive
}

func list[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

func convert[From, To any](items []From, one func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = one(item)
	}
	return converted
}
