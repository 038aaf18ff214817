package limits

import (
	"cmp"
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// findAccepted looks for any form of the call that the server takes: the likely
// ones first, then a single unit of a single row at all sorts of prices, and
// last of all other dishes.
func (s *search) findAccepted() (candidate, bool) {
	earlier := s.form.candidate(s.Earlier)
	guesses, named := s.guesses(), slices.Clone(s.numbers[:min(len(s.numbers), 1)])
	s.numbers = append(s.numbers, earlier.bounds[:]...)
	if c, taken := s.tryGuess(earlier); taken {
		return c, true
	}
	if c, found := s.findStep(named); found {
		return c, true
	}
	for _, g := range guesses {
		if c, taken := s.tryGuess(candidate{}.with(g.dimension, g.value)); taken && !s.accepts(s.nextWider(c, g.dimension)) {
			return c, true
		}
	}
	// The other steps divide the largest, so its refusal rules them all out.
	if s.acceptsStep(s.form.largestStep()) {
		if c, found := s.findStep(s.form.steps); found {
			return c, true
		}
	}
	for _, g := range commonGuesses[s.Call.Tool()] {
		if s.form.allows(g.dimension, g.value) && !slices.Contains(guesses, g) {
			if c, taken := s.tryGuess(candidate{}.with(g.dimension, g.value)); taken {
				return c, true
			}
		}
	}
	for _, c := range slices.Concat(s.minimalCalls(), s.otherMenus()) {
		if s.accepts(c) {
			return c, true
		}
	}
	return candidate{}, false
}

// tryGuess sends the whole call inside some limits, unless they do not change it.
func (s *search) tryGuess(limits candidate) (c candidate, taken bool) {
	if s.form.same(limits, candidate{}) {
		return c, false
	}
	c = s.form.affordable(limits)
	if taken = s.accepts(c); taken {
		s.guess = limits
	}
	return c, taken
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

// commonGuesses are for a refusal that gives none. Unlike a minimal call, each leaves one that is worth playing.
var commonGuesses = map[game.Tool][]guess{
	game.ToolClosedBid: {{minPrice, 5}, {minPrice, 10}},
	game.ToolSaveMenu:  {{maxRows, 10}, {maxRows, 5}, {maxPrice, 100}, {minRows, 10}},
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
	for s.form.same(c, wider) && wider.bounds[d] > 0 {
		wider.bounds[d] += d.outwards()
	}
	return wider
}

// otherMenus is ever longer menus, and then other dishes in place of all of ours.
func (s *search) otherMenus() (calls []candidate) {
	f := s.form
	for size := max(2*len(f.rows), 4*severalRows); len(f.others) > 0 && size < 2*(len(f.rows)+len(f.others)); size *= 2 {
		calls = append(calls, candidate{}.with(minRows, min(size, len(f.rows)+len(f.others))))
	}
	if len(f.rows) > 2*severalRows { // too many for all to be banned
		return calls
	}
	var none candidate
	for _, r := range f.rows {
		none = none.banning(f.banOf(r))
	}
	for i, size := range []int{1, 1, 2, 3, severalRows, severalRows, len(f.rows)} {
		none.first = (i + s.Attempt*severalRows) * severalRows // others each time, as any may be banned
		calls = append(calls, none.with(minRows, size))
	}
	return calls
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
		calls = append(calls, c.with(maxRows, severalRows).with(minRows, min(severalRows, len(s.form.rows)+len(s.form.others))))
	}
	return calls
}
