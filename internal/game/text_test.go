package game_test

import (
	"strings"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

func TestTypographyDoesNotChangeADish(t *testing.T) {
	t.Parallel()
	const name = `Sufflè Anti-Gravità dell'Alba "Blu"...`
	for plain, others := range map[string][]string{
		"-": {"\u2010", "\u2011", "\u2012", "\u2013", "\u2014", "\u2212", "\ufe63", "\uff0d"},
		" ": {"\u00a0", "\u202f", "\u2009", "\u3000", " \u200b"},
		"'": {"’", "‘", "´", "`", "′", "ʼ", "＇"}, `"`: {"“", "”", "«", "„", "″"},
		"ffl": {"\ufb04", "f\u00adfl"}, "...": {"…"}, "à": {"a\u0300"}, "B": {"Ｂ"},
	} {
		for _, other := range others {
			typeset := strings.ReplaceAll(name, plain, other)
			for listed, said := range map[string]string{name: typeset, typeset: name} {
				catalogue := game.NewCatalogue([]game.Recipe{{Name: listed, Ingredients: game.Stock{"Sale": 1}}})
				if order := catalogue.ReadOrder("I want to eat " + said); order.Dish != listed || !order.Settled() {
					t.Errorf("%+q for %+q was read as %+v", said, listed, order)
				}
			}
		}
	}
}
