package strategy

import (
	"cmp"
	"maps"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

const (
	recentTurns  = 3   // how far back "lately" reaches
	popularShown = 10  // dishes named in Intel
	factsShown   = 20  // the newest facts that Intel carries
	sanestBid    = 100 // a higher bid counts as this, so one absurd row cannot set an average
)

// IntelOf sums up the competition.
func IntelOf(s Snapshot) Intel {
	intel := Intel{PopularDishes: mostOrdered(recentOrders(s)), Facts: slices.Clone(last(s.Facts, factsShown))}

	var sizes, prices []int
	for _, rival := range lastRivals(s) {
		if len(rival.Menu) > 0 {
			sizes = append(sizes, len(rival.Menu))
		}
		for _, item := range rival.Menu {
			prices = append(prices, item.Price)
		}
	}
	intel.MedianMenuSize, intel.MedianDishPrice = game.Median(sizes), game.Median(prices)

	var all purchases
	for _, bought := range rivalPurchases(s) {
		all.units += bought.units
		all.credits += bought.credits
	}
	intel.MeanWinningBid = all.meanPrice()

	if latest := latestTurn(s); !latest.Earlier {
		intel.Rank, intel.Restaurants = game.Rank(latest.Restaurants, s.Self), len(latest.Restaurants)
		for _, restaurant := range latest.Restaurants {
			intel.LeaderBalance = max(intel.LeaderBalance, restaurant.Balance)
		}
	}
	return intel
}

// latestTurn is the newest turn whose restaurants were seen, or the zero record.
func latestTurn(s Snapshot) TurnRecord {
	for _, turn := range slices.Backward(s.History) {
		if len(turn.Restaurants) > 0 {
			return turn
		}
	}
	return TurnRecord{}
}

// lastRivals is the other restaurants as last seen.
func lastRivals(s Snapshot) []game.Restaurant {
	return slices.DeleteFunc(slices.Clone(latestTurn(s).Restaurants), func(r game.Restaurant) bool { return r.ID == s.Self })
}

// recentOrders counts how often each dish was served lately, in any restaurant.
func recentOrders(s Snapshot) map[string]int {
	recipes, orders := s.Catalogue.Recipes(), map[string]int{}
	for _, turn := range last(s.History, recentTurns) {
		for _, meals := range turn.Meals {
			for _, meal := range meals {
				if meal.ServedDishID >= 1 && meal.ServedDishID <= len(recipes) {
					orders[recipes[meal.ServedDishID-1].Name]++
				}
			}
		}
	}
	return orders
}

func mostOrdered(orders map[string]int) []string {
	names := slices.SortedFunc(maps.Keys(orders), func(a, b string) int {
		return cmp.Or(orders[b]-orders[a], cmp.Compare(a, b))
	})
	return first(names, popularShown)
}

// purchases totals winning bids.
type purchases struct{ units, credits int }

func (p purchases) meanPrice() float64 { return float64(p.credits) / float64(max(p.units, 1)) }

// rivalPurchases is what rivals bought lately, by ingredient. Our own rows are
// left out, or a margin over the average would feed on itself.
func rivalPurchases(s Snapshot) map[string]purchases {
	bought := map[string]purchases{}
	for _, turn := range last(s.History, recentTurns) {
		for _, row := range turn.Bids {
			if row.Status != game.BidBought || row.RestaurantID == s.Self || row.Price <= 0 || row.Quantity <= 0 {
				continue
			}
			sum := bought[row.Ingredient]
			bought[row.Ingredient] = purchases{sum.units + row.Quantity, sum.credits + row.Quantity*min(row.Price, sanestBid)}
		}
	}
	return bought
}
