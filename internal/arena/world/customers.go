package world

import (
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/arena/dice"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

const (
	archetypes      = 4
	intolerantShare = 0.17
)

var allArchetypes = [archetypes]game.Archetype{game.Explorer, game.Astrobaron, game.Sage, game.Family}

// profiles is what a biography says of each archetype.
var profiles = [archetypes]game.Profile{
	{Archetype: game.Explorer, SpeedPreference: game.High, PriceSensitivity: game.High, QualityExpectation: game.Low, RarityPreference: game.Low, CulturalDepth: game.Low},
	{Archetype: game.Astrobaron, SpeedPreference: game.High, PriceSensitivity: game.Low, QualityExpectation: game.High, RarityPreference: game.High, CulturalDepth: game.Medium},
	{Archetype: game.Sage, SpeedPreference: game.Low, PriceSensitivity: game.Low, QualityExpectation: game.High, RarityPreference: game.High, CulturalDepth: game.High},
	{Archetype: game.Family, SpeedPreference: game.Low, PriceSensitivity: game.High, QualityExpectation: game.Medium, RarityPreference: game.Low, CulturalDepth: game.Medium},
}

// Customer is one of the people who eat out, turn after turn.
type Customer struct {
	ID          int
	Name        string
	Intolerance string       // an ingredient, or empty
	Profile     game.Profile // what their biography says, which may be false

	wealth     float64 // from -1 to 1, within their segment
	priorities []int   // the order in which they look at the aspects of a menu
}

func (w *World) populate() {
	d, habits := dice.For(w.Seed, "customers"), dice.For(w.Seed, "habits")
	w.segments = make([][]*Customer, len(w.Tastes))
	w.Customers = make([]Customer, len(firstNames)*len(lastNames))
	for i, name := range d.Perm(len(w.Customers)) {
		segment := i % len(w.Tastes)
		kind := slices.Index(allArchetypes[:], w.Tastes[segment].Archetype)
		if kind < 0 {
			kind = i / len(w.Tastes) % archetypes
		}
		if other := habits.Roll(1, archetypes-1); habits.Chance(w.FalseProfiles) {
			kind = (kind + other) % archetypes
		}
		w.Customers[i] = Customer{
			ID:         i + 1,
			Name:       firstNames[name%len(firstNames)] + " " + lastNames[name/len(firstNames)],
			Profile:    profiles[kind],
			wealth:     d.Between(-1, 1),
			priorities: habits.Perm(len(aspects)),
		}
		if d.Chance(intolerantShare) {
			w.Customers[i].Intolerance = dice.Pick(d, w.Catalogue.Ingredients())
		}
		w.segments[segment] = append(w.segments[segment], &w.Customers[i])
	}
}

// Tolerates reports whether the dish is safe for the customer.
func (c *Customer) Tolerates(dish game.Recipe) bool { return dish.Ingredients[c.Intolerance] == 0 }

// Profiles is what a reader of all the biographies would know, by folded name.
func (w *World) Profiles() map[string]game.Profile {
	known := make(map[string]game.Profile, len(w.Customers))
	for _, customer := range w.Customers {
		known[game.Fold(customer.Name)] = customer.Profile
	}
	return known
}
