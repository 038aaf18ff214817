// Package world is what the arena's players cannot see: who the customers are,
// how they choose, how much the auction has to sell, and how all of that
// changes. Everything follows from a name and a seed.
//
// A round is a turn's position in play, from 1. Unlike a turn id, it never
// skips or starts again.
package world

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/dice"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Names lists the worlds. The first is the default.
var Names = []string{"recorded", "rulebook", "volatile", "random"}

// World is one game's hidden truth. It never changes once built.
type World struct {
	Name      string
	Seed      uint64
	Catalogue *game.Catalogue
	Customers []Customer // a customer's id is their position, from 1
	// MealsHidden is whether /meals refuses to show a rival's meals.
	MealsHidden bool
	// Shifting is whether conditions change in mid-match, with news of it.
	Shifting bool

	usual  Conditions
	supply float64    // units of all ingredients together; 0 for no limit
	uses   game.Stock // how much of each ingredient the catalogue calls for
	kinds  [archetypes][]*Customer
}

// Conditions is the true parameters of one round.
//
// To a customer, a dish within their budget has the appeal
//
//	prestige^PrestigeExponent / (price^PriceExponent × cooking time^HasteExponent)
//
// and any other has none. They choose among open restaurants in proportion to
//
//	menu size^SizeExponent × mean appeal × ((reputation+10)/110)^ReputationExponent
//
// and stay at home when they can afford nothing anywhere.
type Conditions struct {
	Customers float64 // expected, over all restaurants
	Tastes    [archetypes]Taste
	// BudgetSpread is how far one customer's budget may lie from their
	// archetype's, as a share of it, uniformly either way.
	BudgetSpread       float64
	SizeExponent       float64
	ReputationExponent float64
	// Picky customers choose a dish by its appeal. Others take any that they
	// can afford with equal chance.
	Picky bool
	// Careless customers may order a dish that they cannot tolerate.
	Careless bool
	// Supply is what the auction has to sell, or nil for no limit.
	Supply game.Stock
}

// Taste is how one archetype chooses.
type Taste struct {
	Archetype        game.Archetype
	Share            float64 // of all customers
	Budget           float64 // the most they pay for a dish; 0 for no limit
	PriceExponent    float64
	PrestigeExponent float64
	HasteExponent    float64
	Patience         time.Duration // at the real game's speed
}

// New builds the named world around a catalogue.
func New(name string, seed uint64, catalogue *game.Catalogue) (*World, error) {
	w := &World{Name: name, Seed: seed, Catalogue: catalogue, uses: game.Stock{}}
	switch name {
	case "recorded":
		w.usual = recorded()
	case "rulebook":
		w.usual, w.supply = rulebook(), scarceSupply
	case "volatile":
		w.usual, w.supply, w.Shifting = rulebook(), scarceSupply, true
	case "random":
		w.draw(dice.For(seed, "world"))
	default:
		return nil, fmt.Errorf("there is no world named %q: choose one of %s", name, strings.Join(Names, ", "))
	}
	for _, recipe := range catalogue.Recipes() {
		w.uses.Add(recipe.Ingredients, 1)
	}
	w.populate()
	return w, nil
}

// Conditions returns the true parameters of a round.
func (w *World) Conditions(round int) Conditions {
	c, mood := w.usual, w.mood(round)
	c.Customers *= mood.customers
	for i := range c.Tastes {
		c.Tastes[i].Budget *= mood.budgets
		c.Tastes[i].PrestigeExponent *= mood.prestige
	}
	if w.supply > 0 {
		c.Supply = w.harvest(round, mood)
	}
	return c
}

// harvest shares the supply out by how much the catalogue uses each
// ingredient. Some are short for the whole match, and all vary by the round.
func (w *World) harvest(round int, mood mood) game.Stock {
	lasting, passing := dice.For(w.Seed, "soil"), dice.For(w.Seed, "weather", round)
	perUse := w.supply * mood.supply / float64(w.uses.Units())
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
