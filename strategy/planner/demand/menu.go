package demand

import (
	"math"

	"github.com/brigata-di-cucina/cucina/strategy/planner/history"
	"github.com/brigata-di-cucina/cucina/strategy/planner/indexed"
	"github.com/brigata-di-cucina/cucina/strategy/planner/ladder"
)

// A middling menu. Measuring from it keeps every utility near 0.
const (
	usualPrice = 300
	usualSize  = 30
)

var logUsualPrice = math.Log(usualPrice)

// ReputationOffset keeps a restaurant with no reputation left in business, as the recorded ones were.
const ReputationOffset = 10

// menuModel is a restaurant as customers see it.
type menuModel struct {
	groups []dishGroup // cheapest first
	features
	// Of a menu that was seen: its dishes, and the group of each.
	offers  []indexed.Offer
	groupOf []int
}

// dishGroup is dishes of one menu that are alike enough to count as one.
type dishGroup struct {
	*Dishes
	rung     int
	count    float64
	price    float64
	logPrice float64 // of the ratio to usualPrice
}

// Dishes is some dishes that share a price, with their mean traits.
type Dishes struct {
	Members []int
	indexed.Traits
	topPrestige float64
}

// NewDishes sums up the dishes at the given positions.
func NewDishes(c *indexed.Catalogue, members []int) *Dishes {
	d, n := &Dishes{Members: members, topPrestige: math.Inf(-1)}, float64(len(members))
	for _, j := range members {
		t := &c.Dishes[j].Traits
		d.Prestige, d.LogPrestige, d.LogWait = d.Prestige+t.Prestige/n, d.LogPrestige+t.LogPrestige/n, d.LogWait+t.LogWait/n
		d.topPrestige = max(d.topPrestige, t.Prestige)
	}
	return d
}

// newMenuModel groups a menu by rung, then by prestige, then into quick and slow.
func newMenuModel(c *indexed.Catalogue, offers []indexed.Offer, reputation int) menuModel {
	const grades, kinds = 5, 2 * 5
	var members [ladder.Rungs * kinds][]int
	var prices, position [ladder.Rungs * kinds]int
	m := menuModel{offers: offers, groupOf: make([]int, len(offers))}
	for i, o := range offers {
		d := &c.Dishes[o.Dish]
		key := ladder.Nearest(o.Price)*kinds + 2*min(max(int((d.Prestige+0.28)/0.15), 0), grades-1)
		if d.LogWait > 0 {
			key++
		}
		members[key], prices[key], m.groupOf[i] = append(members[key], o.Dish), prices[key]+o.Price, key
	}
	for key := range members {
		if n := float64(len(members[key])); n > 0 {
			price := float64(prices[key]) / n
			position[key] = len(m.groups)
			m.groups = append(m.groups, dishGroup{NewDishes(c, members[key]), key / kinds, n, price, math.Log(price) - logUsualPrice})
		}
	}
	for i, key := range m.groupOf {
		m.groupOf[i] = position[key]
	}
	m.summarise(reputation)
	return m
}

// A feature is one way to sum up a menu. Each is near 0 for a middling one.
type feature int

const (
	logSize    feature = iota
	cappedSize         // up to 100 dishes, in hundreds
	logReputation
	meanPrestige
	topPrestige
	meanLogWait

	meanPrice // in thousands, as are the other plain prices
	logMeanPrice
	meanLogPrice
	medianPrice
	logMedianPrice
	minPrice
	logMinPrice
	logMaxPrice
	priceSpread   // logMeanPrice less meanLogPrice
	logMarkup     // mean price over mean prestige
	logMeanAppeal // prestige over the root of price
	logMeanValue  // prestige over price
	logBestValue
	bestSurplus // the most by which a dish's prestige outweighs its price

	featureCount
)

type features [featureCount]float64

// summarise works out the features of a menu that has dishes.
func (m *menuModel) summarise(reputation int) {
	const creditsPerPrestige = 5
	f := features{topPrestige: math.Inf(-1), logBestValue: math.Inf(-1), bestSurplus: math.Inf(-1)}
	var size, price, appeal, value float64
	for i := range m.groups {
		size += m.groups[i].count
	}
	median, below := &m.groups[0], 0.0
	for i := range m.groups {
		g := &m.groups[i]
		share, prestige := g.count/size, 1+g.Prestige/0.6
		if below < 0.5 {
			median = g
		}
		below, price = below+share, price+share*g.price
		appeal, value = appeal+share*prestige*math.Sqrt(usualPrice/g.price), value+share*prestige*usualPrice/g.price
		f[meanPrestige] += share * g.Prestige
		f[meanLogWait] += share * g.LogWait
		f[meanLogPrice] += share * g.logPrice
		f[topPrestige] = max(f[topPrestige], g.topPrestige)
		f[logBestValue] = max(f[logBestValue], g.LogPrestige-g.logPrice)
		f[bestSurplus] = max(f[bestSurplus], g.topPrestige-(g.price-usualPrice)/(100*creditsPerPrestige))
	}
	cheapest, thousands := &m.groups[0], func(price float64) float64 { return (price - usualPrice) / 1000 }
	f[logSize], f[cappedSize] = math.Log(size/usualSize), (min(size, 100)-usualSize)/100
	f[logReputation] = math.Log(float64(min(max(reputation, 0), history.FullReputation)+ReputationOffset) / (history.FullReputation + ReputationOffset))
	f[meanPrice], f[logMeanPrice] = thousands(price), math.Log(price)-logUsualPrice
	f[medianPrice], f[logMedianPrice] = thousands(median.price), median.logPrice
	f[minPrice], f[logMinPrice], f[logMaxPrice] = thousands(cheapest.price), cheapest.logPrice, m.groups[len(m.groups)-1].logPrice
	f[priceSpread], f[logMarkup] = f[logMeanPrice]-f[meanLogPrice], f[logMeanPrice]-math.Log1p(f[meanPrestige]/0.6)
	f[logMeanAppeal], f[logMeanValue] = math.Log(appeal), math.Log(value)
	m.features = f
}

// priorRivalMenus stands in for rivals that have not been seen yet. As in the
// recordings there is one menu of everything, a long cheap one, a long dear
// one and a dozen short ones, all priced by prestige.
func priorRivalMenus(c *indexed.Catalogue) []menuModel {
	var menus []menuModel
	add := func(size int, markup float64) {
		offers := make([]indexed.Offer, min(size, len(c.Dishes)))
		for i := range offers {
			j := (i*len(c.Dishes)/len(offers) + len(menus)) % len(c.Dishes)
			offers[i] = indexed.Offer{Dish: j, Price: ladder.Legal(int(markup * float64(c.Recipes()[j].Prestige)))}
		}
		if len(offers) > 0 {
			menus = append(menus, newMenuModel(c, offers, history.FullReputation))
		}
	}
	add(len(c.Dishes), 5.3)
	add(110, 2.5)
	add(60, 10)
	for i := range 12 {
		add(4+i*7%20, 1.6+0.45*float64(i))
	}
	return menus
}
