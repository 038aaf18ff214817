package planner

import (
	"math"
)

// The opening menu was among the best of those tried in a first turn over many
// drawn worlds. Its prices are far apart, so that customers on any budget find
// something, and their orders show where the budgets lie.
const (
	openingDishes   = 100
	openingCheapest = 150.0
	openingDearest  = 680.0
	// openingSkew puts most of the prices nearer to the cheapest.
	openingSkew = 1.5
)

// openingMenu prices the best dishes in the order of their prestige.
func (p *Planner) openingMenu(ranked []int) (menu []offer) {
	dishes := p.catalogue.finestFirst(ranked[:min(len(ranked), openingDishes)])
	for i, dish := range dishes {
		height := math.Pow(1-(float64(i)+0.5)/float64(len(dishes)), openingSkew)
		menu = append(menu, offer{dish, p.price(dish, int(openingCheapest*math.Pow(openingDearest/openingCheapest, height)))})
	}
	return menu
}
