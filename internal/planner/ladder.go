package planner

import (
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// ladder is the prices that the planner thinks in, about 7% apart where most
// trade is done.
var ladder = [...]int{
	1, 2, 4, 7, 12, 18, 26, 35, 45, 55, 65, 75, 85, 95, 105, 115, 125, 135, 145, 155, 168, 180, 195, 210, 225, 240,
	260, 280, 300, 320, 345, 370, 395, 425, 455, 490, 525, 565, 605, 650, 700, 750, 805, 865, 930, game.MaxPrice,
}

const rungs = len(ladder)

// byRung holds a figure for each price of the ladder.
type byRung [rungs]float64

var logLadder = func() (logs byRung) {
	for rung, price := range ladder {
		logs[rung] = math.Log(float64(price))
	}
	return logs
}()

func legalPrice(price int) int { return min(max(price, 1), game.MaxPrice) }

// straddle places a price at or above one rung, part of the way to the next.
func straddle(price int) (rung int, part float64) {
	price = legalPrice(price)
	rung, exact := slices.BinarySearch(ladder[:], price)
	if exact {
		return rung, 0
	}
	return rung - 1, float64(price-ladder[rung-1]) / float64(ladder[rung]-ladder[rung-1])
}

func nearestRung(price int) int {
	rung, part := straddle(price)
	return rung + int(math.Round(part))
}

func clamp[T int | float64](value, low, high T) T { return min(max(value, low), high) }
