package limits

import (
	"cmp"
	"slices"
)

// outwards is the direction in which a bound allows more.
func (d dimension) outwards() int {
	if d == minPrice || d == minRows {
		return -1
	}
	return 1
}

// relax widens one bound of an accepted candidate as far as the server allows.
func (s *search) relax(c candidate, d dimension) candidate {
	switch {
	case c.bounds[d] == 0:
		return c
	case d == step:
		if free := c.with(step, 0); s.form.same(c, free) || s.accepts(free) {
			return free
		}
		return c
	case d == maxRows:
		return s.relaxRows(c)
	case d == maxQuantity:
		// One row cannot be refused for what all of them cost, which is tested next.
		alone := c.with(maxRows, 1).with(maxSpend, 0)
		c = c.with(maxSpend, cmp.Or(c.bounds[maxSpend], cost(s.form.fit(c))))
		return c.with(d, s.widest(alone, d))
	case d == maxSpend:
		if c = c.with(d, s.widest(c, d)); c.bounds[d] == 0 {
			return c
		}
		return c.with(d, cost(s.form.fit(c))) // which whole units may leave a little under the bound
	}
	return c.with(d, s.widest(c, d))
}

// relaxRows tells a limit on the number of rows from a row that is refused for its name.
func (s *search) relaxRows(c candidate) candidate {
	for !s.over {
		all := c.with(maxRows, 0)
		if s.form.same(c, all) || s.accepts(all) {
			all.first = 0
			return all
		}
		named := slices.DeleteFunc(s.form.bansNamed(s.Refusal), func(b ban) bool { return s.form.same(all, all.banning(b)) })
		if len(named) > 0 {
			c = c.banning(named...)
			continue
		}
		most, rows := s.widest(c, maxRows), s.form.fit(all)
		if c = c.with(maxRows, most); most == 0 {
			return c
		}
		// As many rows, with the one that was refused in place of the first.
		for range 2 { // one refusal may be a passing one
			if s.accepts(c.banning(s.form.banOf(rows[0]))) {
				return c
			}
		}
		c = c.banning(s.form.banOf(rows[most]))
	}
	return c
}

// widest bisects between an accepted value of a bound and having none. It
// returns 0 if the bound is not needed.
func (s *search) widest(c candidate, d dimension) int {
	if open := c.with(d, 0); s.form.same(c, open) || s.accepts(open) {
		return 0
	}
	good, bad := c.bounds[d], s.form.extent(c, d)
	for (bad-good)*d.outwards() > 1 && !s.over {
		if next := s.between(good, bad, d.outwards()); s.accepts(c.with(d, next)) {
			good = next
		} else {
			bad = next
		}
	}
	// The refusal that decides it is asked for twice, in case it was a passing one.
	if s.accepts(c.with(d, bad)) {
		return s.widest(c.with(d, bad), d)
	}
	s.refusedCost[d] = cost(s.form.fit(c.with(d, bad)))
	return good
}

// explainByCost drops the bounds on bids that a cap on their total would explain.
// More rows, a higher price and a larger quantity all cost more, so a bound stays
// only if a call that breaks it is refused at a cost that the server has accepted.
func (s *search) explainByCost(c candidate) candidate {
	if s.form.menu {
		return c
	}
	before := c.bounds
	for _, d := range []dimension{maxRows, maxPrice, maxQuantity} {
		if c.bounds[d] > 0 && s.refusedCost[d] > s.dearest {
			if free := c.with(d, 0).with(maxSpend, s.dearest); s.accepts(free) {
				c = free
			}
		}
	}
	if c.bounds == before {
		return c
	}
	return s.relax(c, maxSpend)
}

// between picks the next value to try: a number that the server mentioned, the
// neighbour of one, or else the middle.
func (s *search) between(good, bad, outwards int) int {
	for _, n := range s.numbers {
		if (n-good)*outwards > 0 && (bad-n)*outwards > 0 {
			return n
		}
	}
	// Each number steers once, as a refusal may only echo what we sent.
	for i, n := range s.numbers {
		if n == good || n == bad {
			s.numbers = slices.Delete(s.numbers, i, i+1)
			if n == good {
				return good + outwards
			}
			return bad - outwards
		}
	}
	return (good + bad) / 2
}

// liftBans drops the bans that the server does not insist on.
func (s *search) liftBans(c candidate) candidate {
	for _, b := range slices.Clone(c.bans) {
		without := c
		without.bans = slices.DeleteFunc(slices.Clone(c.bans), func(other ban) bool { return other == b })
		if s.form.same(c, without) || s.accepts(without) {
			c = without
		}
	}
	return c
}
