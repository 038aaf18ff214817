package config

import "fmt"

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
