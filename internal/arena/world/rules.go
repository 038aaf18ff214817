package world

import (
	"math"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// idealPriceWidth is the standard deviation of the ideal-point curve, in log price.
const idealPriceWidth = 0.35

// appeal is how much one dish attracts the segment.
func (t *Taste) appeal(dish *game.Recipe, price int) float64 {
	if t.Rule == Surplus || t.Rule == Craving {
		// A logit of what the dish is worth less what it costs, in hundreds of
		// credits. The bounds keep any sum of them finite and above zero.
		return math.Exp(min(200, max(-200, t.Price*(t.Markup*float64(dish.Prestige)-float64(price))/100)))
	}
	return math.Exp(t.Prestige*logOf(dish.Prestige) - t.Price*logOf(price) - t.Haste*logOf(dish.PreparationTimeMs))
}

func logOf(n int) float64 { return math.Log(float64(max(1, n))) }

// scale is the part of a menu's score that does not depend on the customer.
func (t *Taste) scale(m *menuView) float64 {
	fame := math.Pow(float64(m.reputation+10)/110, t.Reputation)
	switch t.Rule {
	case Curve: // size^Size × the mean appeal of the dishes
		return fame * (math.Pow(m.size, t.Size-1) * (m.size / float64(len(m.dishes))))
	case Power: // a multiplicative model of the menu's summaries
		return fame * math.Pow(m.size, t.Size) * math.Pow(m.prestige, t.Prestige) / (math.Pow(m.price, t.Price) * math.Pow(max(1, m.seconds), t.Haste))
	case Logit: // a multinomial logit, linear in the menu's summaries
		return math.Exp(min(200, t.Size*m.size/100-t.Price*m.price/1000+t.Prestige*m.prestige/100-t.Haste*m.seconds/10+t.Reputation*float64(m.reputation)/100))
	default:
		return fame
	}
}

// score is how much a menu attracts one customer. It is 0 if they would not go.
func (t *Taste) score(m *menuView, c *Customer) float64 {
	dishes := m.acceptable(t, c)
	if len(dishes) == 0 || len(m.dishes) < t.MinDishes || m.prestige < t.MinPrestige || t.MaxPrice > 0 && m.price > t.own(t.MaxPrice, c) {
		return 0
	}
	score, appeal := m.scale, dishes[len(dishes)-1].appealUpTo
	switch t.Rule {
	case Curve, Craving:
		score *= appeal
	case Surplus: // a nested logit, with a nest for each restaurant
		score *= math.Pow(appeal, min(1, max(0, t.Size)))
	case Bargains:
		score *= t.bargains(dishes, c)
	default:
	}
	if t.IdealPrice > 0 {
		distance := math.Log(m.price/t.own(t.IdealPrice, c)) / idealPriceWidth
		score *= math.Exp(-distance * distance / 2)
	}
	return score
}

// bargains scores a menu by how many of its dishes are fairly priced.
func (t *Taste) bargains(dishes []pricedDish, c *Customer) float64 {
	count := 0.0
	for _, dish := range dishes {
		if t.isBargain(dish, c) {
			count++
		}
	}
	if count == 0 {
		return 0
	}
	return math.Pow(count, t.Size)
}

func (t *Taste) isBargain(dish pricedDish, c *Customer) bool {
	return float64(dish.price) <= t.own(t.Markup, c)*float64(dish.Prestige)
}

// adjustment is the effects that any rule may have on top: choice overload,
// loss aversion around the going price, and herding on the last turn's crowd.
func (t *Taste) adjustment(m *menuView, goingPrice float64, lastCrowd int) float64 {
	return math.Exp(-t.Overload*float64(len(m.dishes))/100) *
		math.Pow(max(1, m.price/goingPrice), -t.LossAversion) *
		math.Pow(float64(1+lastCrowd), t.Herding)
}

// shareCravings turns each dish's appeal into the chance that a customer goes
// there for it. They crave any recipe of the catalogue with equal chance, and
// choose among the restaurants that list it, or stay at home.
func shareCravings(menus []menuView, recipes int) {
	total := map[*game.Recipe]float64{}
	for _, m := range menus {
		for _, dish := range m.dishes {
			total[dish.Recipe] += dish.appeal
		}
	}
	for _, m := range menus {
		for i, dish := range m.dishes {
			m.dishes[i].appeal /= (1 + total[dish.Recipe]) * float64(recipes)
		}
	}
}
