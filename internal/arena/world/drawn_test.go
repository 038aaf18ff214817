package world_test

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

func TestDrawnVariesEveryKeyAndIsAlwaysAValidFile(t *testing.T) {
	t.Parallel()
	varied := map[string]bool{}
	note := func(keys reflect.Value) {
		for field, value := range keys.Fields() {
			varied[field.Name] = varied[field.Name] || !value.IsZero()
		}
	}
	for seed := range uint64(100) {
		spec, _ := world.BuiltIn("drawn", seed)
		var file bytes.Buffer
		if err := spec.Write(&file); err != nil {
			t.Fatal(err)
		}
		if read, err := world.Read(&file); err != nil || !reflect.DeepEqual(read, spec) {
			t.Errorf("seed %d is read back as %+v, %v", seed, read, err)
		}
		for _, taste := range spec.Tastes {
			note(reflect.ValueOf(taste))
		}
	}
	for key, set := range varied {
		if !set {
			t.Errorf("no seed sets %s", key)
		}
	}
}

func TestASegmentEatsOutOnlyInItsTurns(t *testing.T) {
	t.Parallel()
	recipes := world.Recipes(1, 20)
	w := world.Spec{Customers: 100, Tastes: []world.Taste{
		{Share: 1, Rule: world.Power, LastTurn: 2},
		{Share: 1, Rule: world.Power, Budget: 100, FirstTurn: 3, LastTurn: 3},
	}}.Build(1, game.NewCatalogue(recipes))
	offers := []world.Offer{{Menu: game.Menu{{Name: recipes[0].Name, Price: 50}}}, {Menu: game.Menu{{Name: recipes[0].Name, Price: 500}}}}

	for round, want := range map[int][2]bool{2: {true, true}, 3: {true, false}, 4: {false, false}} {
		var visited [2]bool
		for _, visit := range w.Visits(round, offers, 0) {
			visited[visit.Offer] = true
		}
		if visited != want {
			t.Errorf("round %d: the cheap and the dear menu were visited %v, want %v", round, visited, want)
		}
	}
}

func TestANumberedDrawnWorldIsTheSameUnderEverySeed(t *testing.T) {
	t.Parallel()
	names := world.Expand([]string{"drawn-7..9", "drawn-8", "drawn-3..1"})
	if want := []string{"drawn-7", "drawn-8", "drawn-9", "drawn-3..1"}; !reflect.DeepEqual(names, want) {
		t.Errorf("worlds %q, want %q", names, want)
	}
	want, _ := world.BuiltIn("drawn", 7)
	if got, err := world.BuiltIn("drawn-7", 99); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("drawn-7 is %+v, %v", got, err)
	}
	if _, err := world.BuiltIn("drawn-3..1", 1); err == nil {
		t.Error("a range that runs backwards names a world")
	}
}
