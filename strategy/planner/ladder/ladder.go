// Package ladder is the discrete prices that the planner searches over. Each is a rung.
package ladder

import (
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Prices are about 7% apart where most trade is done.
var Prices = [...]int{
	1, 2, 4, 7, 12, 18, 26, 35, 45, 55, 65, 75, 85, 95, 105, 115, 125, 135, 145, 155, 168, 180, 195, 210, 225, 240,
	260, 280, 300, 320, 345, 370, 395, 425, 455, 490, 525, 565, 605, 650, 700, 750, 805, 865, 930, game.MaxPrice,
}

// Rungs is how many prices there are, and Top the rung of the highest.
const (
	Rungs = len(Prices)
	Top   = Rungs - 1
)

// Logs is the logarithm of each price.
var Logs = func() (logs [Rungs]float64) {
	for rung, price := range Prices {
		logs[rung] = math.Log(float64(price))
	}
	return logs
}()

// Legal moves a price to the nearest that the game takes.
func Legal(price int) int { return min(max(price, 1), game.MaxPrice) }

// Straddle places a price at or above one rung, part of the way to the next.
func Straddle(price int) (rung int, part float64) {
	price = Legal(price)
	rung, exact := slices.BinarySearch(Prices[:], price)
	if exact {
		return rung, 0
	}
	return rung - 1, float64(price-Prices[rung-1]) / float64(Prices[rung]-Prices[rung-1])
}

// Nearest is the rung closest to a price.
func Nearest(price int) int {
	rung, part := Straddle(price)
	return rung + int(math.Round(part))
}
