package gameapi_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"

	"golang.org/x/text/encoding/unicode"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/testkit/memnet"
	"github.com/brigata-di-cucina/cucina/internal/testkit/recorded"
)

const oneRecipe = "[\n" + `{"name":"Ragù","preparationTimeMs":3000,"ingredients":{"Brodo":1},"prestige":40}` + "\n]"

func TestAFileOfRecipesIsReadAsTheServersReplyIs(t *testing.T) {
	t.Parallel()
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(oneRecipe)
	for name, file := range map[string]string{
		"plain": oneRecipe, "BOM and CRLF": "\ufeff" + strings.ReplaceAll(oneRecipe, "\n", "\r\n"), "UTF-16": wide,
		"a float": strings.Replace(oneRecipe, "3000", "3000.0", 1), "quoted": strings.Replace(oneRecipe, "3000", `"3000"`, 1),
		"wrapped": `{"recipes":` + oneRecipe + "}",
	} {
		recipes, err := gameapi.ReadRecipes(strings.NewReader(file))
		if err != nil || len(recipes) != 1 || recipes[0].Name != "Ragù" || recipes[0].PreparationTimeMs != 3000 || recipes[0].Ingredients["Brodo"] != 1 {
			t.Errorf("%s: got %v, %v", name, recipes, err)
		}
	}
}

func TestReadRecipesNamesWhatIsWrong(t *testing.T) {
	t.Parallel()
	edit := func(from, to string) string { return strings.Replace(oneRecipe, from, to, 1) }
	for file, want := range map[string]string{
		edit("ù", "\xf9"):            "not UTF-8",
		edit("40}", "40},"):          "line 3 is not valid JSON",
		edit("3000", `"soon"`):       `recipe 1 ("Ragù"): it needs a "preparationTimeMs"`,
		edit("3000", "0"):            `recipe 1 ("Ragù"): it needs a "preparationTimeMs"`,
		edit(`"Brodo":1`, ""):        `has no "ingredients"`,
		edit(":1}", ":0}"):           "with a quantity above 0",
		edit("]", ","+oneRecipe[1:]): `recipe 2 ("Ragù"): it is listed twice`,
		`{"recipes":[]}`:             "expected a JSON list",
		"[]":                         "no recipes",
	} {
		if _, err := gameapi.ReadRecipes(strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", file, err, want)
		}
	}
}

func TestAFileOfRecipesWithoutEndIsRefused(t *testing.T) {
	t.Parallel()
	if _, err := gameapi.ReadRecipes(rand.NewChaCha8([32]byte{})); err == nil || !strings.Contains(err.Error(), "longer than 4 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestTheRecordedToolsSetNoLimits(t *testing.T) {
	tools := `{"jsonrpc":"2.0","id":1,"result":` + string(recorded.Read(t, "tools.json")) + "}"
	synctest.Test(t, func(t *testing.T) {
		network := memnet.New(t)
		address := network.Serve("game", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, tools) }))
		client := gameapi.New(gameapi.Options{Game: config.Game{BaseURL: address, Speed: 1}, Transport: network.Transport()})
		if limits, err := client.Limits(t.Context()); err != nil || !limits.IsZero() {
			t.Errorf("got %+v, %v", limits, err)
		}
		schemas, _ := client.ListTools(t.Context())
		if diff := cmp.Diff(game.ToolSendMessage.Schema(), schemas[game.ToolSendMessage]); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}
