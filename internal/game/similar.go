package game

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// Shortlist returns the recipes that a freely worded order may mean,
// likeliest first: those whose name or ingredients share words with it.
func (c *Catalogue) Shortlist(text string) []Recipe {
	type candidate struct {
		recipe Recipe
		score  float64
	}
	said := newWording(text)
	var candidates []candidate
	for _, recipe := range c.recipes {
		byIngredients := said.share(words(strings.Join(recipe.Ingredients.Names(), " ")))
		name := words(recipe.Name)
		// Of two names that are both said in full, the longer explains more.
		byName := said.share(name) * (1 + float64(len(name))/100)
		if score := max(byName, byIngredients); score > 0 {
			candidates = append(candidates, candidate{recipe, score})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	var shortlist []Recipe
	for _, candidate := range candidates {
		shortlist = append(shortlist, candidate.recipe)
	}
	return shortlist
}

// IngredientsNear lists the ingredients that text names, allowing for typos.
func (c *Catalogue) IngredientsNear(text string) []string {
	said := newWording(text)
	var near []string
	for _, name := range c.ingredients {
		if said.share(words(name)) == 1 {
			near = append(near, name)
		}
	}
	return near
}

// wording is a text's words, and which other words it has been found to hold.
type wording struct {
	words []string
	holds map[string]bool
}

func newWording(text string) wording {
	return wording{words: words(text[:min(len(text), maxOrderBytes)]), holds: map[string]bool{}}
}

// share is the fraction of words that the text holds, give or take a typo.
func (w wording) share(words []string) float64 {
	found := 0
	for _, word := range words {
		held, asked := w.holds[word]
		if !asked {
			held = slices.ContainsFunc(w.words, func(said string) bool { return alike(word, said) })
			w.holds[word] = held
		}
		if held {
			found++
		}
	}
	return float64(found) / float64(max(len(words), 1))
}

// alike allows one slip for every four letters.
func alike(word, said string) bool {
	slips := len(word) / 4
	if len(said) < len(word)-slips || len(said) > len(word)+slips {
		return false
	}
	return levenshtein.ComputeDistance(word, said) <= slips
}

// words splits folded text, leaving out the shortest: "di", "e", "la".
func words(text string) []string {
	all := strings.FieldsFunc(Fold(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.DeleteFunc(all, func(word string) bool { return len(word) < 3 })
}
