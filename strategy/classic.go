package strategy

import (
	"cmp"
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// The original design's figures.
const (
	classicRecipes     = 14
	classicMaxServings = 3
	classicUndercut    = 0.9 // of what rivals charge for the same dish
	backupBelow        = 3   // with fewer cookable dishes, look through the whole catalogue
	backupIngredients  = 6   // but only at recipes this short
)

// The figures that it leaves open.
const (
	popularityWeight = 0.30
	prestigeWeight   = 0.35
	simplicityWeight = 0.20
	overlapWeight    = 0.15

	openingBid = 3   // for an ingredient that no rival has bought lately
	bidMargin  = 1.1 // over the mean winning bid
)

// priceTiers prices a dish that no rival offers, by the least prestige of each tier.
var priceTiers = []struct{ prestige, price int }{{85, 450}, {70, 350}, {50, 250}, {0, 150}}

// classic is the original design's policy: a short menu of popular, simple
// dishes, a little cheaper than the rivals', bought a little above their bids.
type classic struct {
	snapshot    Snapshot
	orders      map[string]int
	rivalPrices map[string]int
	customers   int           // at our last service
	pool        []game.Recipe // best first
}

func fitClassic(s Snapshot) Policy { return newClassic(s) }

func newClassic(s Snapshot) *classic {
	c := &classic{snapshot: s, orders: recentOrders(s), rivalPrices: rivalPrices(s), customers: lastCustomers(s)}
	c.pool = c.choose(s.Catalogue.Recipes(), c.size(), s.Limits.MaxBidRows)
	return c
}

// size is how many dishes the menu aims at.
func (c *classic) size() int {
	return min(classicRecipes, cmp.Or(c.snapshot.Limits.MaxMenuSize, classicRecipes))
}

func (c *classic) Plan() Plan {
	plan := c.decide()
	explain(&plan, c.snapshot.Catalogue, func(limits game.Limits) Plan {
		s := c.snapshot
		s.Limits = limits
		return newClassic(s).decide()
	})
	plan.Reasons = append(plan.Reasons, "The classic policy lists popular and simple dishes 10% under the rivals' prices, "+
		"bids 10% over their winning bids, and expects as many customers as last time.")
	return plan
}

func (c *classic) decide() Plan {
	plan := Plan{
		Policy:           "classic",
		BidPrices:        map[string]int{},
		IngredientNeeds:  game.Stock{},
		MaxAuctionBudget: c.snapshot.Budget(),
		Limits:           c.snapshot.Limits,
		CompetitiveIntel: IntelOf(c.snapshot),
	}
	bought, spend := rivalPurchases(c.snapshot), 0
	// Round by round, so that a short budget cuts servings before it cuts dishes.
	for serving := 1; serving <= c.servings(); serving++ {
		for _, recipe := range c.pool {
			cost, most := 0, 0
			for name, quantity := range recipe.Ingredients {
				cost += quantity * c.bid(bought[name])
				most = max(most, plan.IngredientNeeds[name]+quantity)
			}
			if spend+cost > plan.MaxAuctionBudget || most > cmp.Or(c.snapshot.Limits.MaxQuantity, most) {
				continue
			}
			spend += cost
			plan.IngredientNeeds.Add(recipe.Ingredients, 1)
			plan.ServingsPerRecipe = serving
			if serving == 1 {
				plan.RecipePool = append(plan.RecipePool, c.item(recipe))
			}
		}
	}
	for name := range plan.IngredientNeeds {
		plan.BidPrices[name] = c.bid(bought[name])
	}
	plan.NRecipes = len(plan.RecipePool)
	plan.Forecast = c.Forecast(plan.RecipePool, plan.IngredientNeeds)
	plan.Forecast.Spend = float64(spend)
	return plan
}

func (c *classic) Menu(stock game.Stock) game.Menu {
	recipes := slices.DeleteFunc(slices.Clone(c.pool), func(r game.Recipe) bool { return !stock.Covers(r.Ingredients) })
	if len(recipes) < backupBelow {
		backups := slices.DeleteFunc(slices.Clone(c.snapshot.Catalogue.Recipes()), func(r game.Recipe) bool {
			listed := slices.ContainsFunc(recipes, func(other game.Recipe) bool { return other.Name == r.Name })
			return listed || len(r.Ingredients) > backupIngredients || !stock.Covers(r.Ingredients)
		})
		recipes = append(recipes, c.choose(backups, c.size()-len(recipes), 0)...)
	}
	var menu game.Menu
	for _, recipe := range recipes {
		menu = append(menu, c.item(recipe))
	}
	return menu
}

// Forecast expects as many customers as last time, or one a dish at first,
// ordering the dishes in turn. Classic has no demand curve, so it assumes that
// a price above its own loses customers in proportion and earns nothing more.
func (c *classic) Forecast(menu game.Menu, stock game.Stock) game.Forecast {
	var forecast game.Forecast
	left := stock.Clone()
	for i := 0; len(menu) > 0 && i < cmp.Or(c.customers, len(c.pool)); i++ {
		item := menu[i%len(menu)]
		recipe, known := c.snapshot.Catalogue.Recipe(item.Name)
		if !known || item.Price <= 0 {
			continue
		}
		chance := min(1, float64(c.item(recipe).Price)/float64(item.Price))
		forecast.Customers += chance
		if left.Covers(recipe.Ingredients) {
			left.Add(recipe.Ingredients, -1)
			forecast.Served += chance
			forecast.Revenue += chance * float64(item.Price)
		}
	}
	forecast.Waste = float64(left.Units())
	return forecast
}

// servings starts at one, and rises when the last service had more customers than dishes.
func (c *classic) servings() int {
	return min(max((c.customers+c.size()-1)/c.size(), 1), classicMaxServings)
}

// choose picks n allowed recipes one at a time, since overlap depends on those
// already picked. Unless kinds is zero, they use at most that many ingredients.
func (c *classic) choose(candidates []game.Recipe, n, kinds int) []game.Recipe {
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(r game.Recipe) bool { return !c.snapshot.Limits.AllowsRecipe(r) })
	mostOrders := 1
	for _, count := range c.orders {
		mostOrders = max(mostOrders, count)
	}
	scores, users := make([]float64, len(candidates)), map[string][]int{}
	for i, recipe := range candidates {
		scores[i] = popularityWeight*float64(c.orders[recipe.Name])/float64(mostOrders) +
			prestigeWeight*float64(recipe.Prestige)/100 +
			simplicityWeight*5/float64(max(len(recipe.Ingredients), 5))
		for name := range recipe.Ingredients {
			users[name] = append(users[name], i)
		}
	}
	var chosen []game.Recipe
	used := game.Stock{}
	for tried := 0; tried < len(candidates) && len(chosen) < n; tried++ {
		best := slices.Index(scores, slices.Max(scores))
		scores[best] = math.Inf(-1)
		added := used.Missing(candidates[best].Ingredients)
		if kinds > 0 && len(used)+len(added) > kinds {
			continue
		}
		chosen = append(chosen, candidates[best])
		used.Add(added, 1)
		for name := range candidates[best].Ingredients {
			for _, i := range users[name] {
				scores[i] += overlapWeight / float64(len(candidates[i].Ingredients))
			}
			delete(users, name)
		}
	}
	return chosen
}

