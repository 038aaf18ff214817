package maitre

import (
	"slices"
	"testing"

	"github.com/brigata-di-cucina/cucina/brigata"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

func TestAnIntoleranceCountsInTheCustomersOwnSpelling(t *testing.T) {
	recipes := []game.Recipe{{Name: "Polenta", Ingredients: game.Stock{"Mais Lunare": 1, "Sale": 1}}}
	for said, want := range map[string][]string{
		"mais lunare": {"Mais Lunare"}, "Mais Lunere": {"Mais Lunare"}, "mais": {"Mais Lunare"}, "noci": nil, "": nil,
	} {
		answer := modelAnswer{Dish: "Polenta", Intolerances: []string{said}}
		reading, err := answer.checked(game.NewCatalogue(recipes), recipes, "una polenta, sono allergico", brigata.Reading{})
		if err != nil || !slices.Equal(reading.Intolerances, want) {
			t.Errorf("%q: got %q, %v", said, reading.Intolerances, err)
		}
	}
}
