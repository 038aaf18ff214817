package tournament

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

// bestFixed names the baseline that plays the best rule of a grid.
const bestFixed = "best-fixed"

// heats pick it by successive halving: the best so many rules so far play so
// many more seeds. That spends the matches on the rules that may win.
var heats = []struct{ rules, seeds int }{{len(grid), 1}, {24, 1}, {12, 2}, {6, 4}, {3, 6}}

var grid = func() (rules []string) {
	for _, dishes := range []string{"20", "80", "all"} {
		for price := 100; price <= 1000; price += 100 {
			rules = append(rules, fmt.Sprintf("fixed-%s-flat-%d", dishes, price))
		}
		for tenths := 24; tenths <= 80; tenths += 8 {
			rules = append(rules, fmt.Sprintf("fixed-%s-prestige-%g", dishes, float64(tenths)/10))
		}
	}
	return rules
}()

func heatMatches() (matches int) {
	for _, heat := range heats {
		matches += heat.rules * heat.seeds
	}
	return matches
}

// pickBestFixed plays the heats, on seeds far from those that are scored.
func (c Config) pickBestFixed(ctx context.Context) (string, error) {
	seed := uint64(3 << 62)
	if c.Seed >= 1<<63 {
		seed = 1 << 62
	}
	rules, totals := slices.Clone(grid), map[string]int{}
	for _, heat := range heats {
		rules = rules[:heat.rules]
		played, err := c.playAll(ctx, rules, seed, heat.seeds)
		if err != nil {
			return "", err
		}
		for i, matches := range played {
			for _, scores := range matches {
				totals[rules[i]] += scores[seat-1].profit
			}
		}
		slices.SortStableFunc(rules, func(a, b string) int { return cmp.Compare(totals[b], totals[a]) })
		seed += uint64(heat.seeds)
	}
	return rules[0], nil
}
