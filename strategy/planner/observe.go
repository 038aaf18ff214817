package planner

import (
	"cmp"
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy/planner/demand"
)

const (
	// takingsWeight discounts what a balance says, since a rival may have lost customers or traded.
	takingsWeight = 0.5
	// stretched is the share of its portions beyond which a rival has probably run out of some.
	stretched = 0.4
	// earlierWeight discounts the turns of another match.
	earlierWeight = 0.3
	// legibleShare of a restaurant's orders must be known for its dishes to be
	// told apart. Below it, the known ones show what was in stock, not what was wanted.
	legibleShare  = 0.75
	mostCustomers = 20_000
)

// observations is what the past services showed of demand.
type observations struct {
	turns   []demand.Turn
	records []*TurnRecord // of those turns
	menus   []map[int]listing
}

// listing is one restaurant's menu in one turn.
type listing struct {
	offers []offer
	view   *demand.Menu
}

// observe reads the turns in which any restaurant was open.
func observe(c *catalogue, s *Snapshot) (o observations) {
	var last map[int]listing
	for i := range s.History {
		record, before := &s.History[i], s.before(i)
		turn, menus, bought := demand.Turn{Weight: 1}, map[int]listing{}, purchasesByBuyer(record.Bids)
		for _, r := range record.Restaurants {
			meals, visible := record.Meals[r.ID]
			was, known := before[r.ID]
			takings := 0
			if known {
				takings, r.Reputation = r.Balance-was.Balance-game.Stipend+bought[r.ID].credits, was.Reputation
			}
			menu := listing{c.offers(r.Menu), last[r.ID].view}
			if len(menu.offers) == 0 || !r.Open && len(meals) == 0 && (visible || takings <= 0) {
				continue
			}
			if !slices.Equal(menu.offers, last[r.ID].offers) {
				menu.view = c.view(menu.offers)
			}
			seat := demand.Seat{ID: r.ID, Ours: r.ID == s.Self, Menu: menu.view, Reputation: r.Reputation, AtLeast: !r.Open}
			if visible {
				seat.Customers, seat.Weight, seat.Orders = float64(len(meals)), 1, c.countOrders(menu.offers, meals, seat.Ours)
			} else if known && bought[r.ID].units > 0 {
				c.estimateCustomers(&seat, menu.offers, takings, bought[r.ID].units)
			}
			turn.Seats, menus[r.ID] = append(turn.Seats, seat), menu
		}
		if record.Earlier {
			turn.Weight = earlierWeight
		}
		if len(turn.Seats) > 0 {
			o.countEveryone(&turn, record)
			o.turns, o.records, o.menus, last = append(o.turns, turn), append(o.records, record), append(o.menus, menus), menus
		}
	}
	return o
}

// before is the restaurants, by id, as History[i] began, where that is known.
func (s *Snapshot) before(i int) map[int]game.Restaurant {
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

// countOrders gives each offer's orders, or nil if too few are known.
func (c *catalogue) countOrders(offers []offer, meals []game.Meal, ours bool) []float64 {
	orders, known := make([]float64, len(offers)), 0.0
	for _, meal := range meals {
		id := cmp.Or(meal.ServedDishID, c.DishID(meal.Request))
		if id == 0 && ours { // reading every rival's requests would take longer than the fit
			id = c.DishID(c.ReadOrder(meal.Request).Dish)
		}
		if i := slices.IndexFunc(offers, func(o offer) bool { return o.dish == id-1 }); i >= 0 {
			orders[i]++
			known++
		}
	}
	if known == 0 || known < legibleShare*float64(len(meals)) {
		return nil
	}
	return orders
}

// estimateCustomers counts a rival's customers by its takings, when its meals are hidden.
func (c *catalogue) estimateCustomers(seat *demand.Seat, offers []offer, takings, unitsBought int) {
	var prices, units float64
	for _, o := range offers {
		prices, units = prices+float64(o.price), units+float64(c.dishes[o.dish].units)
	}
	n := float64(len(offers))
	portions := min(float64(unitsBought)*n/max(units, 1), mostCustomers)
	seat.Customers, seat.Weight = clamp(float64(takings)*n/prices, 0, portions), takingsWeight
	seat.AtLeast = seat.AtLeast || seat.Customers > stretched*portions
}

// countEveryone finds the number of all customers. The server numbers meals in
// one sequence, so the spread of the ids that we see also counts the customers
// that we do not.
func (o *observations) countEveryone(turn *demand.Turn, record *TurnRecord) {
	counted := true
	for _, seat := range turn.Seats {
		turn.Customers += seat.Customers
		counted = counted && seat.Weight == 1
	}
	var ids []int
	for _, meals := range record.Meals {
		for _, meal := range meals {
			ids = append(ids, meal.ID)
		}
	}
	doubt := 0.0
	if !counted {
		doubt = 0.2
		if len(o.turns) > 0 && slices.ContainsFunc(turn.Seats, func(s demand.Seat) bool { return s.Weight == 0 || s.AtLeast }) {
			turn.Customers = max(turn.Customers, o.turns[len(o.turns)-1].Customers)
		}
	}
	if n := float64(len(ids)); n >= 5 {
		// Ids with no gap at all may have been numbered some other way.
		span := float64(slices.Max(ids) - slices.Min(ids))
		if all := span*(n+1)/(n-1) - 1; span >= n && all <= mostCustomers && (!counted || all < 2*n) {
			turn.Customers, doubt = all, 1.5/n
		}
	}
	turn.Variance = 1/(turn.Customers+1) + doubt*doubt
}

// shift is the change in the number of customers on the way into a turn, as a logarithm.
func (o *observations) shift(turn int) (float64, bool) {
	at := slices.IndexFunc(o.records, func(r *TurnRecord) bool { return r.Turn == turn && !r.Earlier })
	if at < 1 || o.records[at-1].Earlier {
		return 0, false
	}
	return math.Log((o.turns[at].Customers + 1) / (o.turns[at-1].Customers + 1)), true
}
