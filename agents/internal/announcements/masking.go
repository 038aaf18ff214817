package announcements

import (
	"regexp"
	"slices"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
)

// masked stands in for words that a rival chose.
const masked = "[…]"

// word is a run of letters or a run of digits, so "max200" is two words.
var word = regexp.MustCompile(`[\pL\pM]+|\pN+`)

// words splits a text, without regard to case, accents or punctuation.
func words(text string) []string {
	found := word.FindAllString(text, -1)
	for i := range found {
		found[i] = game.Fold(found[i])
	}
	return found
}

// positions lists where a run of words begins in a longer one.
func positions(all, run []string) (starts []int) {
	for i := 0; len(run) > 0 && i+len(run) <= len(all); i++ {
		if slices.Equal(all[i:i+len(run)], run) {
			starts = append(starts, i)
		}
	}
	return starts
}

func holdsWords(text, quote string) bool { return len(positions(words(text), words(quote))) > 0 }

// rivalsWords is all that rivals chose and the server might quote: their names,
// their messages and the goods of their market entries.
func rivalsWords(view state.View, heard game.Announcement) (texts []string) {
	for _, restaurant := range view.Restaurants {
		texts = append(texts, restaurant.Name)
	}
	for _, conversation := range view.Conversations {
		for _, message := range conversation {
			// A rival must not be able to hide an announcement by repeating it to us.
			if !message.Outgoing && message.At.Before(heard.At) {
				texts = append(texts, message.RivalName, message.Text)
			}
		}
	}
	for _, entry := range view.Market {
		if _, real := view.Catalogue.Ingredient(entry.Ingredient); !real {
			texts = append(texts, entry.Ingredient)
		}
	}
	return texts
}

// mask takes others' words out of an announcement, so that no model can read a
// rule in them. A single word stays: it cannot state both a limit and its value,
// and a rival named "200" could otherwise hide a real rule.
func mask(text string, others []string) string {
	all, spans := words(text), word.FindAllStringIndex(text, -1)
	hidden := make([]bool, len(text))
	for _, other := range others {
		run := words(other)
		for _, first := range positions(all, run) {
			for i := spans[first][0]; len(run) > 1 && i < spans[first+len(run)-1][1]; i++ {
				hidden[i] = true
			}
		}
	}
	var kept strings.Builder
	for i := range len(text) {
		if !hidden[i] {
			kept.WriteByte(text[i])
		} else if i == 0 || !hidden[i-1] {
			kept.WriteString(masked)
		}
	}
	return kept.String()
}
