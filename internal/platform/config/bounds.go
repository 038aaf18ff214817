package config

import (
	"fmt"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// operatorSources names the operator as the source of every bound that is set.
func operatorSources(bounds game.Limits) map[string]game.LimitSource {
	keys := slices.Concat(bounds.BannedDishes, bounds.BannedIngredients)
	for _, bound := range game.Bounds {
		if *bound.Of(&bounds) > 0 {
			keys = append(keys, bound.Name)
		}
	}
	if len(keys) == 0 {
		return nil
	}
	sources := map[string]game.LimitSource{}
	for _, key := range keys {
		sources[key] = game.FromOperator
	}
	return sources
}

// contradictions finds the pairs of bounds that nothing could satisfy.
func (l *Loaded) contradictions() (problems []Problem) {
	check := func(lower string, least int, upper string, most int) {
		if most > 0 && least > most {
			problems = append(problems, Problem{lower, l.origin(lower),
				fmt.Sprintf("%d is above %s, which is %d (%s); change one of the two", least, upper, most, l.origin(upper))})
		}
	}
	check("MIN_PRICE", l.Bounds.MinPrice, "MAX_PRICE", l.Bounds.MaxPrice)
	check("MIN_BID", l.Bounds.MinBid, "MAX_BID", l.Bounds.MaxBid)
	return problems
}
