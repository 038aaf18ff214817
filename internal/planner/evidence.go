package planner

import (
	"cmp"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

const (
	// evidenceTurns is how many turns the demand is learnt from.
	evidenceTurns = 8
	// takingsWeight discounts what a balance says, since a rival may have lost
	// customers or traded.
	revenueWeight = 0.3
	// legibleShare of a restaurant's orders must be known for its dishes to be
	// told apart. Below it, the known ones show what was in stock, not what was wanted.
	legibleShare  = 0.75
	mostCustomers = 20_000
)

// observedTurn is what one service showed of demand.
type observedTurn struct {
	turn    int
	earlier bool
	menus   []menuModel
	prices  []float64 // of every dish group of the market
	self    int       // our position in the market, or -1
	counts  []count
	cut     []count // totals of restaurants that closed early, which are only floors
	// cheapest is the lowest rung that anyone was seen to order at.
	cheapest int
}

// count is a figure that a Demand should predict: the orders from a run of dish groups.
type count struct {
	from, to int
	seen     float64
	weight   float64
	// For revenue, seen is the revenue over meanPrice, and portions is what the
	// restaurant had bought for. Both are zero for a count of customers.
	meanPrice, portions float64
}

// observedTurns reads the latest turns that show any menus, oldest first.
func observedTurns(p *indexedCatalogue, s *Situation) []observedTurn {
	var all []observedTurn
	for i := len(s.History) - 1; i >= 0 && len(all) < evidenceTurns; i-- {
		if turn := &s.History[i]; len(turn.Restaurants) > 0 {
			all = append(all, observe(p, s.Self, turn, s.before(i)))
		}
	}
	slices.Reverse(all)
	return all
}

// before is the restaurants, by id, as turn i of the history began, where that is known.
func (s *Situation) before(i int) map[int]game.Restaurant {
	turn, before := &s.History[i], map[int]game.Restaurant{}
	switch {
	case i > 0 && s.History[i-1].Turn == turn.Turn-1 && s.History[i-1].Earlier == turn.Earlier:
		for _, r := range s.History[i-1].Restaurants {
			before[r.ID] = r
		}
	case turn.Turn == 1:
		for _, r := range turn.Restaurants {
			before[r.ID] = game.Restaurant{Balance: game.OpeningBalance, Reputation: fullReputation}
		}
	}
	return before
}

func observe(p *indexedCatalogue, self int, turn *Turn, before map[int]game.Restaurant) observedTurn {
	e := observedTurn{turn: turn.Turn, earlier: turn.Earlier, self: -1, cheapest: rungs - 1}
	bought, hidden := purchasesByBuyer(turn.Bids), false
	for _, r := range turn.Restaurants {
		meals, visible := turn.Meals[r.ID]
		was, known := before[r.ID]
		revenueOf := 0
		if known {
			revenueOf = r.Balance - was.Balance - game.Stipend + bought[r.ID].credits
			r.Reputation = was.Reputation
		}
		offers := p.offers(r.Menu)
		if len(offers) == 0 || !r.Open && len(meals) == 0 && (visible || revenueOf <= 0) {
			continue
		}
		if r.ID == self {
			e.self = len(e.menus)
		}
		whole, groupOf := e.addMenu(p, offers, r.Reputation)
		switch {
		case visible:
			e.countMeals(p, whole, groupOf, meals, r.ID == self, r.Open)
		case known && bought[r.ID].units > 0:
			e.countRevenue(p, whole, offers, revenueOf, bought[r.ID].units)
		}
		hidden = hidden || !visible
	}
	if hidden {
		e.countByMealIDs(turn.Meals[self])
	}
	return e
}

// addMenu returns an empty count of the whole menu, and each dish's dish group within it.
func (e *observedTurn) addMenu(p *indexedCatalogue, offers []offer, reputation int) (count, map[int]int) {
	s, groupOf := groupDishes(p, offers, reputation)
	whole := count{from: len(e.prices), to: len(e.prices) + len(s.groups), weight: 1}
	for _, g := range s.groups {
		e.prices = append(e.prices, g.price)
	}
	e.menus = append(e.menus, s)
	return whole, groupOf
}

func (e *observedTurn) countMeals(p *indexedCatalogue, whole count, groupOf map[int]int, meals []game.Meal, own, stayedOpen bool) {
	groups := e.menus[len(e.menus)-1].groups
	orders, legible := make([]float64, len(groups)), 0.0
	for _, meal := range meals {
		id := meal.ServedDishID
		if id == 0 && own { // reading every rival's requests would take longer than the fit
			id = p.DishID(p.ReadOrder(meal.Request).Dish)
		}
		if at, listed := groupOf[id-1]; listed {
			orders[at]++
			legible++
			e.cheapest = min(e.cheapest, groups[at].rung)
		}
	}
	whole.seen = float64(len(meals))
	if !stayedOpen {
		e.cut = append(e.cut, whole)
	}
	if legible == 0 || legible < legibleShare*whole.seen {
		e.counts = append(e.counts, whole)
		return
	}
	for at, n := range orders {
		e.counts = append(e.counts, count{from: whole.from + at, to: whole.from + at + 1, seen: n * whole.seen / legible, weight: 1})
	}
}

func (e *observedTurn) countRevenue(p *indexedCatalogue, whole count, offers []offer, revenueOf, units int) {
	var prices, needs float64
	for _, o := range offers {
		prices, needs = prices+float64(o.price), needs+float64(p.dishes[o.dish].units)
	}
	n := float64(len(offers))
	whole.meanPrice, whole.portions, whole.weight = prices/n, float64(units)*n/max(needs, 1), revenueWeight
	whole.seen = clamp(float64(revenueOf)/whole.meanPrice, 0, min(whole.portions, mostCustomers))
	e.counts = append(e.counts, whole)
}

// countByMealIDs estimates everyone's customers from the spread of our own
// meals' ids, which the server numbers in one sequence.
func (e *observedTurn) countByMealIDs(meals []game.Meal) {
	const fewest = 5
	if len(meals) < fewest || e.self < 0 {
		return
	}
	byID := func(a, b game.Meal) int { return cmp.Compare(a.ID, b.ID) }
	n, span := float64(len(meals)), float64(slices.MaxFunc(meals, byID).ID-slices.MinFunc(meals, byID).ID)
	if total := span*(n+1)/(n-1) - 1; total >= n && total <= mostCustomers {
		e.counts = append(e.counts, count{to: len(e.prices), seen: total, weight: min(1, n*n/(2*total))})
	}
}

// rivals is the market without us.
func (e *observedTurn) rivals() []menuModel {
	if e.self < 0 {
		return e.menus
	}
	return slices.Delete(slices.Clone(e.menus), e.self, e.self+1)
}

type purchases struct{ units, credits int }

func purchasesByBuyer(rows []game.BidRecord) map[int]purchases {
	bought := map[int]purchases{}
	for _, row := range rows {
		if filled(row) {
			sum := bought[row.RestaurantID]
			bought[row.RestaurantID] = purchases{sum.units + row.Quantity, sum.credits + row.Quantity*row.Price}
		}
	}
	return bought
}

func filled(row game.BidRecord) bool {
	return row.Status == game.BidBought && row.Price > 0 && row.Quantity > 0
}
