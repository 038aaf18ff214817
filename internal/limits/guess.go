package limits

import (
	"cmp"
	"math"
	"slices"
)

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
