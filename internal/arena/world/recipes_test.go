package world_test

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/testkit/recorded"
)

func TestTheCatalogueHasTheRealOnesShape(t *testing.T) {
	t.Parallel()
	for seed := range uint64(5) {
		recipes := world.Recipes(seed, world.CatalogueSize)
		var all strings.Builder
		nested, mostNested := 0, 0
		for _, r := range recipes {
			if n := r.Ingredients.Units(); n < 5 || n > 11 || r.Prestige < 23 || r.Prestige > 100 || r.PreparationTimeMs < 3000 || r.PreparationTimeMs > 15000 {
				t.Errorf("seed %d: out of range: %+v", seed, r)
			}
			all.WriteString(r.Name + "\n")
		}
		for _, r := range recipes {
			inside := strings.Count(all.String(), r.Name) - 1
			nested, mostNested = nested+min(1, inside), max(mostNested, inside)
		}
		if n := len(game.NewCatalogue(recipes).Ingredients()); n != 62 || nested < 10 || mostNested < 20 {
			t.Errorf("seed %d: %d ingredients; %d names inside others, one inside %d", seed, n, nested, mostNested)
		}
		for _, mark := range []string{":", "'", "’", "ù"} {
			if !strings.Contains(all.String(), mark) {
				t.Errorf("seed %d: no name holds %s", seed, mark)
			}
		}
	}
}

func TestCataloguesOfAnySizeAreValidAndUnambiguous(t *testing.T) {
	t.Parallel()
	for _, n := range []int{1, 2, 20, world.CatalogueSize, 10 * world.CatalogueSize} {
		recipes := world.Recipes(3, n)
		saved, _ := json.Marshal(recipes)
		if _, err := gameapi.ReadRecipes(bytes.NewReader(saved)); err != nil {
			t.Errorf("%d recipes: %v", n, err)
		}
		names, sets := map[string]bool{}, map[string]bool{}
		for _, r := range recipes {
			names[game.Fold(r.Name)], sets[strings.Join(r.Ingredients.Names(), ",")] = true, true
		}
		if len(names) != n || len(sets) != n {
			t.Errorf("%d recipes have %d names and %d sets of ingredients", n, len(names), len(sets))
		}
	}
}

func TestTheSeedDecidesTheCatalogue(t *testing.T) {
	t.Parallel()
	if one := world.Recipes(1, 50); !reflect.DeepEqual(one, world.Recipes(1, 50)) || reflect.DeepEqual(one, world.Recipes(2, 50)) {
		t.Error("want the same catalogue for the same seed only")
	}
}

func TestNoNameIsTakenFromTheRealGame(t *testing.T) {
	t.Parallel()
	theirs, ours := game.NewCatalogue(recorded.Recipes(t)), game.NewCatalogue(world.Recipes(1, 10*world.CatalogueSize))
	for _, r := range ours.Recipes() {
		if _, taken := theirs.Dish(r.Name); taken {
			t.Error(r.Name)
		}
	}
	for _, name := range ours.Ingredients() {
		if _, taken := theirs.Ingredient(name); taken {
			t.Error(name)
		}
	}
}
