// Package recorded finds the recordings of the real game. They carry no
// licence, so they live outside the project, in ../shared/recorded.
package recorded

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
)

// checkout is the folder that holds go.mod, found before any test changes folder.
var checkout = func() string {
	folder, _ := os.Getwd()
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			break
		}
	}
	return folder
}()

// Path returns where a recording is. Without the recordings it skips the test.
func Path(t testing.TB, name string) string {
	t.Helper()
	folder := filepath.Join(checkout, "..", "shared", "recorded")
	if _, err := os.Stat(folder); err != nil {
		t.Skip("the recordings of the real game are not in ../shared/recorded")
	}
	return filepath.Join(folder, name)
}

// Read returns a recording's content.
func Read(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(Path(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Recipes returns the real game's recipes.
func Recipes(t testing.TB) []game.Recipe {
	t.Helper()
	recipes, err := gameapi.ReadRecipes(bytes.NewReader(Read(t, "recipes.json")))
	if err != nil {
		t.Fatal(err)
	}
	return recipes
}
