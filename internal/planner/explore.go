package planner

import "slices"

// probeCost is the most of a turn's expected value that trying prices may cost.
const probeCost = 0.015

// probeSteps is how far prices are tried from the best known, in rungs, turn by turn.
var probeSteps = [...]int{-5, +3, -rungs, +6}

// explore moves a few dishes to prices that do not look best, since only the
// orders that they get can show otherwise.
func (p *Planner) explore(menu []offer, stock indexedStock, value float64) []offer {
	if p.probe == 0 {
		return menu
	}
	for _, every := range []int{8, 24, 72} {
		trial := slices.Clone(menu)
		for j := every / 2; j < len(trial); j += every {
			trial[j].price = p.price(trial[j].dish, clamp(nearestRung(trial[j].price)+p.probe, p.cheapest, rungs-1))
		}
		if p.simulate(trial, stock).value >= (1-probeCost)*value {
			return trial
		}
	}
	return menu
}

// cheapestRung allows prices some way below the lowest that anyone was seen to order at.
func cheapestRung(observedTurns []observedTurn) int {
	const (
		firstFloor = 100 // the recordings say little about cheaper menus
		reach      = 5   // rungs
	)
	cheapest := nearestRung(firstFloor)
	for _, e := range observedTurns {
		cheapest = min(cheapest, e.cheapest-reach)
		// Where nobody came at all, even the cheapest dish on offer may have been too dear.
		if e.cheapest == rungs-1 && len(e.prices) > 0 {
			cheapest = min(cheapest, nearestRung(int(slices.Min(e.prices)))-2*reach)
		}
	}
	return max(cheapest, 0)
}
