package game_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

const oneRecipe = "[\n" + `{"name":"Ragù","preparationTimeMs":3000,"ingredients":{"Brodo":1},"prestige":40}` + "\n]"

func TestParseRecipesReadsFilesAsWindowsSavesThem(t *testing.T) {
	t.Parallel()
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(oneRecipe)
	for name, file := range map[string]string{
		"plain": oneRecipe, "BOM and CRLF": "\ufeff" + strings.ReplaceAll(oneRecipe, "\n", "\r\n"), "UTF-16": wide,
	} {
		recipes, err := game.ParseRecipes([]byte(file))
		if err != nil || len(recipes) != 1 || recipes[0].Name != "Ragù" || recipes[0].Ingredients["Brodo"] != 1 {
			t.Errorf("%s: got %v, %v", name, recipes, err)
		}
	}
}

func TestParseRecipesNamesWhatIsWrong(t *testing.T) {
	t.Parallel()
	edit := func(from, to string) string { return strings.Replace(oneRecipe, from, to, 1) }
	for file, want := range map[string]string{
		edit("ù", "\xf9"):            "not UTF-8",
		edit("40}", "40},"):          "line 3 is not valid JSON",
		edit("3000", `"3000"`):       `line 2: "preparationTimeMs" cannot be this string`,
		edit("3000", "0"):            `recipe 1 ("Ragù") needs a "preparationTimeMs"`,
		edit(`"Brodo":1`, ""):        `has no "ingredients"`,
		edit(":1}", ":0}"):           "quantity is not above 0",
		edit("]", ","+oneRecipe[1:]): "recipe 2 (\"Ragù\") has the name of an earlier one",
		`{"recipes":[]}`:             "expected a JSON list",
		"[]":                         "empty",
	} {
		if _, err := game.ParseRecipes([]byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", file, err, want)
		}
	}
}
