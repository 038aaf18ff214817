package planner

import "math"

// stall is a restaurant as customers see it.
type stall struct {
	shelves          []shelf // cheapest first
	logSize, logFame float64
}

// shelf is dishes of one menu that are alike enough to count as one.
type shelf struct {
	rung     int
	dishes   float64
	price    float64
	logPrice float64 // of the ratio to usualPrice
	traits
}

const (
	fullReputation = 100
	// fameOffset keeps a restaurant with no reputation left in business, as the recorded ones were.
	fameOffset = 10
)

func logFame(reputation int) float64 {
	return math.Log(float64(clamp(reputation, 0, fullReputation)+fameOffset) / (fullReputation + fameOffset))
}

// shelve groups a menu by rung, and then into quick and slow, humble and grand.
func shelve(p *pantry, offers []offer, reputation int) (stall, map[int]int) {
	const kinds = 4
	var sums [rungs * kinds]shelf
	shelfOf := make(map[int]int, len(offers))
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
		shelfOf[o.dish] = key
	}
	s := stall{logSize: math.Log(float64(len(offers))), logFame: logFame(reputation)}
	var position [rungs * kinds]int
	for key, sum := range sums {
		if n := sum.dishes; n > 0 {
			position[key] = len(s.shelves)
			s.shelves = append(s.shelves, shelf{key / kinds, n, sum.price / n, math.Log(sum.price/n) - logUsualPrice, traits{sum.prestige / n, sum.wait / n}})
		}
	}
	for dish, key := range shelfOf {
		shelfOf[dish] = position[key]
	}
	return s, shelfOf
}

// usualStreet stands in for rivals that have not been seen yet: one very long
// menu and a dozen short ones, as in the recordings.
func usualStreet() []stall {
	street := []stall{flatStall(280, 340)}
	for i := range 12 {
		street = append(street, flatStall(20, 100+40*i))
	}
	return street
}

func flatStall(dishes float64, price int) stall {
	rung := nearestRung(price)
	return stall{logSize: math.Log(dishes), shelves: []shelf{rungShelf(rung, dishes)}}
}

func rungShelf(rung int, dishes float64) shelf {
	return shelf{rung: rung, dishes: dishes, price: float64(ladder[rung]), logPrice: logLadder[rung] - logUsualPrice}
}
