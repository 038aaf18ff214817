package game

import (
	"regexp"
	"slices"
	"strings"
)

// maxOrderBytes bounds the text that is read as an order. The longest real one
// is under 400 bytes.
const maxOrderBytes = 4096

// Order is what the rules can read from a customer's words.
type Order struct {
	// Dish is empty unless exactly one recipe fits.
	Dish string
	// Intolerances are the stated ones, in the catalogue's spelling when it
	// has them.
	Intolerances []string
	// Doubtful means that the text is not wholly in a known form, and what is
	// left over could be a "not", a second dish or an allergy.
	Doubtful bool
}

// Settled reports whether the order can be cooked without a second opinion.
func (o Order) Settled() bool { return o.Dish != "" && !o.Doubtful }

// The fixed parts of the four forms, folded.
const (
	wantsDish        = "i want to eat "
	wantsIngredients = "i want something with "
)

var intoleranceClause = regexp.MustCompile(`[.,;!]? (?:i'm|i am) intolerant to `)

// ReadOrder reads the game's four forms of order: a dish's name or its full
// list of ingredients, each with or without an intolerance. Names are matched
// whole, because some dishes' names contain others'.
func (c *Catalogue) ReadOrder(text string) Order {
	if recipe, ok := c.Dish(text); ok {
		return Order{Dish: recipe.Name}
	}
	if len(text) > maxOrderBytes {
		return Order{Doubtful: true}
	}
	parts := intoleranceClause.Split(Fold(text), -1)
	order := c.readWish(parts[0], text)
	for _, clause := range parts[1:] {
		names, ok := c.readIngredients(clause)
		if !ok {
			names, order.Doubtful = c.readUnknownIntolerance(clause, order.Doubtful)
		}
		order.Intolerances = append(order.Intolerances, names...)
	}
	return order
}

// readWish reads the folded part of text that says what to cook.
func (c *Catalogue) readWish(wish, text string) Order {
	if list, ok := strings.CutPrefix(wish, wantsIngredients); ok {
		if names, ok := c.readIngredients(list); ok {
			slices.Sort(names)
			return c.orderFor(c.byIngredients[setKey(slices.Compact(names))])
		}
	}
	name := strings.TrimPrefix(wish, wantsDish)
	for _, spelling := range []string{name, trimStop(name)} {
		if fits := c.byFoldedName[spelling]; len(fits) > 0 {
			return c.orderFor(c.spelledIn(text, fits))
		}
	}
	return Order{Doubtful: true}
}

// spelledIn settles between dishes that fold alike, by exact spelling.
func (c *Catalogue) spelledIn(text string, fits []int) []int {
	if len(fits) == 1 {
		return fits
	}
	return slices.DeleteFunc(slices.Clone(fits), func(i int) bool { return !strings.Contains(text, c.recipes[i].Name) })
}

func (c *Catalogue) orderFor(fits []int) Order {
	recipe, ok := c.only(fits)
	return Order{Dish: recipe.Name, Doubtful: !ok}
}

// readIngredients reads "a, b, and c". It takes the longest name that fits at
// each step, so a name may itself hold a comma or an "and".
func (c *Catalogue) readIngredients(list string) (names []string, ok bool) {
	for {
		name, rest := c.leadingIngredient(list)
		if name == "" {
			return nil, false
		}
		if names, list = append(names, name), rest; list == "" {
			return names, true
		}
	}
}

func (c *Catalogue) leadingIngredient(list string) (name, rest string) {
	for _, spelling := range []string{list, trimStop(list)} {
		if name, ok := c.foldedIngredient[spelling]; ok {
			return name, ""
		}
	}
	for end := len(list) - 1; end > 0; end-- {
		for _, separator := range [...]string{", and ", ", ", ",", " and "} {
			if rest, ok := strings.CutPrefix(list[end:], separator); ok && c.foldedIngredient[list[:end]] != "" {
				return c.foldedIngredient[list[:end]], rest
			}
		}
	}
	return "", list
}

// readUnknownIntolerance reads a clause that is not a list of ingredients. One
// that names something no recipe uses is harmless; one that comes close to a
// real ingredient is taken to mean it.
func (c *Catalogue) readUnknownIntolerance(clause string, doubtful bool) ([]string, bool) {
	if near := c.IngredientsNear(clause); len(near) > 0 {
		return near, doubtful
	}
	return []string{trimStop(clause)}, doubtful || strings.ContainsAny(trimStop(clause), ".;!?")
}

func trimStop(text string) string { return strings.TrimRight(text, ".! ") }
