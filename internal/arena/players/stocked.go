package players

import (
	"cmp"
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy"
)

const (
	firstCustomers = 30  // expected before any turn is seen
	leastCustomers = 8   // so that one quiet turn does not end the business
	stockMargin    = 1.3 // over the last turn's customers
	safetyStock    = 1.5 // standard deviations of an ingredient's use
	highestBid     = 10
)

// stocked lists whatever its rule says, and buys for the last turn's customers
// with a margin. It bids 1, and one more for whatever it went short of.
type stocked struct {
	choose func(strategy.Snapshot) game.Menu

	catalogue *game.Catalogue
	menu      game.Menu
	needs     game.Stock
	raises    game.Stock
}

func (p *stocked) Bids(s strategy.Snapshot) []game.Bid {
	p.catalogue, p.menu = s.Catalogue, p.choose(s)
	use := p.expectedUse(s)
	for scale := 1.0; scale > 0.001; scale *= 0.93 {
		p.needs = game.Stock{}
		var bids []game.Bid
		for _, name := range s.Catalogue.Ingredients() {
			// Rounding down lets a short budget give up the rarest ingredients first.
			mean := scale * use[name]
			if quantity := int(mean + safetyStock*math.Sqrt(mean) + 0.75); quantity > 0 {
				p.needs[name] = quantity
				bids = append(bids, game.Bid{Ingredient: name, Price: 1 + p.raises[name], Quantity: quantity})
			}
		}
		if game.BidCost(bids) <= s.Budget() {
			return bids
		}
	}
	p.needs = nil
	return nil
}

// expectedUse is, for each ingredient, the greater of what orders spread evenly
// over the menu would take and what the last turn's orders took, with the margin.
func (p *stocked) expectedUse(s strategy.Snapshot) map[string]float64 {
	customers, ordered, listed := firstCustomers, game.Stock{}, game.Stock{}
	if len(s.History) > 0 {
		meals := s.History[len(s.History)-1].Meals[s.Self]
		customers = max(leastCustomers, len(meals))
		for _, meal := range meals {
			if meal.ServedDishID > 0 {
				ordered.Add(s.Catalogue.Recipes()[meal.ServedDishID-1].Ingredients, 1)
			}
		}
	}
	for _, item := range p.menu {
		recipe, _ := s.Catalogue.Recipe(item.Name)
		listed.Add(recipe.Ingredients, 1)
	}
	use := map[string]float64{}
	for name, units := range listed {
		use[name] = stockMargin * max(float64(customers*units)/float64(len(p.menu)), float64(ordered[name]))
	}
	return use
}

func (p *stocked) Menu(stock game.Stock) game.Menu {
	p.raises = p.raises.Clone()
	for name := range stock.Missing(p.needs) {
		p.raises[name] = min(highestBid-1, p.raises[name]+1)
	}
	return slices.DeleteFunc(slices.Clone(p.menu), func(item game.MenuItem) bool {
		recipe, _ := p.catalogue.Recipe(item.Name)
		return !stock.Covers(recipe.Ingredients)
	})
}

// Fixed lists the most prestigious dishes at prices that never change.
func Fixed(dishes int, price func(game.Recipe) float64) Player {
	var menu game.Menu
	return &stocked{choose: func(s strategy.Snapshot) game.Menu {
		if menu == nil {
			menu = priced(finest(s.Catalogue.Recipes(), dishes), price)
		}
		return menu
	}}
}

// finest is the n most prestigious recipes, best first.
func finest(all []game.Recipe, n int) []game.Recipe {
	best := slices.SortedStableFunc(slices.Values(all), func(a, b game.Recipe) int { return cmp.Compare(b.Prestige, a.Prestige) })
	return best[:min(n, len(best))]
}

func priced(recipes []game.Recipe, price func(game.Recipe) float64) (menu game.Menu) {
	for _, recipe := range recipes {
		menu = append(menu, game.MenuItem{Name: recipe.Name, Price: min(game.MaxPrice, max(1, int(math.Round(price(recipe)))))})
	}
	return menu
}
