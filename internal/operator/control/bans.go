package control

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

const (
	suggestions = 3
	// maxName bounds the search for near names, and what an error repeats.
	maxName = 120
)

// banList is one of the two lists of banned names, beside the game's own.
type banList struct {
	setting, noun string
	banned, known []string
}

func banLists(limits game.Limits, catalogue *game.Catalogue) []banList {
	var dishes []string
	for _, recipe := range catalogue.Recipes() {
		dishes = append(dishes, recipe.Name)
	}
	return []banList{
		{config.BannedDishes, "dish", limits.BannedDishes, dishes},
		{config.BannedIngredients, "ingredient", limits.BannedIngredients, catalogue.Ingredients()},
	}
}

// find returns the spelling that names has for name.
func find(names []string, name string) (string, bool) {
	i, folded := slices.Index(names, name), game.Fold(name)
	if i < 0 {
		i = slices.IndexFunc(names, func(other string) bool { return game.Fold(other) == folded })
	}
	if i < 0 {
		return name, false
	}
	return names[i], true
}

// unknownNames finds the banned names that the game does not have. It leaves out
// those banned before, so that an old slip blocks no other change, and it can
// tell nothing until the recipes are read.
func unknownNames(limits, before game.Limits, catalogue *game.Catalogue) (problems []config.Problem) {
	earlier := banLists(before, catalogue)
	for i, list := range banLists(limits, catalogue) {
		for _, name := range list.banned {
			if _, known := find(list.known, name); known || len(list.known) == 0 || slices.Contains(earlier[i].banned, name) {
				continue
			}
			hint := ""
			if strings.Contains(name, ",") {
				hint = " (names are separated by ; and not by commas)"
			}
			name = fmt.Sprintf("%.*s", maxName, name)
			problems = append(problems, config.Problem{Setting: list.setting, Text: fmt.Sprintf(
				"the game has no %s named %q%s; the nearest are %s", list.noun, name, hint, strings.Join(nearest(name, list.known), "; "))})
			if len(problems) == suggestions {
				return problems
			}
		}
	}
	return problems
}

// nearest ranks names by the fewest edits between the text and a run of as many
// words in the name, since people shorten long names.
func nearest(text string, names []string) []string {
	text = game.Fold(text)
	span := len(strings.Fields(text))
	distance := map[string]int{}
	for _, name := range names {
		words := strings.Fields(game.Fold(name))
		distance[name] = levenshtein.ComputeDistance(text, strings.Join(words, " "))
		for i := 0; i+span <= len(words); i++ {
			distance[name] = min(distance[name], levenshtein.ComputeDistance(text, strings.Join(words[i:i+span], " ")))
		}
	}
	ranked := slices.SortedStableFunc(slices.Values(names), func(a, b string) int { return cmp.Or(distance[a]-distance[b], len(a)-len(b)) })
	return ranked[:min(len(ranked), suggestions)]
}

// respell writes the overrides' banned names as the game does.
func respell(overrides config.Overrides, limits game.Limits, catalogue *game.Catalogue) config.Overrides {
	overrides = maps.Clone(overrides)
	for _, list := range banLists(limits, catalogue) {
		if _, set := overrides[list.setting]; set {
			names := make([]string, len(list.banned))
			for i, name := range list.banned {
				names[i], _ = find(list.known, name)
			}
			overrides[list.setting] = cmp.Or(strings.Join(names, "; "), "none")
		}
	}
	return overrides
}

// banWarnings says what is doubtful about a change to the bans.
func banWarnings(limits, before game.Limits, catalogue *game.Catalogue) []string {
	banned := slices.Concat(limits.BannedDishes, limits.BannedIngredients)
	switch {
	case len(banned) == 0 || slices.Equal(banned, slices.Concat(before.BannedDishes, before.BannedIngredients)):
		return nil
	case len(catalogue.Recipes()) == 0:
		return []string{"the game's recipes are not read yet, so the names are unchecked; health will show any that is unknown"}
	case !slices.ContainsFunc(catalogue.Recipes(), limits.AllowsRecipe):
		return []string{"the bans leave no dish to sell"}
	}
	return nil
}
