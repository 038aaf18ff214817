package planner

import "math"

// menuModel is a restaurant as customers see it.
type menuModel struct {
	groups                 []dishGroup // cheapest first
	logSize, logReputation float64
}

// dishGroup is dishes of one menu that are alike enough to count as one.
type dishGroup struct {
	rung     int
	dishes   float64
	price    float64
	logPrice float64 // of the ratio to usualPrice
	traits
}

const (
	fullReputation = 100
	// fameOffset keeps a restaurant with no reputation left in business, as the recorded ones were.
	reputationOffset = 10
)

func logReputation(reputation int) float64 {
	return math.Log(float64(clamp(reputation, 0, fullReputation)+reputationOffset) / (fullReputation + reputationOffset))
}

// groupDishes groups a menu by rung, and then into quick and slow, humble and grand.
func groupDishes(p *indexedCatalogue, offers []offer, reputation int) (menuModel, map[int]int) {
	const kinds = 4
	var sums [rungs * kinds]dishGroup
	groupOf := make(map[int]int, len(offers))
	for _, o := range offers {
		d, key := &p.dishes[o.dish], nearestRung(o.price)*kinds
		if d.wait > 0 {
			key++
		}
		if d.prestige > 0 {
			key += 2
		}
		sum := &sums[key]
		sum.dishes, sum.price = sum.dishes+1, sum.price+float64(o.price)
		sum.prestige, sum.wait = sum.prestige+d.prestige, sum.wait+d.wait
		groupOf[o.dish] = key
	}
	s := menuModel{logSize: math.Log(float64(len(offers))), logReputation: logReputation(reputation)}
	var position [rungs * kinds]int
	for key, sum := range sums {
		if n := sum.dishes; n > 0 {
			position[key] = len(s.groups)
			s.groups = append(s.groups, dishGroup{key / kinds, n, sum.price / n, math.Log(sum.price/n) - logUsualPrice, traits{sum.prestige / n, sum.wait / n}})
		}
	}
	for dish, key := range groupOf {
		groupOf[dish] = position[key]
	}
	return s, groupOf
}

// priorRivalMenus stands in for rivals that have not been seen yet: one very long
// menu and a dozen short ones, as in the recordings.
func priorRivalMenus() []menuModel {
	menus := []menuModel{flatMenuModel(280, 340)}
	for i := range 12 {
		menus = append(menus, flatMenuModel(20, 100+40*i))
	}
	return menus
}

func flatMenuModel(dishes float64, price int) menuModel {
	rung := nearestRung(price)
	return menuModel{logSize: math.Log(dishes), groups: []dishGroup{groupAtRung(rung, dishes)}}
}

func groupAtRung(rung int, dishes float64) dishGroup {
	return dishGroup{rung: rung, dishes: dishes, price: float64(ladder[rung]), logPrice: logLadder[rung] - logUsualPrice}
}
