package game_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/testkit/property"
	"github.com/brigata-di-cucina/cucina/internal/testkit/recorded"
)

func recipe(name string, ingredients ...string) game.Recipe {
	r := game.Recipe{Name: name, PreparationTimeMs: 3000, Prestige: 50, Ingredients: game.Stock{}}
	for _, ingredient := range ingredients {
		r.Ingredients[ingredient] = 1
	}
	return r
}

var trattoria = game.NewCatalogue([]game.Recipe{
	recipe("Zuppa Lunare", "Brodo", "Sale, Pepe and Co"),
	recipe("Zuppa Lunare al Tartufo", "Brodo", "Tartufo Nero"),
	recipe("Ragù dell’Eremita: Atto I, Scena II", "Carne Fossile", "Tartufo Nero", "Brodo"),
	recipe("Pesca Melba", "Pesca", "Panna+"),
	recipe("Pèsca Melba", "Trota", "Panna+"),
	recipe("Torta Saturnina", "Farina d'Anello", "Panna+"),
})

func TestReadOrder(t *testing.T) {
	t.Parallel()
	const ragu = "Ragù dell’Eremita: Atto I, Scena II"
	for text, want := range map[string]game.Order{
		"Zuppa Lunare":                                                     {Dish: "Zuppa Lunare"},
		"Zuppa Lunare al Tartufo":                                          {Dish: "Zuppa Lunare al Tartufo"},
		"  RAGU dell'eremita: atto i, scena ii ":                           {Dish: ragu},
		"I want to eat Zuppa Lunare.":                                      {Dish: "Zuppa Lunare"},
		"I want to eat Zuppa Lunare. I’m intolerant to Panna+":             {Dish: "Zuppa Lunare", Intolerances: []string{"Panna+"}},
		"I want to eat Zuppa Lunare. I'm intolerant to Trota and Pesca.":   {Dish: "Zuppa Lunare", Intolerances: []string{"Trota", "Pesca"}},
		"I want to eat Zuppa Lunare. I'm intolerant to tartuffo nero":      {Dish: "Zuppa Lunare", Intolerances: []string{"Tartufo Nero"}},
		"I want to eat Zuppa Lunare. I'm intolerant to gluten":             {Dish: "Zuppa Lunare", Intolerances: []string{"gluten"}},
		"I want something with Tartufo Nero, Brodo, and Carne Fossile":     {Dish: ragu},
		"I want something with Tartufo Nero and Brodo":                     {Dish: "Zuppa Lunare al Tartufo"},
		"I want something with Sale, Pepe and Co, and Brodo":               {Dish: "Zuppa Lunare"},
		"I want something with Trota, and Panna+. I'm intolerant to Brodo": {Dish: "Pèsca Melba", Intolerances: []string{"Brodo"}},
		"I want to eat Pèsca Melba":                                        {Dish: "Pèsca Melba"},
		"pesca melba":                                                      {Doubtful: true},
		"Zuppa":                                                            {Doubtful: true},
		"Zuppa Lunare al Tart":                                             {Doubtful: true},
		"I want something with Brodo":                                      {Doubtful: true},
		"":                                                                 {Doubtful: true},
	} {
		if diff := cmp.Diff(want, trattoria.ReadOrder(text)); diff != "" {
			t.Errorf("%q (-want +got):\n%s", text, diff)
		}
	}
}

func TestReadLooselyNamesADishOnlyWhenNothingElseCouldBeMeant(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"Vorrei la Torta Saturnina, grazie":                                "Torta Saturnina",
		"one zuppa lunare al tartufo please":                               "Zuppa Lunare al Tartufo",
		"Torta Saturnina, sono allergico alla trota":                       "Torta Saturnina",
		"the Zuppa Lunare with that mushroom":                              "", // another name extends it
		"Torta Saturnina or Zuppa Lunare al Tartufo":                       "",
		"anything but Torta Saturnina":                                     "",
		"Torta Saturnina senza panna":                                      "",
		"Torta Saturnina, I have an allergy to that thing":                 "",
		"Torta Saturnina, and mind that Trota makes me sick":               "",
		"Prendo la Torta Saturnina. Nessuna intolleranza.":                 "Torta Saturnina",
		"Torta Saturnina, no allergies":                                    "Torta Saturnina",
		"Torta Saturnina, no allergies except that thing":                  "",
		"qualcosa con brodo e tartuffo nero":                               "Zuppa Lunare al Tartufo",
		"brodo e tartufo nero, sono allergico alla trota":                  "Zuppa Lunare al Tartufo",
		"brodo e tartufo nero, però il tartufo nero mi manda all'ospedale": "",
		"brodo senza tartufo nero":                                         "",
		"brodo, tartufo nero e trota":                                      "",
		"brodo, sono allergico al tartufo nero":                            "",
		"Torta Saturninas":                                                 "",
	} {
		if got := trattoria.ReadLoosely(text).Dish; got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	order := trattoria.ReadLoosely("Torta Saturnina, sono intollerante alla panna+")
	if !slices.Equal(order.Intolerances, []string{"Panna+"}) {
		t.Errorf("intolerances: got %q", order.Intolerances)
	}
}

