package news

import (
	"regexp"
	"slices"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// term is a word or phrase of a sentence, with its meaning.
type term struct {
	meaning
	ingredient   string // of a bearer that is one
	size         size   // of a figure
	statesChange bool   // the figure itself says that something moves: raddoppia, +20%
}

func (t term) is(roles ...role) bool { return slices.Contains(roles, t.role) }

func (t term) isTopic() bool { return t.is(measure, implied, price, bearer, pronoun) }

// isSigned reports whether the term says which way something moves.
func (t term) isSigned() bool {
	return t.sign != 0 && t.is(change, harm, trend, state, condition, amount, grade, degree, presence, figure)
}

var (
	sentencePattern = regexp.MustCompile(`(?s).*?(?:[.!?…]+["»”’')]*(?:\s|$)|\n|$)`)
	wordPattern     = regexp.MustCompile(`\B[+−-]\d+(?:[.,]\d+)*|\d+(?:[.,]\d+)*|\b[eE]['’]|[\pL\pM]+\+?|[,;:()%×?—–]| - `)
	// An Italian preposition fuses with its article.
	fused = regexp.MustCompile(`^(de|a|da|ne|su)(?:l|ll[aoe]?|i|gli)$`)
)

// splitWords folds a sentence into the words that the lexicon lists.
func splitWords(sentence string) []string {
	words := wordPattern.FindAllString(sentence, -1)
	for i, written := range words {
		word := game.Fold(written)
		accented := !strings.EqualFold(written, word)
		switch parts := fused.FindStringSubmatch(word); {
		case word == "e'" || word == "e" && accented:
			word = "essere" // and not the conjunction
		case word == "ne" && accented:
			word = "neppure" // and not the pronoun
		case word == "d":
			word = "di"
		case word == "ad":
			word = "a"
		case parts != nil:
			word = strings.NewReplacer("de", "di", "ne", "in").Replace(parts[1])
		}
		words[i] = word
	}
	return words
}

// tagger turns sentences into terms.
type tagger struct {
	ingredients map[string][]string // each name's words
}

func newTagger(catalogue *game.Catalogue) tagger {
	t := tagger{ingredients: map[string][]string{}}
	for _, name := range catalogue.Ingredients() {
		t.ingredients[name] = splitWords(name)
	}
	return t
}

// sentences tags each sentence of a text.
func (t tagger) sentences(text string) (sentences [][]term) {
	for _, sentence := range sentencePattern.FindAllString(text, -1) {
		if terms := t.tag(splitWords(sentence)); len(terms) > 0 {
			sentences = append(sentences, terms)
		}
	}
	return sentences
}

// tag finds the ingredients first, since a name may hold any word: Sale Temporale does not rise.
func (t tagger) tag(words []string) (terms []term) {
	for at := range words {
		if name := t.ingredientAt(words[at:]); name != "" {
			ingredient := term{meaning: meaning{role: bearer, subject: game.AboutSupply}, ingredient: name}
			return slices.Concat(lookUp(words[:at]), []term{ingredient}, t.tag(words[at+len(t.ingredients[name]):]))
		}
	}
	return lookUp(words)
}

// ingredientAt is the longest name that the words begin with, or "".
func (t tagger) ingredientAt(words []string) (longest string) {
	for name, spelt := range t.ingredients {
		if len(spelt) > len(t.ingredients[longest]) && len(spelt) <= len(words) && slices.Equal(spelt, words[:len(spelt)]) {
			longest = name
		}
	}
	return longest
}

func lookUp(words []string) (terms []term) {
	for len(words) > 0 {
		next, length := firstTerm(words)
		terms, words = append(terms, next), words[length:]
	}
	return terms
}

// firstTerm reads the longest term that the words begin with. Of two as long, it
// takes the one that spells more out.
func firstTerm(words []string) (best term, length int) {
	best, length = readFigure(words)
	exactness := 2 * len(words[0])
	for _, e := range lexicon()[words[0][0]] {
		if covered := e.match(words); covered > length || covered > 0 && covered == length && e.exactness() > exactness {
			best, length, exactness = term{meaning: e.meaning}, covered, e.exactness()
		}
	}
	if best.is(trend) && length > 1 && words[length-1] == "di" {
		length-- // what follows "fine di" is its own, and may be none of our topics
	}
	if length == 0 {
		return term{meaning: meaning{role: roleOfUnlisted(words[0])}}, 1
	}
	return best, length
}

func roleOfUnlisted(word string) role {
	switch {
	case word == ",":
		return comma
	case word == "?":
		return doubt
	case strings.Trim(word, ";:()—–-") == "":
		return stop
	case strings.HasSuffix(word, "mente") || strings.HasSuffix(word, "ly") || strings.ContainsAny(word, "0123456789"):
		return filler
	}
	return unknown
}
