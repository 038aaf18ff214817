package world

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/arena/dice"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// CatalogueSize is how many recipes the real game had.
const CatalogueSize = 287

// The shape of the real catalogue.
const (
	fewestIngredients = 5
	quickestMs        = 3000
	slowestMs         = 15000
	recipesPerRarity  = 31 // one recipe in this many has an ingredient all its own
)

// sizeWeights is how often a recipe has 5, 6, … 11 ingredients.
var sizeWeights = []float64{26, 23, 18, 14, 11, 7, 1}

// Recipes invents n recipes in the shape of the real catalogue, traps
// included: names inside other names, accents, and both apostrophes. No two
// share a name or a set of ingredients.
func Recipes(seed uint64, n int) []game.Recipe {
	d := dice.For(seed, "recipes")
	pantry := dice.Sample(d, staples, max(16, n/2))
	popularity := make([]float64, len(pantry))
	for i := range popularity {
		popularity[i] = d.Factor(1, 3)
	}
	rarities := dice.Sample(d, delicacies, n/recipesPerRarity)

	recipes, taken := make([]game.Recipe, n), map[string]bool{}
	for i, name := range dishNames(d, n) {
		needs := unusedSet(d, pantry, popularity, taken)
		if rarity := i / recipesPerRarity; i%recipesPerRarity == 0 && rarity < len(rarities) {
			delete(needs, dice.Pick(d, needs.Names()))
			needs[rarities[rarity]] = 1
		}
		recipes[i] = game.Recipe{
			Name:              name,
			PreparationTimeMs: quickestMs + (slowestMs-quickestMs)*i/max(1, n-1),
			Ingredients:       needs,
			Prestige:          min(100, max(23, int(math.Round(63+16.5*d.NormFloat64())))),
		}
	}
	return recipes
}

func unusedSet(d dice.Dice, pantry []string, popularity []float64, taken map[string]bool) game.Stock {
	for {
		needs := game.Stock{}
		for size := fewestIngredients + d.Weighted(sizeWeights); len(needs) < size; {
			needs[pantry[d.Weighted(popularity)]] = 1
		}
		if key := strings.Join(needs.Names(), ","); !taken[key] {
			taken[key] = true
			return needs
		}
	}
}

// dishNames begins with a few short names and longer ones built on them, the
// first most of all, since that is what defeats matching by substring.
func dishNames(d dice.Dice, n int) []string {
	var names []string
	taken := map[string]bool{}
	add := func(name string) {
		if !taken[name] && len(names) < n {
			taken[name] = true
			names = append(names, name)
		}
	}
	var stems []string
	for i, course := range dice.Sample(d, courses, 1+n/30) {
		stem := course + " " + dice.Pick(d, origins)
		stems = append(stems, stem)
		add(stem)
		longer := min(4, n/8)
		if i == 0 {
			longer = n / 12
		}
		for _, ending := range dice.Sample(d, endings, max(1, longer-d.IntN(2))) {
			add(stem + ending)
		}
	}
	for tries := 0; len(names) < n; tries++ {
		stem := dice.Pick(d, courses) + " " + dice.Pick(d, origins)
		switch {
		case tries > 20*CatalogueSize: // a catalogue far beyond the real one runs out of words
			add(fmt.Sprintf("%s n. %d", stem, tries))
		case !slices.Contains(stems, stem):
			stems = append(stems, stem)
			if d.Chance(0.4) {
				stem += dice.Pick(d, endings)
			}
			add(stem)
		}
	}
	d.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	return names
}
