package store

import (
	"maps"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/record"
)

func (c *change) putStandings(r record.Standings) {
	c.worth, c.key = forPlanning, changeKey{table: snapshotsTable, match: r.Match, turn: r.Turn}
	for _, place := range r.Restaurants {
		c.put(snapshotsTable, r.Match, r.Turn, place.ID, string(r.Phase), micros(r.At),
			place.Name, place.Balance, place.Reputation, place.Open, c.json(place.Inventory), c.json(place.Kitchen))
		c.put(rankingsTable, r.Match, r.Turn, place.ID, game.Rank(r.Restaurants, place.ID), place.Balance)
		c.put(menusTable, r.Match, r.Turn, place.ID, len(place.Menu), medianPrice(place.Menu), c.json(place.Menu))
	}
}

func medianPrice(menu game.Menu) int {
	if len(menu) == 0 {
		return 0
	}
	prices := make([]int, len(menu))
	for i, item := range menu {
		prices[i] = item.Price
	}
	slices.Sort(prices)
	return (prices[(len(prices)-1)/2] + prices[len(prices)/2]) / 2
}

func (c *change) putAuction(r record.Auction) {
	c.worth, c.key = forPlanning, changeKey{table: bidsTable, match: r.Match, turn: r.Turn}
	bought := map[string][]game.BidRecord{}
	for _, bid := range r.Bids {
		c.put(bidsTable, r.Match, r.Turn, bid.ID, bid.RestaurantID, bid.Ingredient, bid.Price, bid.Quantity, string(bid.Status))
		if bid.Status == game.BidBought && bid.Quantity > 0 {
			bought[bid.Ingredient] = append(bought[bid.Ingredient], bid)
		}
	}
	for _, ingredient := range slices.Sorted(maps.Keys(bought)) {
		c.putBenchmark(r, ingredient, bought[ingredient])
	}
}

func (c *change) putBenchmark(r record.Auction, ingredient string, bought []game.BidRecord) {
	buyers := map[int]bool{}
	units, paid, lowest, highest := 0, 0.0, bought[0].Price, bought[0].Price
	for _, bid := range bought {
		buyers[bid.RestaurantID] = true
		units += bid.Quantity
		paid += float64(bid.Price) * float64(bid.Quantity)
		lowest, highest = min(lowest, bid.Price), max(highest, bid.Price)
	}
	c.put(benchmarksTable, r.Match, r.Turn, ingredient, len(buyers), units, lowest, highest, paid/float64(units))
}

func (c *change) putMeals(r record.Meals) {
	c.worth, c.key = forPlanning, changeKey{table: mealsTable, match: r.Match, turn: r.Turn, number: r.RestaurantID}
	served := 0
	for _, meal := range r.Meals {
		c.put(mealsTable, r.Match, r.Turn, r.RestaurantID, meal.ID, meal.CustomerID, meal.Customer, meal.Request,
			micros(meal.StartedAt), string(meal.Status), meal.ServedDishID)
		if meal.Status == game.MealServed {
			served++
		}
	}
	c.put(trafficTable, r.Match, r.Turn, r.RestaurantID, len(r.Meals), served)
}

func (c *change) putMarket(r record.Market) {
	c.worth = forPlanning
	for _, e := range r.Entries {
		c.put(entriesTable, r.Match, e.ID, e.RestaurantID, string(e.Side), e.Ingredient, e.Quantity, e.Price, string(e.Status), micros(e.InsertedAt))
		c.put(historyTable, r.Match, e.ID, string(e.Status), r.Turn, micros(r.At), string(e.Side), e.Ingredient, e.Quantity, e.Price)
	}
}

func (c *change) putFact(r record.Fact) {
	f := r.Fact
	c.worth = forMemory
	c.put(factsTable, r.Match, r.Slug, r.Number, f.Turn, string(f.Kind), string(f.Subject), f.Ingredient, f.Factor, f.Confidence, r.Summary, r.Source)
}

func (c *change) putProfile(r record.Profile) {
	p := r.Profile
	c.worth = forMemory
	c.put(profilesTable, game.Fold(r.Customer), r.Match, r.Customer, r.Slug, string(p.Archetype), string(p.SpeedPreference),
		string(p.PriceSensitivity), string(p.QualityExpectation), string(p.RarityPreference), string(p.CulturalDepth), r.Summary, r.Source)
}
