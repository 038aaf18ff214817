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
		return s.form.limits(candidate{bans: s.everyDishBanned()})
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

// everyDishBanned is for a short menu of which no part is taken. If another dish
// is taken at the same price, before and after, then those that were not are banned.
func (s *search) everyDishBanned() (bans []ban) {
	rows := s.form.rows
	if !s.form.menu || len(rows) == 0 || len(rows) > severalRows {
		return nil
	}
	alone := func(name string) bool { return s.acceptsRows([]row{{name, rows[0].price, 1}}) }
	others := slices.DeleteFunc(slices.Clone(s.Catalogue.Recipes()), func(recipe game.Recipe) bool {
		return !s.Known.AllowsRecipe(recipe) || slices.ContainsFunc(rows, func(r row) bool { return r.name == recipe.Name })
	})
	taken := slices.IndexFunc(others[:min(len(others), severalRows)], func(recipe game.Recipe) bool { return alone(recipe.Name) })
	if taken < 0 {
		return nil
	}
	for _, r := range rows {
		if !alone(r.name) {
			bans = append(bans, s.form.banOf(r))
		}
	}
	if !alone(others[taken].Name) {
		return nil
	}
	return bans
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
