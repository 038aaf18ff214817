// Package grounding checks a model's claims against the text that it was given:
// whether a quote is in the text, and which numbers the text holds. Models change
// case, accents, dashes and spaces as they copy, so none of those counts.
package grounding

import (
	"regexp"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

var (
	// word is a run of letters or a run of digits, so "max200" is two words.
	word     = regexp.MustCompile(`[\pL\pM]+|\pN+`)
	ellipsis = regexp.MustCompile(`\.{3}|…`)
)

// Words returns a text's words, folded.
func Words(text string) []string {
	words := word.FindAllString(text, -1)
	for i := range words {
		words[i] = game.Fold(words[i])
	}
	return words
}

// Find returns the start and end, in bytes, of each place where a text has a phrase's words.
func Find(text, phrase string) (places [][2]int) {
	all, spans, run := Words(text), word.FindAllStringIndex(text, -1), Words(phrase)
	for i := 0; len(run) > 0 && i+len(run) <= len(all); i++ {
		if slices.Equal(all[i:i+len(run)], run) {
			places = append(places, [2]int{spans[i][0], spans[i+len(run)-1][1]})
		}
	}
	return places
}

// Quotes reports whether a quote has words, and is in the text. An ellipsis may stand for words left out.
func Quotes(text, quote string) bool {
	return word.MatchString(quote) && !slices.ContainsFunc(ellipsis.Split(quote, -1), func(part string) bool {
		return word.MatchString(part) && Find(text, part) == nil
	})
}
