package demand

import (
	"cmp"
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Prices is the ladder on which thresholds are looked for and menus are priced.
// Its rungs are round numbers, about 6% apart where most trade is done.
var Prices = []int{
	1, 3, 8, 20, 30, 40, 50, 60, 70, 80, 90, 100, 110, 120, 130, 140, 150, 160, 170, 180, 190, 200, 210, 225, 240, 250, 265, 280,
	300, 315, 330, 350, 375, 400, 425, 450, 475, 500, 525, 550, 575, 600, 650, 700, 750, 800, 850, 900, 950, game.MaxPrice,
}

// Prices and prestige are measured from a middling dish, which keeps scores near 0.
const (
	usualPrice    = 300
	usualPrestige = 65
)

// Dish is what customers see of one item of a menu.
type Dish struct{ Price, Prestige int }

// Menu is a menu as the model sees it. Dishes of about the same price and
// prestige form a group, which makes a long menu as quick to judge as a short one.
type Menu struct {
	groups  []group // cheapest first
	groupOf []int   // by dish
	size    float64
	// These are logarithms of ratios to a middling dish's.
	prices   [summaries]float64
	prestige float64
	spread   float64 // of the mean price over that of the cheapest tenth
}

// group is dishes that customers see as alike. The logarithms are of ratios to a middling dish's.
type group struct {
	dishes, price         float64
	logPrice, logPrestige float64
	luxury                float64 // how much more than others the rich like these dishes
	appeal                float64 // its share of the menu's
}

// The ways in which customers may sum up a menu's prices in one figure.
const (
	meanPrice = iota
	medianPrice
	// meanAppeal counts a cheap dish for much more than a dear one, down to a floor.
	meanAppeal
	// baitAppeal has no floor, so that a few dishes at 1 draw a crowd.
	baitAppeal
	lowestPrice
	highestPrice
	summaries
)

const (
	// Below priceFloor the recorded customers did not seem to find a dish any cheaper.
	priceFloor = 45
	// appealElasticity is how a dish's appeal falls with its price.
	appealElasticity = 0.7
)

// rungs is the first rung of Prices at or above each price.
var rungs = func() (rungs [game.MaxPrice + 1]int) {
	for price := range rungs {
		rungs[price], _ = slices.BinarySearch(Prices, price)
	}
	return rungs
}()

// NewMenu sums up a menu that has at least one dish, and prices that the game takes.
func NewMenu(dishes []Dish) *Menu {
	const bands, bandWidth = 3, 17 // of prestige
	m := &Menu{groupOf: make([]int, len(dishes)), size: float64(len(dishes))}
	cells := make([]struct{ dishes, price, prestige, group int }, len(Prices)*bands)
	for i, d := range dishes {
		m.groupOf[i] = rungs[d.Price]*bands + min(max(d.Prestige/bandWidth-3, 0), bands-1)
		c := &cells[m.groupOf[i]]
		c.dishes, c.price, c.prestige = c.dishes+1, c.price+d.Price, c.prestige+min(max(d.Prestige, 1), 200)
	}
	var used []int
	for i, c := range cells {
		if c.dishes > 0 {
			used = append(used, i)
		}
	}
	slices.SortStableFunc(used, func(a, b int) int {
		return cmp.Compare(cells[a].price*cells[b].dishes, cells[b].price*cells[a].dishes)
	})
	for at, i := range used {
		c, n := &cells[i], float64(cells[i].dishes)
		price, prestige := float64(c.price)/n, float64(c.prestige)/n
		c.group, m.prestige = at, m.prestige+prestige*n/m.size
		m.groups = append(m.groups, group{dishes: n, price: price, logPrice: logPrice(price), logPrestige: math.Log(prestige / usualPrestige)})
	}
	for i, cell := range m.groupOf {
		m.groupOf[i] = cells[cell].group
	}
	m.prestige = math.Log(m.prestige / usualPrestige)
	m.sumUpPrices()
	return m
}

func logPrice(price float64) float64 { return math.Log(price / usualPrice) }

func (m *Menu) sumUpPrices() {
	floor := logPrice(priceFloor)
	var mean, appeal, bait, below float64
	for i := range m.groups {
		g := &m.groups[i]
		share := g.dishes / m.size
		g.luxury = math.Exp(0.4*max(g.logPrice, floor) + 0.8*g.logPrestige)
		mean += share * g.price
		g.appeal = share * math.Exp(-appealElasticity*max(g.logPrice, floor))
		appeal += g.appeal
		bait += share * math.Exp(-appealElasticity*g.logPrice)
		if below <= m.size/2 {
			m.prices[medianPrice] = max(g.logPrice, floor)
		}
		m.spread -= max(g.logPrice, floor) * min(g.dishes, max(0, m.size/10-below)) / (m.size / 10)
		below += g.dishes
	}
	for i := range m.groups {
		m.groups[i].appeal /= appeal
	}
	m.prices[meanPrice] = max(logPrice(mean), floor)
	m.spread += m.prices[meanPrice]
	m.prices[meanAppeal] = -math.Log(appeal) / appealElasticity
	m.prices[baitAppeal] = -math.Log(bait) / appealElasticity
	m.prices[lowestPrice] = max(m.groups[0].logPrice, floor)
	m.prices[highestPrice] = max(m.groups[len(m.groups)-1].logPrice, floor)
}

// The features of a menu. Its score is their sum, each times a weight that is learnt.
const (
	bySize       = iota // the logarithm of the number of dishes
	byLongSize          // the same, beyond 40 dishes, where more may stop helping
	byDishes            // their number, in hundreds
	byPrice             // the logarithm of the summary price
	byCredits           // that price itself
	byHighPrice         // the logarithm, above a middling price only
	byLowPrice          // and below one, where customers may distrust a bargain
	byPrestige          // the logarithm of the mean
	byReputation        // its logarithm
	byOurs              // 1 for our own menu, which customers may like for no reason that we see
	byLevel             // always 1, which matters only if scores saturate
	features
)

// reputationOffset keeps a restaurant with no reputation from having no customers.
const reputationOffset = 10

func logReputation(reputation int) float64 {
	return math.Log(float64(min(max(reputation, 0), 100)+reputationOffset) / (100 + reputationOffset))
}

func (m *Menu) features(summary int, logReputation float64, ours bool) [features]float64 {
	size, price := math.Log(m.size/40), m.prices[summary]
	x := [features]float64{
		bySize: size, byLongSize: max(size, 0), byDishes: m.size/100 - 0.4,
		byPrice: price, byCredits: math.Exp(price) - 1, byHighPrice: max(price, 0), byLowPrice: max(-price, 0),
		byPrestige: m.prestige, byReputation: logReputation, byLevel: 1,
	}
	if ours {
		x[byOurs] = 1
	}
	return x
}

// place is where a menu lies among others, in units within which they draw much the same.
type place [5]float64

func (m *Menu) place() place {
	return place{m.prices[meanPrice] / 0.6, math.Log(m.size) / 1.3, (m.prices[meanPrice] - m.prices[baitAppeal]) / 0.4, m.prestige / 0.3, m.spread / 0.8}
}

// Similarity is 1 for equal menus, and falls towards 0 as they differ in price, size or shape.
func (m *Menu) Similarity(other *Menu) float64 { return m.place().similarity(other.place()) }

// similarity is Matérn's kernel, which allows a sharper turn than a bell curve does.
func (p place) similarity(other place) float64 {
	square := 0.0
	for i := range p {
		square += (p[i] - other[i]) * (p[i] - other[i])
	}
	distance := math.Sqrt(3 * square)
	return (1 + distance) * math.Exp(-distance)
}

// matches reports whether no customer would tell two menus apart.
func (m *Menu) matches(other *Menu) bool {
	near := func(a, b, within float64) bool { return math.Abs(a-b) < within }
	return m == other || near(m.size/other.size, 1, 0.06) && near(m.prestige, other.prestige, 0.02) &&
		slices.EqualFunc(m.prices[:], other.prices[:], func(a, b float64) bool { return near(a, b, 0.02) })
}
