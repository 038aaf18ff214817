package tables

import (
	"maps"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

func (c *Change) putStandings(r record.Standings) {
	c.Priority, c.Key = forPlanning, Key{table: Snapshots, match: r.Match, turn: r.Turn}
	for _, place := range r.Restaurants {
		c.put(Snapshots, r.Match, r.Turn, place.ID, string(r.Phase), Micros(r.At),
			place.Name, place.Balance, place.Reputation, place.Open, c.json(place.Inventory), c.json(place.Kitchen))
		c.put(Rankings, r.Match, r.Turn, place.ID, game.Rank(r.Restaurants, place.ID), place.Balance)
		c.put(Menus, r.Match, r.Turn, place.ID, len(place.Menu), game.Median(place.Menu.Prices()), c.json(place.Menu))
	}
}

func (c *Change) putAuction(r record.Auction) {
	c.Priority, c.Key = forPlanning, Key{table: Bids, match: r.Match, turn: r.Turn}
	bought := map[string][]game.BidRecord{}
	for _, bid := range r.Bids {
		c.put(Bids, r.Match, r.Turn, bid.ID, bid.RestaurantID, bid.Ingredient, bid.Price, bid.Quantity, string(bid.Status))
		if bid.Status == game.BidBought && bid.Quantity > 0 {
			bought[bid.Ingredient] = append(bought[bid.Ingredient], bid)
		}
	}
	for _, ingredient := range slices.Sorted(maps.Keys(bought)) {
		c.putBenchmark(r, ingredient, bought[ingredient])
	}
}

func (c *Change) putBenchmark(r record.Auction, ingredient string, bought []game.BidRecord) {
	buyers := map[int]bool{}
	units, paid, lowest, highest := 0, 0.0, bought[0].Price, bought[0].Price
	for _, bid := range bought {
		buyers[bid.RestaurantID] = true
		units += bid.Quantity
		paid += float64(bid.Price) * float64(bid.Quantity)
		lowest, highest = min(lowest, bid.Price), max(highest, bid.Price)
	}
	c.put(Benchmarks, r.Match, r.Turn, ingredient, len(buyers), units, lowest, highest, paid/float64(units))
}

func (c *Change) putMeals(r record.Meals) {
	c.Priority, c.Key = forPlanning, Key{table: Meals, match: r.Match, turn: r.Turn, number: r.RestaurantID}
	served := 0
	for _, meal := range r.Meals {
		c.put(Meals, r.Match, r.Turn, r.RestaurantID, meal.ID, meal.CustomerID, meal.Customer, meal.Request,
			Micros(meal.StartedAt), string(meal.Status), meal.ServedDishID)
		if meal.Status == game.MealServed {
			served++
		}
	}
	c.put(Traffic, r.Match, r.Turn, r.RestaurantID, len(r.Meals), served)
}

func (c *Change) putMarket(r record.Market) {
	c.Priority = forPlanning
	for _, e := range r.Entries {
		c.put(Entries, r.Match, e.ID, e.RestaurantID, string(e.Side), e.Ingredient, e.Quantity, e.Price, string(e.Status), Micros(e.InsertedAt))
		c.put(History, r.Match, e.ID, string(e.Status), r.Turn, Micros(r.At), string(e.Side), e.Ingredient, e.Quantity, e.Price)
	}
}

func (c *Change) putFact(r record.Fact) {
	f := r.Fact
	c.Priority = forMemory
	c.put(Facts, r.Match, r.Slug, r.Number, f.Turn, string(f.Kind), string(f.Subject), f.Ingredient, f.Factor, f.Confidence, r.Summary, r.Source)
}

func (c *Change) putProfile(r record.Profile) {
	p := r.Profile
	c.Priority = forMemory
	c.put(Profiles, game.Fold(r.Customer), r.Match, r.Customer, r.Slug, string(p.Archetype), string(p.SpeedPreference),
		string(p.PriceSensitivity), string(p.QualityExpectation), string(p.RarityPreference), string(p.CulturalDepth), r.Summary, r.Source)
}