func (c *classic) item(recipe game.Recipe) game.MenuItem {
	price := int(classicUndercut * float64(c.rivalPrices[recipe.Name]))
	for _, tier := range priceTiers {
		if price <= 0 && recipe.Prestige >= tier.prestige {
			price = tier.price
		}
	}
	least, most := c.snapshot.Limits.PriceRange()
	return game.MenuItem{Name: recipe.Name, Price: min(max(price, least), most)}
}

func (c *classic) bid(bought purchases) int {
	bid := openingBid
	if bought.units > 0 {
		bid = int(math.Ceil(bought.meanPrice() * bidMargin))
	}
	bid = max(bid, c.snapshot.Limits.MinBid)
	return min(bid, cmp.Or(c.snapshot.Limits.MaxBid, bid))
}

// rivalPrices is the middle price that rivals last asked for each dish. Of two
// middle ones it takes the higher, so that it is a price that someone asked.
func rivalPrices(s Snapshot) map[string]int {
	asked := map[string][]int{}
	for _, rival := range lastRivals(s) {
		for _, item := range rival.Menu {
			asked[item.Name] = append(asked[item.Name], item.Price)
		}
	}
	prices := make(map[string]int, len(asked))
	for dish, all := range asked {
		prices[dish] = slices.Sorted(slices.Values(all))[len(all)/2]
	}
	return prices
}

// lastCustomers is how many came to the last of our services that was seen, served or not.
func lastCustomers(s Snapshot) int {
	for _, turn := range slices.Backward(s.History) {
		if meals, seen := turn.Meals[s.Self]; seen && !turn.Earlier {
			return len(meals)
		}
	}
	return 0
}
