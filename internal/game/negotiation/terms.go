package negotiation

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Bounds on an offer, far above any real one.
const (
	maxQuantity = 1000
	maxPrice    = 100_000
)

// Terms is what is known so far of a trade under discussion. Zero is unknown.
type Terms struct {
	Side       game.Side // ours
	Ingredient string
	Quantity   int
	Price      int
	PerUnit    bool
}

// Trade is the terms as a trade, once all are known.
func (t Terms) Trade() (game.Trade, bool) {
	trade := game.Trade{Side: t.Side, Ingredient: t.Ingredient, Quantity: t.Quantity, Price: t.Price}
	if t.PerUnit {
		trade.Price *= t.Quantity
	}
	return trade, len(t.missing()) == 0
}

func (t Terms) missing() []string {
	var missing []string
	for _, term := range []struct {
		known bool
		name  string
	}{
		{t.Side != "", "whether you are selling or buying"},
		{t.Ingredient != "", "one ingredient"},
		{t.Quantity > 0, "the quantity"},
		{t.Price > 0, "the price"},
	} {
		if !term.known {
			missing = append(missing, term.name)
		}
	}
	return missing
}

// amended is the terms after a later message. One about another ingredient
// starts afresh.
func (t Terms) amended(later Terms) Terms {
	if t.Ingredient != "" && later.Ingredient != "" && later.Ingredient != t.Ingredient {
		return later
	}
	t.Side, t.Ingredient = cmp.Or(later.Side, t.Side), cmp.Or(later.Ingredient, t.Ingredient)
	t.Quantity = cmp.Or(later.Quantity, t.Quantity)
	if later.Price > 0 {
		t.Price, t.PerUnit = later.Price, later.PerUnit
	}
	return t
}

// The ingredient's name is replaced by this mark before numbers are looked
// for, since a name may hold digits or any of the words below.
const mark = "§"

var (
	// "Sell me" and "will you buy" turn the verb round, so they are tried first.
	sides = []struct {
		ours  game.Side
		signs *regexp.Regexp
	}{
		{game.Sell, anyOf(`\bsell (me|us)\b`, `\b(you|to) sell (me|us|your)\b`, `\b(will|would|can|could|do) you (sell|spare|have)\b`, `\b(vendimi|vendeteci|[mc]i vend\w+)\b`)},
		{game.Buy, anyOf(`\bbuy (my|our)\b`, `\byou (like to |want to )?(buy|want|need)\b`)},
		{game.Buy, anyOf(`\b(sell|selling|for sale|wts|vendo|vendiamo)\b`)},
		{game.Sell, anyOf(`\b(buy|buying|need|want|looking for|pay|wtb|compro|compriamo|cerco|cerchiamo|pago)\b`, `\b(offer|offro|offriamo) (you )?\d+ (credits?|crediti) `)},
		{game.Buy, anyOf(`\b(offer|offering|spare|offro|offriamo)\b`)},
	}
	quantity = anyOf(`(\d+) ?(?:[x×]|units?(?: of)?|unita(?: di)?|of|di)? ?(?:your |our |my )?`+mark, mark+` ?[x×] ?(\d+)`, `(\d+) (?:units?|unita)\b`, `\b(?:quantity|qty):? (\d+)`)
	price    = anyOf(`(\d+) ?(?:credits?|crediti|cr)\b`, `(?:\b(?:for|at|per|a|price(?: is| of)?|prezzo|total(?: of)?|pay)|@):? ?(\d+)`, `(\d+) (?:each|apiece|in all|total)\b`)
	perUnit  = anyOf(`\b(each|apiece|(a|per) unit|l'un[oa]|cadaun[oa]|ciascun[oa]|(a|per) unita)\b`, `/ ?unit`)
	// A fraction, or digits in groups, is not guessed at.
	unclear = regexp.MustCompile(`\d[.,]\d|(^| )-\d`)
)

// readTerms finds what it can of an offer, in English or Italian.
func readTerms(folded string, catalogue *game.Catalogue) Terms {
	var terms Terms
	names, text := findIngredients(folded, catalogue)
	if len(names) == 1 {
		terms.Ingredient = names[0]
	}
	for _, side := range sides {
		if side.signs.MatchString(text) {
			terms.Side = side.ours
			break
		}
	}
	if len(names) > 1 || unclear.MatchString(text) {
		return terms
	}
	terms.Quantity = firstNumber(quantity, text, maxQuantity)
	terms.Price = firstNumber(price, quantity.ReplaceAllString(text, mark), maxPrice)
	terms.PerUnit = terms.Price > 0 && perUnit.MatchString(text)
	return terms
}

// findIngredients returns the ingredients named, and the text with each name
// replaced by mark. Longer names go first, as one can hold another.
func findIngredients(text string, catalogue *game.Catalogue) (names []string, marked string) {
	longestFirst := slices.SortedStableFunc(slices.Values(catalogue.Ingredients()), func(a, b string) int { return len(b) - len(a) })
	for _, name := range longestFirst {
		if folded := game.Fold(name); strings.Contains(text, folded) {
			whole := regexp.MustCompile(`(^|\PL)` + regexp.QuoteMeta(folded) + `($|\PL)`)
			if whole.MatchString(text) {
				names, text = append(names, name), whole.ReplaceAllString(text, "${1}"+mark+"${2}")
			}
		}
	}
	return names, text
}

// firstNumber is the number in the pattern's first match, or 0 if there is
// none within the limit.
func firstNumber(pattern *regexp.Regexp, text string, limit int) int {
	match := pattern.FindStringSubmatch(text)
	if match == nil {
		return 0
	}
	n, err := strconv.Atoi(cmp.Or(match[1:]...))
	if err != nil || n > limit {
		return 0
	}
	return n
}
