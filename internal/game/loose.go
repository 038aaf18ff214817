package game

import (
	"regexp"
	"slices"
	"strings"
)

var (
	intoleranceWord = regexp.MustCompile(`intoll?er|allerg`)
	negation        = regexp.MustCompile(`\b(no|not|never|without|except|but|instead|non|senza|tranne|niente|invece)\b|n't\b`)
)

// MentionsIntolerance reports whether text speaks of one, in English or Italian.
func MentionsIntolerance(text string) bool { return intoleranceWord.MatchString(Fold(text)) }

// ReadLoosely is the rules' last try at an order in free words. It names a dish
// only if the text holds that one name, no other dish's name extends it, and
// nothing else in the text could turn the meaning round. Every ingredient
// named outside the dish's name is taken for an intolerance.
func (c *Catalogue) ReadLoosely(text string) Order {
	if len(text) > maxOrderBytes {
		return Order{Doubtful: true}
	}
	dish, rest := c.onlyDishIn(Fold(text))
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

var (
	endsInLetter     = regexp.MustCompile(`[\pL\d]$`)
	startsWithLetter = regexp.MustCompile(`^[\pL\d]`)
)