func TestAListInFreeWordsIsNeverTakenForAnotherDish(t *testing.T) {
	t.Parallel()
	for name, recipes := range map[string]func(*testing.T) []game.Recipe{
		"generated": func(*testing.T) []game.Recipe { return world.Recipes(7, 287) },
		"recorded":  func(t *testing.T) []game.Recipe { return recorded.Recipes(t) },
	} {
		t.Run(name, func(t *testing.T) {
			catalogue, read := game.NewCatalogue(recipes(t)), 0
			for _, recipe := range catalogue.Recipes()[:60] {
				dish := catalogue.ReadLoosely("Vorrei qualcosa con " + strings.Join(recipe.Ingredients.Names(), " e ")).Dish
				if dish == recipe.Name {
					read++
				} else if dish != "" {
					t.Errorf("%q was taken for %q", recipe.Name, dish)
				}
			}
			if t.Logf("%d of 60 were read", read); read < 30 {
				t.Error("most were left to the model")
			}
		})
	}
}

func TestShortlistPutsTheMisspeltDishFirst(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"una zupa lunare al tartuffo":           "Zuppa Lunare al Tartufo",
		"qualcosa con farina d'anello e panna+": "Torta Saturnina",
	} {
		if got := trattoria.Shortlist(text); len(got) == 0 || got[0].Name != want {
			t.Errorf("%q: got %v, want %q first", text, got, want)
		}
	}
	if got := trattoria.Shortlist("whatever"); len(got) > 0 {
		t.Errorf("got %v for no likeness at all", got)
	}
}

func TestAnyRecipeInAnyFormResolvesToItself(t *testing.T) {
	t.Parallel()
	for name, recipes := range map[string]func(*testing.T) []game.Recipe{
		"generated": func(*testing.T) []game.Recipe { return world.Recipes(7, 287) },
		"recorded":  func(t *testing.T) []game.Recipe { return recorded.Recipes(t) },
	} {
		t.Run(name, func(t *testing.T) {
			catalogue := game.NewCatalogue(recipes(t))
			property.Check(t, func(t *rapid.T) { checkResolves(t, catalogue) })
			for _, r := range catalogue.Recipes() {
				if got := catalogue.ReadOrder("I want to eat " + r.Name + ". I'm intolerant to " + catalogue.Ingredients()[0]); got.Dish != r.Name {
					t.Errorf("%q resolves to %q", r.Name, got.Dish)
				}
			}
		})
	}
}

func checkResolves(t *rapid.T, catalogue *game.Catalogue) {
	dish := rapid.SampledFrom(catalogue.Recipes()).Draw(t, "dish")
	list := rapid.Permutation(dish.Ingredients.Names()).Draw(t, "list")
	last := len(list) - 1
	text := rapid.SampledFrom([]string{
		dish.Name, "I want to eat " + dish.Name,
		"I want something with " + strings.Join(list[:last], ", ") + ", and " + list[last],
	}).Draw(t, "form")
	want := game.Order{Dish: dish.Name}
	if rapid.Bool().Draw(t, "intolerant") {
		want.Intolerances = []string{rapid.SampledFrom(catalogue.Ingredients()).Draw(t, "to")}
		text += ". I'm intolerant to " + want.Intolerances[0]
	}
	respell := []func(string) string{strings.Clone, strings.ToUpper, norm.NFD.String, strings.NewReplacer("'", "’", "’", "'").Replace}
	text = respell[rapid.IntRange(0, len(respell)-1).Draw(t, "spelling")](text)
	if diff := cmp.Diff(want, catalogue.ReadOrder(text)); diff != "" {
		t.Fatalf("%q (-want +got):\n%s", text, diff)
	}
}

func TestEveryRecordedMealResolves(t *testing.T) {
	t.Parallel()
	catalogue, orders := game.NewCatalogue(recorded.Recipes(t)), 0
	for _, turn := range []int{64, 71, 73, 74, 75} {
		var meals []struct{ Request string }
		if err := json.Unmarshal(recorded.Read(t, fmt.Sprintf("turn-%d/meals.json", turn)), &meals); err != nil {
			t.Fatal(err)
		}
		for _, meal := range meals {
			orders++
			order := catalogue.ReadOrder(meal.Request)
			if !order.Settled() || strings.Contains(meal.Request, "intolerant") != (len(order.Intolerances) == 1) {
				t.Errorf("%q: got %+v", meal.Request, order)
			}
		}
	}
	if orders != 105 {
		t.Errorf("read %d orders, want 105", orders)
	}
}

func FuzzReadOrder(f *testing.F) {
	f.Add("I want to eat Zuppa Lunare. I'm intolerant to Panna+")
	f.Add("I want something with Sale, Pepe and Co, and Brodo")
	f.Add("Vorrei la Torta Saturnina, sono allergico alla trota")
	f.Add("Ale epe and Bodo")
	f.Fuzz(func(t *testing.T, text string) {
		for _, order := range []struct {
			game.Order
			misspelt []string // the ingredients that this reading may take for said
		}{{trattoria.ReadOrder(text), nil}, {trattoria.ReadLoosely(text), trattoria.IngredientsNear(text)}} {
			if !order.Settled() {
				continue
			}
			dish, known := trattoria.Recipe(order.Dish)
			said := func(name string) bool { return strings.Contains(game.Fold(text), game.Fold(name)) }
			unsaid := slices.IndexFunc(dish.Ingredients.Names(), func(name string) bool { return !said(name) && !slices.Contains(order.misspelt, name) })
			if !known || !said(dish.Name) && unsaid >= 0 {
				t.Errorf("%q resolves to %q, which it does not name", text, order.Dish)
			}
			if said("intolerant to ") && len(order.Intolerances) == 0 {
				t.Errorf("%q is settled without its intolerance", text)
			}
		}
		trattoria.Shortlist(text)
	})
}
