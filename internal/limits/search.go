// Package limits finds out what a server's refusal of our bids or our menu meant.
// It relies on no wording. It changes the call until the server takes it, and then
// undoes the changes one at a time, bisecting each that matters. The numbers and
// names in a refusal only say what to try first. Bids and menus replace the
// earlier ones, so a probe costs nothing but a request.
package limits

import (
	"cmp"
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

const (
	// MaxProbes bounds the calls of one search.
	MaxProbes = 80
	// maxGuesses leaves most of them for a refusal whose numbers mean nothing.
	maxGuesses = 8
	// dearestProbe is the most that a probe bids for a unit.
	dearestProbe = 200
	// severalRows is more than a server is likely to ask for, and fewer than it is likely to allow.
	severalRows = 5
)

// Problem is a call that the server keeps refusing.
type Problem struct {
	Call      game.Call // game.PlaceBids or game.SaveMenu
	Refusal   string
	Catalogue *game.Catalogue
	Budget    int         // the most that any probe may bid
	Known     game.Limits // those in force, which probes keep to
	Earlier   game.Limits // those that once held, to try first
	Attempt   int         // how many searches have come before
	// Probe makes a call. The refusal is empty if it was accepted, and an error
	// ends the search.
	Probe func(game.Call) (refusal string, err error)
}

// dimension is one way in which a call can be too much. Guesses are made in this order.
type dimension int

const (
	minPrice dimension = iota
	maxPrice
	maxQuantity
	maxRows
	maxSpend
	step // what a menu's prices, or the quantities of bids, are multiples of
	dimensions
)

// candidate is a set of limits on trial. A bound of zero is no bound.
type candidate struct {
	bounds [dimensions]int
	bans   []ban
	first  int // the row to begin with
}

func (c candidate) with(d dimension, value int) candidate {
	c.bounds[d] = value
	return c
}

func (c candidate) banning(bans ...ban) candidate {
	c.bans = slices.Concat(c.bans, bans)
	return c
}

type search struct {
	Problem
	form    form
	numbers []int // from the refusals so far, and the earlier limits
	probes  int
	over    bool // the probes ran out, or one failed
}

// Search returns the limits that it could prove. They are zero if the refusal
// had another cause, or has passed.
func Search(p Problem) game.Limits {
	s := &search{Problem: p, form: formOf(p)}
	s.hear(p.Refusal)
	accepted, found := s.findAccepted()
	if !found {
		return game.Limits{}
	}
	var proven candidate
	for _, d := range []dimension{maxRows, minPrice, maxPrice, maxQuantity, maxSpend, step} {
		if accepted = s.relax(accepted, d); !s.over {
			proven = proven.with(d, accepted.bounds[d])
		}
	}
	accepted = s.liftBans(accepted)
	proven.bans = accepted.bans
	// A server that took one call and then no other has told us nothing about the call.
	if !s.over && !s.accepts(accepted) || s.over && s.probes < MaxProbes {
		return game.Limits{}
	}
	return s.form.limits(proven)
}

func (s *search) accepts(c candidate) bool { return s.acceptsRows(s.form.fit(c)) }

func (s *search) acceptsRows(rows []row) bool {
	if s.over = s.over || s.probes == MaxProbes; s.over || len(rows) == 0 {
		return false
	}
	s.probes++
	refusal, err := s.Probe(s.form.call(rows))
	if s.over = err != nil; refusal != "" {
		s.hear(refusal)
	}
	return refusal == "" && err == nil
}

func (s *search) hear(refusal string) {
	s.Refusal = refusal
	for _, n := range numbersIn(refusal) {
		if !slices.Contains(s.numbers, n) {
			s.numbers = append(s.numbers, n)
		}
	}
}

// findAccepted looks for any form of the call that the server takes: the likely
// ones first, and then a single unit of a single row at all sorts of prices.
func (s *search) findAccepted() (candidate, bool) {
	earlier := s.form.candidate(s.Earlier)
	guesses, named := s.guesses(), slices.Clone(s.numbers[:min(len(s.numbers), 1)])
	s.numbers = append(s.numbers, earlier.bounds[:]...)
	if !s.form.same(earlier, candidate{}) && s.accepts(earlier) {
		return earlier, true
	}
	if c, found := s.findStep(named); found {
		return c, true
	}
	for _, g := range guesses {
		if c := (candidate{}).with(g.dimension, g.value); s.accepts(c) && !s.accepts(s.nextWider(c, g.dimension)) {
			return c, true
		}
	}
	// The other steps divide the largest, so its refusal rules them all out.
	if s.acceptsStep(s.form.largestStep()) {
		if c, found := s.findStep(s.form.steps); found {
			return c, true
		}
	}
	for _, c := range s.minimalCalls() {
		if s.accepts(c) {
			return c, true
		}
	}
	return candidate{}, false
}

// findStep tries the call in round amounts, which also meets a least quantity.
func (s *search) findStep(sizes []int) (candidate, bool) {
	for _, size := range sizes {
		if c := (candidate{}).with(step, size); s.acceptsStep(size) {
			// Rounding may have met some other limit by luck. A step known already forbids that test.
			return c, s.form.knownStep > 0 || !s.acceptsRows(s.form.offStep(s.form.fit(c)))
		}
	}
	return candidate{}, false
}

func (s *search) acceptsStep(size int) bool {
	c := candidate{}.with(step, size)
	return size > max(s.form.knownStep, 1) && size <= s.form.largestStep() && !s.form.same(c, candidate{}) && s.accepts(c)
}

// guess takes a number in the refusal for a bound.
type guess struct {
	dimension dimension
	value     int
}

func (s *search) guesses() (guesses []guess) {
	for d := range step {
		// The mildest change first, since a harsher one would be accepted too.
		for _, n := range slices.SortedFunc(slices.Values(s.numbers), func(a, b int) int { return d.outwards() * (b - a) }) {
			c := candidate{}.with(d, n)
			// A total so low that it drops rows would hide whatever is wrong with them.
			if s.form.allows(d, n) && !s.form.same(c, candidate{}) && (d != maxSpend || len(s.form.fit(c)) == len(s.form.rows)) {
				guesses = append(guesses, guess{d, n})
			}
		}
	}
	return guesses[:min(len(guesses), maxGuesses)]
}

// nextWider is the least widening of a bound that changes the call. Unless the
// server refuses it, a guess was accepted only by luck.
func (s *search) nextWider(c candidate, d dimension) candidate {
	wider := c
	for s.form.same(c, wider) {
		wider.bounds[d] += d.outwards()
	}
	return wider
}

func (s *search) minimalCalls() []candidate {
	first := s.form.rows[0]
	prices := []int{1, 2, 5, 10, 15, 25, 50, 100, 150, 250, 400, 600, 1000}
	distance := func(price int) float64 { return math.Abs(math.Log(float64(price) / float64(first.price))) }
	slices.SortStableFunc(prices, func(a, b int) int { return cmp.Compare(distance(a), distance(b)) })

	var calls []candidate
	for _, price := range slices.Concat([]int{first.price, first.price}, s.numbers[:min(len(s.numbers), 3)], prices) {
		if !s.form.allows(minPrice, price) {
			continue
		}
		c := candidate{bounds: [dimensions]int{minPrice: price, maxPrice: price, maxQuantity: 1, maxRows: 1}}
		c.first = (len(calls) + s.Attempt) % len(s.form.rows) // another each time, as any may be banned
		calls = append(calls, c)
	}
	// A server may also want more than one row.
	for _, c := range calls[min(1, len(calls)):min(maxGuesses, len(calls))] {
		calls = append(calls, c.with(maxRows, severalRows))
	}
	return calls
}

// outwards is the direction in which a bound allows more.
func (d dimension) outwards() int {
	if d == minPrice {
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
	return good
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
