// Package limits finds out what a server's refusal of our bids or our menu meant.
// It relies on no wording. It changes the call until the server takes it, and then
// undoes the changes one at a time, bisecting each that matters. The numbers and
// names in a refusal only say what to try first. Bids and menus replace the
// earlier ones, so a probe costs nothing but a request.
package limits

import (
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
	minRows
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
	taken   int       // of the probes
	guess   candidate // the latest that was taken as a whole call
	over    bool      // the probes ran out, or one failed

	dearest     int             // the highest cost of a call that was taken
	refusedCost [dimensions]int // of the call whose refusal set each bound
}

// Search returns the limits that it found. They are zero if the refusal
// had another cause, or has passed.
func Search(p Problem) game.Limits {
	s := &search{Problem: p, form: formOf(p)}
	s.noteRefusal(p.Refusal)
	accepted, found := s.findAccepted()
	if !found {
		return game.Limits{}
	}
	var proven candidate
	for _, d := range []dimension{maxRows, minRows, minPrice, maxPrice, maxQuantity, maxSpend, step} {
		if accepted = s.relax(accepted, d); !s.over {
			proven = proven.with(d, accepted.bounds[d])
		}
	}
	if fewer := s.explainByCost(accepted); !s.over {
		accepted, proven = fewer, fewer
	}
	accepted = s.liftBans(accepted)
	proven.bans = accepted.bans
	switch confirmed := s.accepts(accepted); {
	case s.over && s.probes < MaxProbes:
	case s.over || confirmed:
		return s.form.limits(proven)
	case s.taken == 1:
		// The server takes one call a turn, so nothing can be proved. A guess that
		// it took is still the best start for the next turn.
		return s.form.limits(s.guess)
	}
	return game.Limits{}
}

func (s *search) accepts(c candidate) bool { return s.acceptsRows(s.form.fit(c)) }

func (s *search) acceptsRows(rows []row) bool {
	if s.over = s.over || s.probes == MaxProbes; s.over || len(rows) == 0 {
		return false
	}
	s.probes++
	refusal, err := s.Probe(s.form.call(rows))
	if s.over = err != nil; refusal != "" {
		s.noteRefusal(refusal)
	} else if err == nil {
		s.taken, s.dearest = s.taken+1, max(s.dearest, cost(rows))
	}
	return refusal == "" && err == nil
}

func (s *search) noteRefusal(refusal string) {
	s.Refusal = refusal
	for _, n := range numbersIn(refusal) {
		if !slices.Contains(s.numbers, n) {
			s.numbers = append(s.numbers, n)
		}
	}
}
