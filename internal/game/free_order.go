package game

import (
	"regexp"
	"slices"
	"strings"
)

var (
	intoleranceWord = regexp.MustCompile(`intoll?er|allerg`)
	// noIntolerance must end the text, since "no allergies except nuts" states one.
	noIntolerance = regexp.MustCompile(`(^|[.,;!] ?)(no|i have no|nessuna|non ho|senza) (intoll?er|allerg)\w+[.!]?$`)
	negation      = regexp.MustCompile(`\b(no|not|never|without|except|but|instead|non|senza|tranne|niente|invece)\b|n't\b`)
)

// MentionsIntolerance reports whether text speaks of one, in English or Italian.
func MentionsIntolerance(text string) bool { return intoleranceWord.MatchString(withoutDenial(text)) }

// withoutDenial folds text, and drops a closing "No allergies."
func withoutDenial(text string) string { return noIntolerance.ReplaceAllString(Fold(text), "") }

// ReadLoosely is the rules' last try at an order in free words. It names a dish
// only if the text holds that one name, no other dish's name extends it, and
// nothing else in the text could turn the meaning round. Every ingredient
// named outside the dish's name is taken for an intolerance. With no name, a
// recipe's whole list of ingredients will do, give or take a typo.
func (c *Catalogue) ReadLoosely(text string) Order {
	if len(text) > maxOrderBytes {
		return Order{Doubtful: true}
	}
	dish, rest := c.onlyDishIn(withoutDenial(text))
	if dish == "" {
		dish, rest = c.onlyListIn(rest)
	}
	order := Order{Doubtful: true}
	if dish != "" || MentionsIntolerance(rest) {
		order.Intolerances = c.IngredientsNear(afterIntoleranceWord(rest, dish == ""))
	}
	unexplained := MentionsIntolerance(rest) != (len(order.Intolerances) > 0)
	if dish == "" || unexplained || negation.MatchString(rest) {
		if !MentionsIntolerance(rest) {
			order.Intolerances = nil
		}
		return order
	}
	order.Dish, order.Doubtful = dish, false
	return order
}

// afterIntoleranceWord leaves out what comes before the word, when that may be
// a list of wanted ingredients.
func afterIntoleranceWord(text string, mayListWishes bool) string {
	if at := intoleranceWord.FindStringIndex(text); at != nil && mayListWishes {
		return text[at[1]:]
	}
	return text
}

// onlyDishIn finds the one dish that folded text names, and returns the text
// without it.
func (c *Catalogue) onlyDishIn(text string) (dish, rest string) {
	longest := ""
	for name := range c.byFoldedName {
		if strings.Contains(text, name) && (len(name) > len(longest) || len(name) == len(longest) && name < longest) {
			longest = name
		}
	}
	recipe, ok := c.only(c.byFoldedName[longest])
	if !ok {
		return "", text
	}
	before, after, _ := strings.Cut(text, longest)
	if endsInLetter.MatchString(before) || startsWithLetter.MatchString(after) {
		return "", text
	}
	rest = before + " " + after
	if slices.ContainsFunc(c.recipes, func(other Recipe) bool {
		name := Fold(other.Name)
		return strings.Contains(rest, name) || name != longest && strings.Contains(name, longest)
	}) {
		return "", text
	}
	return recipe.Name, rest
}

// maxSpareWords leaves room around a list for courtesies, but not for a
// sentence that says one of its ingredients does harm.
const maxSpareWords = 5

// onlyListIn finds the recipe whose ingredients, all of them and no others,
// folded text names before any intolerance, and returns the rest of the text.
func (c *Catalogue) onlyListIn(text string) (dish, rest string) {
	wish := text
	if at := intoleranceWord.FindStringIndex(text); at != nil {
		wish, rest = text[:at[0]], text[at[0]:]
	}
	recipe, ok := c.only(c.byIngredients[setKey(c.IngredientsNear(wish))])
	namesDish := slices.ContainsFunc(c.recipes, func(other Recipe) bool { return strings.Contains(text, Fold(other.Name)) })
	spare := len(words(wish)) - len(words(strings.Join(recipe.Ingredients.Names(), " ")))
	if !ok || namesDish || spare > maxSpareWords || negation.MatchString(wish) {
		return "", text
	}
	return recipe.Name, rest
}

var (
	endsInLetter     = regexp.MustCompile(`[\pL\d]$`)
	startsWithLetter = regexp.MustCompile(`^[\pL\d]`)
)
