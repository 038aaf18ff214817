package game_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/testkit/property"
)

var (
	soup = game.Recipe{Name: "Soup", Ingredients: game.Stock{"Broth": 1, "Salt": 1}}
	stew = game.Recipe{Name: "Stew", Ingredients: game.Stock{"Broth": 1, "Meat": 1}}
)

func TestACutKeepsWholePortionsOfTheBestDishes(t *testing.T) {
	t.Parallel()
	bids := []game.Bid{{"Broth", 1, 8}, {"Meat", 5, 4}, {"Salt", 1, 4}, {"Saffron", 2, 10}}
	for name, c := range map[string]struct {
		limits game.Limits
		budget int
		want   game.Stock
	}{
		"all of it fits":       {game.Limits{}, 52, game.BidStock(bids)},
		"the rest goes first":  {game.Limits{}, 42, game.Stock{"Broth": 8, "Meat": 4, "Salt": 4, "Saffron": 5}},
		"round by round":       {game.Limits{}, 18, game.Stock{"Broth": 5, "Meat": 2, "Salt": 3}},
		"too little for one":   {game.Limits{}, 1, game.Stock{}},
		"rows for one dish":    {game.Limits{MaxBidRows: 2}, 99, game.Stock{"Broth": 4, "Meat": 4}},
		"lots for one dish":    {game.Limits{LotSize: 4}, 10, game.Stock{"Broth": 4, "Salt": 4}},
		"the best one is gone": {game.Limits{BannedDishes: []string{"Stew"}}, 6, game.Stock{"Broth": 3, "Salt": 3}},
	} {
		if got := game.BidStock(c.limits.FitBids(bids, c.budget, stew, soup)); !got.Covers(c.want) || !c.want.Covers(got) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestCutBidsNeedNoSecondCut(t *testing.T) {
	t.Parallel()
	property.Check(t, func(t *rapid.T) {
		upTo := func(most int) int { return rapid.IntRange(0, most).Draw(t, "number") }
		var bids []game.Bid
		for _, name := range []string{"Broth", "Meat", "Salt", "Saffron"} {
			bids = append(bids, game.Bid{Ingredient: name, Price: upTo(9), Quantity: upTo(30)})
		}
		limits, budget := game.Limits{MinBid: upTo(3), LotSize: upTo(5), MaxBidRows: upTo(4), MaxSpend: upTo(300), MaxQuantity: upTo(20)}, upTo(400)
		cut := limits.FitBids(bids, budget, []game.Recipe{stew, soup}[:upTo(2)]...)
		if game.BidCost(cut) > budget || !slices.Equal(limits.FitBids(cut, budget), cut) {
			t.Fatalf("%v is outside %+v and %d", cut, limits, budget)
		}
	})
}
