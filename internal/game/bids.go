package game

import (
	"cmp"
	"slices"
)

// FitBids brings bids inside the limits and a budget. It is the one way in which
// bids are cut, and it leaves alone any that fit.
//
// Half of a recipe is worth nothing. So, given the dishes that the bids are for,
// best first, it keeps whole portions of them. Without any, every quantity
// shrinks by the same factor.
func (l Limits) FitBids(bids []Bid, budget int, dishes ...Recipe) []Bid {
	var fitted []Bid
	lot := max(l.LotSize, 1)
	for _, bid := range bids {
		if bid.Quantity > 0 && l.AllowsIngredient(bid.Ingredient) {
			bid.Price = atMost(max(bid.Price, l.MinBid, 1), l.MaxBid)
			bid.Quantity = roundDown(atMost(roundUp(bid.Quantity, lot), l.MaxQuantity), lot)
			fitted = append(fitted, bid)
		}
	}
	budget, rows := max(0, atMost(budget, l.MaxSpend)), atMost(len(fitted), l.MaxBidRows)
	if BidCost(fitted) > budget || len(fitted) > rows {
		wanted := BidStock(fitted)
		dishes = slices.DeleteFunc(slices.Clone(dishes), func(dish Recipe) bool {
			return len(dish.Ingredients.Names()) == 0 || !l.AllowsRecipe(dish) || !wanted.Covers(dish.Ingredients)
		})
		if len(dishes) > 0 {
			keepWholePortions(fitted, dishes, budget, rows, lot)
		} else {
			fitted = largest(fitted, rows)
			shrink(fitted, budget, lot)
		}
	}
	return slices.DeleteFunc(fitted, func(bid Bid) bool { return bid.Quantity == 0 })
}

func largest(bids []Bid, rows int) []Bid {
	if len(bids) > rows {
		slices.SortStableFunc(bids, func(a, b Bid) int { return cmp.Compare(b.Quantity, a.Quantity) })
	}
	return bids[:rows]
}

// keepWholePortions cuts the quantities to one portion of each dish in turn, round
// by round, while the budget and the rows last. Only what is left over after every
// portion goes on the rest of the bids.
func keepWholePortions(bids []Bid, dishes []Recipe, budget, rows, lot int) {
	prices, spare, used := map[string]int{}, BidStock(bids), Stock{}
	for _, bid := range bids {
		prices[bid.Ingredient] = max(prices[bid.Ingredient], bid.Price)
	}
	short := false
	for len(dishes) > 0 {
		dishes = slices.DeleteFunc(dishes, func(dish Recipe) bool {
			if !spare.Covers(dish.Ingredients) {
				return true
			}
			var more []Bid // what one more portion adds
			newRows := 0
			for name, quantity := range dish.Ingredients {
				more = append(more, Bid{name, prices[name], roundUp(used[name]+quantity, lot) - roundUp(used[name], lot)})
				if used[name] == 0 {
					newRows++
				}
			}
			if BidCost(more) > budget || len(used)+newRows > rows {
				short = true
				return true
			}
			budget -= BidCost(more)
			used.Add(dish.Ingredients, 1)
			spare.Add(dish.Ingredients, -1)
			return false
		})
	}
	rest := slices.Clone(bids)
	for i, bid := range bids {
		bids[i].Quantity = min(roundUp(used[bid.Ingredient], lot), bid.Quantity)
		used[bid.Ingredient] = max(used[bid.Ingredient]-bids[i].Quantity, 0) // an ingredient may have several rows
		if rest[i].Quantity -= bids[i].Quantity; bids[i].Quantity == 0 && len(bids) > rows {
			rest[i].Quantity = 0
		}
	}
	if cost := BidCost(rest); !short && cost > 0 {
		share := min(float64(budget)/float64(cost), 1)
		for i := range bids {
			bids[i].Quantity += roundDown(int(share*float64(rest[i].Quantity)), lot)
		}
	}
}

// shrink scales the quantities of bids that cost more than the budget.
func shrink(bids []Bid, budget, lot int) {
	cost := BidCost(bids)
	if cost <= budget {
		return
	}
	// Large lots would round most rows to nothing, so each keeps one if that can be paid for.
	kept, keptCost := lot, 0
	for _, bid := range bids {
		keptCost += lot * bid.Price
	}
	if lot == 1 || keptCost > budget {
		kept, keptCost = 0, 0
	}
	for i, bid := range bids {
		bids[i].Quantity = kept + roundDown(int(float64(bid.Quantity-kept)*float64(budget-keptCost)/float64(cost-keptCost)), lot)
	}
	// Rounding down must not empty every row of one unit.
	left := budget - BidCost(bids)
	for i, bid := range bids {
		if bid.Quantity == 0 && lot*bid.Price <= left {
			bids[i].Quantity, left = lot, left-lot*bid.Price
		}
	}
}

// atMost applies an upper bound, if there is one.
func atMost(value, bound int) int {
	if bound > 0 {
		return min(value, bound)
	}
	return value
}
