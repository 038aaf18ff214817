package announcements

import (
	"slices"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm/grounding"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
)

// What is masked is also hidden from the reader, so a rival could blank out a real
// rule, or the denial of a rumour, by using its words first. Short texts are easy to
// guess and too short to state a rule, so they stay.
const (
	maxPlainName = 10 // the bytes of a name that is one word
	maxPlainText = 4  // the words of a message or a market entry
)

// rivalsWords is what rivals chose and the server might quote: their names, and
// the text of their market entries and of their earlier messages.
func rivalsWords(view state.View, heard game.Announcement) []string {
	var names, texts []string
	for _, restaurant := range view.Restaurants {
		names = append(names, restaurant.Name)
	}
	for _, conversation := range view.Conversations {
		for _, message := range conversation {
			if !message.Outgoing && message.At.Before(heard.At) {
				texts = append(texts, message.Text)
			}
		}
	}
	for _, entry := range view.Market {
		if _, real := view.Catalogue.Ingredient(entry.Ingredient); !real {
			texts = append(texts, entry.Ingredient)
		}
	}
	return append(
		slices.DeleteFunc(names, func(name string) bool { return len(grounding.Words(name)) == 1 && len(name) <= maxPlainName }),
		slices.DeleteFunc(texts, func(text string) bool { return len(grounding.Words(text)) <= maxPlainText })...)
}

// mask takes others' words out of an announcement, so that no model can read a rule
// in them. All are found before any is taken out, since they may overlap.
func mask(text string, others []string) string {
	var places [][2]int
	for _, other := range others {
		places = append(places, grounding.Find(text, other)...)
	}
	slices.SortFunc(places, func(a, b [2]int) int { return a[0] - b[0] })
	var kept strings.Builder
	end := 0
	for _, place := range places {
		if place[0] >= end {
			kept.WriteString(text[end:place[0]] + "[…]")
		}
		end = max(end, place[1])
	}
	return kept.String() + text[end:]
}
