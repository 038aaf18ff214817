package game

import "slices"

// Median is the middle value, or the mean of the middle two rounded down. It is
// 0 for no values.
func Median(values []int) int {
	if len(values) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// Prices lists the menu's prices, in its order.
func (m Menu) Prices() []int {
	prices := make([]int, len(m))
	for i, item := range m {
		prices[i] = item.Price
	}
	return prices
}
