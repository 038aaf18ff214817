package demand

import (
	"cmp"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy/planner/history"
	"github.com/brigata-di-cucina/cucina/strategy/planner/indexed"
	"github.com/brigata-di-cucina/cucina/strategy/planner/ladder"
)

const (
	// revenueWeight discounts what a balance says, since a rival may have lost
	// customers or traded.
	revenueWeight = 0.3
	// legibleShare of a restaurant's orders must be known for its dishes to be
	// told apart. Below it, the known ones show what was in stock, not what was wanted.
	legibleShare  = 0.75
	mostCustomers = 20_000
	// everyone stands for all menus together in a total.
	everyone = -1
)

// observedTurn is what one service showed of demand.
type observedTurn struct {
	turn    int
	earlier bool
	menus   []menuModel
	ids     []int     // of each menu's restaurant
	takings []float64 // of each menu, by its balance; 0 if that is not known
	first   []int     // where each menu's groups begin among those of all menus, and then their number
	self    int       // our position among the menus, or -1

	totals    []total
	choices   []breakdown // of orders by dish group
	labels    []breakdown // of customers by the segment that their profile names
	ownOrders []float64   // by our offer, if they are legible
	// cheapest is the lowest rung that anyone was seen to order at.
	cheapest int
}

// total is what is known of the number of a menu's customers.
type total struct {
	menu int
	count
	closed bool // early, so that the count is only a floor
	// For revenue, seen is the revenue over meanPrice, and portions is what the
	// restaurant had bought for. Both are zero for a count of customers.
	meanPrice, portions float64
}

// breakdown divides some of a menu's customers into kinds.
type breakdown struct {
	menu   int
	counts []float64
	sum    float64
}

// observer reads turns.
type observer struct {
	*indexed.Catalogue
	*history.Match
	segments map[string]int // by the customer's name as written, since folding it is slow
}

// observe reads the turns that show any menus, oldest first.
func observe(c *indexed.Catalogue, m *history.Match) []*observedTurn {
	o := observer{c, m, map[string]int{}}
	var all []*observedTurn
	for i := range m.Turns {
		if len(m.Turns[i].Restaurants) > 0 {
			all = append(all, o.read(&m.Turns[i], m.Before(i)))
		}
	}
	return all
}

func (o *observer) read(turn *history.Turn, before map[int]game.Restaurant) *observedTurn {
	t := &observedTurn{turn: turn.Turn, earlier: turn.Earlier, self: -1, first: []int{0}, cheapest: ladder.Top}
	bought, hidden := purchasesByBuyer(turn.Bids), false
	for _, r := range turn.Restaurants {
		meals, visible := turn.Meals[r.ID]
		was, known := before[r.ID]
		revenue := 0
		if known {
			revenue = r.Balance - was.Balance - game.Stipend + bought[r.ID].credits
			r.Reputation = was.Reputation
		}
		offers := o.Offers(r.Menu)
		if len(offers) == 0 || !r.Open && len(meals) == 0 && (visible || revenue <= 0) {
			continue
		}
		at, menu := len(t.menus), newMenuModel(o.Catalogue, offers, r.Reputation)
		t.menus, t.ids, t.first = append(t.menus, menu), append(t.ids, r.ID), append(t.first, t.first[at]+len(menu.groups))
		if t.takings = append(t.takings, float64(revenue)); r.ID == o.Self {
			t.self = at
		}
		switch {
		case visible:
			t.totals = append(t.totals, total{menu: at, count: count{float64(len(meals)), 1}, closed: !r.Open})
			o.countOrders(t, at, meals)
			o.countSegments(t, at, meals)
		case known && bought[r.ID].units > 0:
			o.countRevenue(t, at, revenue, bought[r.ID].units)
		}
		hidden = hidden || !visible
	}
	if hidden {
		t.countByMealIDs(turn.Meals[o.Self])
	} else {
		t.countEveryone()
	}
	return t
}

func (o *observer) countOrders(t *observedTurn, at int, meals []game.Meal) {
	menu := &t.menus[at]
	b, byOffer := breakdown{menu: at, counts: make([]float64, len(menu.groups))}, make([]float64, len(menu.offers))
	for _, meal := range meals {
		id := cmp.Or(o.DishID(meal.Request), meal.ServedDishID)
		if id == 0 && at == t.self { // reading every rival's requests would take longer than the fit
			id = o.DishID(o.ReadOrder(meal.Request).Dish)
		}
		if i := slices.IndexFunc(menu.offers, func(offer indexed.Offer) bool { return offer.Dish == id-1 }); i >= 0 {
			byOffer[i]++
			b.counts[menu.groupOf[i]]++
			b.sum++
			t.cheapest = min(t.cheapest, menu.groups[menu.groupOf[i]].rung)
		}
	}
	if b.sum == 0 || b.sum < legibleShare*float64(len(meals)) {
		return
	}
	if t.choices = append(t.choices, b); at == t.self {
		t.ownOrders = byOffer
	}
}

