// Package world is what the arena's players cannot see: who the customers are,
// how they choose, how much the auction has to sell, and how all of that
// changes. Everything follows from a Spec and a seed.
//
// A round is a turn's position in play, from 1. Unlike a turn id, it never
// skips or starts again.
package world

import (
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/arena/dice"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// World is one game's hidden truth. Only what its customers remember changes.
type World struct {
	Spec
	Seed      uint64
	Catalogue *game.Catalogue
	Customers []Customer // a customer's id is their position, from 1

	uses     game.Stock    // how much of each ingredient the catalogue calls for
	segments [][]*Customer // by position in Tastes

	lastVisits map[int]*lastVisit // by customer id
	crowds     map[int]int        // the last round's customers, by position among the offers
}

// Conditions is the true parameters of one round.
type Conditions struct {
	Customers float64 // expected, over all restaurants
	Tastes    []Taste
	// Supply is what the auction has to sell, or nil for no limit.
	Supply game.Stock
}

// New builds the named world around a catalogue.
func New(name string, seed uint64, catalogue *game.Catalogue) (*World, error) {
	spec, err := BuiltIn(name, seed)
	if err != nil {
		return nil, err
	}
	return spec.Build(seed, catalogue), nil
}

// Build makes the world that a valid Spec describes.
func (s Spec) Build(seed uint64, catalogue *game.Catalogue) *World {
	w := &World{Spec: s, Seed: seed, Catalogue: catalogue, uses: game.Stock{}, lastVisits: map[int]*lastVisit{}}
	for _, recipe := range catalogue.Recipes() {
		w.uses.Add(recipe.Ingredients, 1)
	}
	w.populate()
	return w
}

// Conditions returns the true parameters of a round.
func (w *World) Conditions(round int) Conditions {
	mood := w.mood(round)
	c := Conditions{Customers: w.Spec.Customers * mood.customers, Tastes: slices.Clone(w.Tastes)}
	for i, t := range c.Tastes {
		if round < t.FirstTurn || t.LastTurn > 0 && round > t.LastTurn {
			c.Tastes[i].Share = 0
		}
		c.Tastes[i].Budget *= mood.budgets
		c.Tastes[i].Prestige *= mood.prestige
	}
	if w.Supply > 0 {
		c.Supply = w.harvest(round, mood)
	}
	return c
}

// harvest shares the supply out by how much the catalogue uses each
// ingredient. Some are short for the whole match, and all vary by the round.
func (w *World) harvest(round int, mood mood) game.Stock {
	lasting, passing := dice.For(w.Seed, "soil"), dice.For(w.Seed, "weather", round)
	perUse := w.Supply * mood.supply / float64(w.uses.Units())
	supply := game.Stock{}
	for _, name := range w.Catalogue.Ingredients() {
		units := perUse * float64(w.uses[name]) * lasting.Factor(0.6, 1.5) * passing.Factor(0.85, 1.18)
		if name == mood.shortage {
			units *= shortageFactor
		}
		supply[name] = int(math.Ceil(units))
	}
	return supply
}
