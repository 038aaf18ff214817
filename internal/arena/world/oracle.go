package world

import (
	"gonum.org/v1/gonum/floats"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Demand returns the orders that each item of a menu would get on average, among
// the given rivals. It is exact only for customers who pick in proportion to a curve.
func (w *World) Demand(c Conditions, rivals []Offer, reputation int) func(game.Menu) []float64 {
	const levels = 12 // of wealth, within a segment
	var customers [levels]Customer
	for level := range customers {
		customers[level].wealth = float64(2*level+1)/levels - 1
	}
	others, shares := make([][levels]float64, len(c.Tastes)), c.shares()
	for segment, set := range w.choiceSets(c, rivals) {
		for level := range customers {
			others[segment][level] = set.StayHome
			for i := range set.menus {
				others[segment][level] += set.score(&set.menus[i], &customers[level])
			}
		}
	}
	return func(menu game.Menu) []float64 {
		byDish := map[string]float64{}
		for segment, set := range w.choiceSets(c, []Offer{{menu, reputation}}) {
			own, each := &set.menus[0], c.Customers*shares[segment]/floats.Sum(shares)/levels
			for level := range customers {
				score := set.score(own, &customers[level])
				if score == 0 {
					continue
				}
				dishes, before := own.acceptable(set.Taste, &customers[level]), 0.0
				perWeight := each * score / (score + others[segment][level]) / dishes[len(dishes)-1].ordersUpTo
				for _, dish := range dishes {
					byDish[dish.Name] += perWeight * (dish.ordersUpTo - before)
					before = dish.ordersUpTo
				}
			}
		}
		orders := make([]float64, len(menu))
		for i, item := range menu {
			orders[i] = byDish[item.Name]
		}
		return orders
	}
}
