package maitre

import (
	"fmt"
	"slices"
	"testing"

	"github.com/brigata-di-cucina/cucina/brigata"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

func TestAnIntoleranceCountsInTheCustomersOwnSpelling(t *testing.T) {
	recipes := []game.Recipe{{Name: "Polenta", Ingredients: game.Stock{"Mais Lunare": 1, "Sale": 1}}}
	for said, want := range map[string][]string{
		"mais lunare": {"Mais Lunare"}, "Mais Lunere": {"Mais Lunare"}, "mais": {"Mais Lunare"}, "noci": nil,
	} {
		answer := modelAnswer{Dish: "Polenta", Intolerances: []string{said}}
		reading, err := answer.checked(game.NewCatalogue(recipes), recipes, "una polenta, sono allergico alle noci e ad altro", brigata.Reading{})
		if err != nil || !slices.Equal(reading.Intolerances, want) {
			t.Errorf("%q: got %q, %v", said, reading.Intolerances, err)
		}
	}
}

func TestACopiedExampleDoesNotExplainAnIntolerance(t *testing.T) {
	soup := game.Recipe{Name: "Zuppa", Ingredients: game.Stock{"Sale": 1}}
	catalogue := game.NewCatalogue([]game.Recipe{soup})
	for said, explained := range map[string]bool{"<ingredient>": false, "": false, "glutine": true} {
		answer := modelAnswer{Dish: soup.Name, Intolerances: []string{said}}
		if _, err := answer.checked(catalogue, []game.Recipe{soup}, "La zuppa. Sono intollerante al glutine.", brigata.Reading{}); (err == nil) != explained {
			t.Errorf("%q: %v", said, err)
		}
	}
}

func TestAnInventedIntoleranceIsNeitherIgnoredNorRemembered(t *testing.T) {
	recipes := []game.Recipe{
		{Name: "Zuppa di Cometa", Ingredients: game.Stock{"Acqua di Cometa": 1}}, {Name: "Torta", Ingredients: game.Stock{"Miele": 1}},
	}
	for said, dish := range map[string]string{"Acqua di Cometa": "", "Miele": "Zuppa di Cometa"} {
		answer := modelAnswer{Dish: "Zuppa di Cometa [Acqua di Cometa]", Intolerances: []string{said}}
		reading, _ := answer.checked(game.NewCatalogue(recipes), recipes, "quella zupa di cometa", brigata.Reading{})
		if reading.Dish != dish || reading.Intolerances != nil {
			t.Errorf("%q: got %+v", said, reading)
		}
	}
}

func TestAnOrderThatSharesNoWordWithALongMenuIsShownAllOfIt(t *testing.T) {
	var recipes []game.Recipe
	var menu game.Menu
	for i := range 30 {
		recipes = append(recipes, game.Recipe{Name: fmt.Sprint("Zuppa ", i), Ingredients: game.Stock{"Sale": 1}})
		menu = append(menu, game.MenuItem{Name: recipes[i].Name, Price: 10})
	}
	for order, want := range map[string]int{"Broth, please": 20, "Una zuppa": shortlistLength} {
		if got := candidates(game.NewCatalogue(recipes), menu[:20], order); len(got) != want {
			t.Errorf("%q is offered %d dishes, want %d", order, len(got), want)
		}
	}
}