func (o *observer) countSegments(t *observedTurn, at int, meals []game.Meal) {
	if len(o.Profiles) == 0 {
		return
	}
	b := breakdown{menu: at, counts: make([]float64, segments)}
	for _, meal := range meals {
		segment, met := o.segments[meal.Customer]
		if !met {
			segment = segmentOf(o.Profiles[game.Fold(meal.Customer)])
			o.segments[meal.Customer] = segment
		}
		if segment >= 0 {
			b.counts[segment]++
			b.sum++
		}
	}
	if b.sum > 0 {
		t.labels = append(t.labels, b)
	}
}

// The segments of customers, by how freely they spend.
const (
	thrifty = iota
	middling
	lavish
	segments
)

// segmentOf is -1 for a profile that does not say.
func segmentOf(p game.Profile) int {
	switch p.Archetype {
	case game.Explorer:
		return thrifty
	case game.Family:
		return middling
	case game.Astrobaron, game.Sage:
		return lavish
	}
	return slices.Index([]game.Level{thrifty: game.High, middling: game.Medium, lavish: game.Low}, p.PriceSensitivity)
}

func (o *observer) countRevenue(t *observedTurn, at, revenue, units int) {
	var prices, needs float64
	for _, offer := range t.menus[at].offers {
		prices, needs = prices+float64(offer.Price), needs+float64(o.Dishes[offer.Dish].Units)
	}
	n := float64(len(t.menus[at].offers))
	all := total{menu: at, meanPrice: prices / n, portions: float64(units) * n / max(needs, 1)}
	all.count = count{clamp(float64(revenue)/all.meanPrice, 0, min(all.portions, mostCustomers)), revenueWeight}
	t.totals = append(t.totals, all)
}

// countEveryone adds up the totals. The sum has no weight of its own, and takes
// what the rivals' totals lose when the models fit them badly.
func (t *observedTurn) countEveryone() {
	sum := total{menu: everyone}
	for _, all := range t.totals {
		sum.seen += all.seen
	}
	if len(t.totals) > 1 {
		t.totals = append(t.totals, sum)
	}
}

// countByMealIDs estimates everyone's customers from the spread of our own
// meals' ids, which the server numbers in one sequence. Ids that follow one
// another with hardly a gap were numbered some other way.
func (t *observedTurn) countByMealIDs(meals []game.Meal) {
	const fewest = 5
	if len(meals) < fewest || t.self < 0 {
		return
	}
	byID := func(a, b game.Meal) int { return cmp.Compare(a.ID, b.ID) }
	n, span := float64(len(meals)), float64(slices.MaxFunc(meals, byID).ID-slices.MinFunc(meals, byID).ID)
	if all := span*(n+1)/(n-1) - 1; span >= n && all <= mostCustomers {
		t.totals = append(t.totals, total{menu: everyone, count: count{all, min(1, n*n/(2*all))}})
	}
}

// customers is how many came to a menu, if all of them were counted.
func (t *observedTurn) customers(menu int) (float64, bool) {
	for _, all := range t.totals {
		if all.menu == menu && menu >= 0 {
			return all.seen, all.meanPrice == 0 && !all.closed
		}
	}
	return 0, false
}

// rivals is the menus without ours.
func (t *observedTurn) rivals() []menuModel {
	if t.self < 0 {
		return t.menus
	}
	return slices.Delete(slices.Clone(t.menus), t.self, t.self+1)
}

// span is the part of a figure for all groups that belongs to one menu.
func (t *observedTurn) span(byGroup []float64, menu int) []float64 {
	return byGroup[t.first[menu]:t.first[menu+1]]
}

func (t *observedTurn) groups() int { return t.first[len(t.menus)] }

type purchases struct{ units, credits int }

func purchasesByBuyer(rows []game.BidRecord) map[int]purchases {
	bought := map[int]purchases{}
	for _, row := range rows {
		if history.Filled(row) {
			sum := bought[row.RestaurantID]
			bought[row.RestaurantID] = purchases{sum.units + row.Quantity, sum.credits + row.Quantity*row.Price}
		}
	}
	return bought
}
