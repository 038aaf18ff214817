package contest_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/contest"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

const sample = `teams:
  - {name: Best, key: 007}
  - name: 1984
script:
  - {turn: 2, announce: "Da ora nessun piatto sopra 200.", rules: {max_price: 200}}
`

func read(t *testing.T, file string) contest.Contest {
	t.Helper()
	c, err := contest.Read(strings.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestNamesAndKeysStayAsTypedAndAMissingKeyIsDrawn(t *testing.T) {
	c := read(t, strings.ReplaceAll(sample, ": ", ":\u00a0")) // as copied from a web page
	first, again := c.Clients(), c.Clients()
	if first[0].Name != "Best" || first[0].Key != "007" || first[1].Name != "1984" || len(first[1].Key) < 20 || first[1].Key == again[1].Key {
		t.Errorf("%+v, and then %+v", first, again)
	}
}

func TestAMistakeIsNamedWithItsLine(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"name: 1984", "name: ' best'", "line 3: team 2 has the same name as team 1"},
		{"name: 1984", "{name: B, key: '007'}", "line 3: team 2 has the same key as team 1"},
		{"name: 1984", "key: k", "line 3: team 2 needs the key name"},
		{"name: 1984", "Osteria", "line 3: team 2 must be a list of keys"},
		{"1984", `"A\nB"`, "line 3: team 2 needs a name of 1 to 100 characters, on one line"},
		{"007", "due parole", "line 2: team 1 needs a key that fits in an HTTP header"},
		{"turn: 2", "turn: 0", `line 5: turn takes a whole number from 1 to 1000000, not "0"`},
		{"max_price: 200", "max_prize: 200", `line 5: rules has no key "max_prize": choose from stipend, phases, min_price,`},
		{"max_price: 200", "max_price: 200, fine: 5.000", `line 5: fine takes a whole number from 0 to 100000000, not "5.000"`},
		{"max_price: 200", "phases: {serving: 90}", `line 5: serving takes a time with its unit`},
		{"max_price: 200", "banned_dishes: Soup", `line 5: banned_dishes takes a list of names`},
		{"  - name: 1984", "\t- name: 1984", "line 3: found character that cannot start any token (indent with spaces"},
		{sample, "teams: []", "line 1: teams takes a list of 1 to 1000 teams"},
	} {
		_, err := contest.Read(strings.NewReader(strings.Replace(sample, c.old, c.new, 1)))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %s", c.new, err, c.want)
		}
	}
}

func TestAStateIsPrivateAndBelongsToOneContest(t *testing.T) {
	state := func(file string, seed uint64) contest.State {
		c := read(t, file)
		var match server.Saved
		match.Game.Turn = 2
		return contest.NewState(arena.Setup{Seed: seed, Rulebook: c.Rulebook}, c.Teams, len(c.Teams), match)
	}
	path := filepath.Join(t.TempDir(), "state.json")
	if err := os.WriteFile(path, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	if err := state(sample, 1).Write(path); err != nil {
		t.Fatal(err)
	}
	saved, err := contest.ReadState(path)
	if info, _ := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Fatalf("%v, with mode %v", err, info.Mode())
	}
	if err := saved.CheckSame(state("# a comment\n"+sample+"  - {turn: 3, announce: A step still to come}\n", 1)); err != nil {
		t.Error(err)
	}
	for want, other := range map[string]contest.State{
		"seed 1, not 2":       state(sample, 2),
		"its teams":           state(strings.Replace(sample, "Best", "Worst", 1), 1),
		"its rules or script": state(strings.Replace(sample, "max_price: 200", "max_price: 0", 1), 1),
	} {
		if err := saved.CheckSame(other); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// The file holds some of package game's types, whose fields must keep their names.
func TestAStateOfVersionOneOpensWhole(t *testing.T) {
	const path = "testdata/state-1.json"
	saved, err := contest.ReadState(path)
	if err != nil {
		t.Fatal(err)
	}
	c := read(t, "teams: [{name: Osteria, key: a-key}]\nscript: [{turn: 1, announce: Ciao, rules: {max_price: 200}}]")
	setup := arena.Setup{
		World: "contest", Seed: 1, Seats: 3, Customers: 2, FirstTurn: 1, Rulebook: c.Rulebook,
		Recipes: []game.Recipe{{Name: "Toast", PreparationTimeMs: 3000, Ingredients: game.Stock{"Bread": 1}, Prestige: 40}},
	}
	if err := saved.CheckSame(contest.NewState(setup, c.Teams, 1, saved.Match)); err != nil {
		t.Error(err)
	}
	match, err := server.New(server.Config{Setup: setup, Clients: saved.Clients, Resume: &saved.Match})
	if err != nil {
		t.Fatal(err)
	}
	saved.Match = match.Saved()
	file, _ := os.ReadFile(path)
	again, _ := json.Marshal(saved)
	var want, got any
	if err := errors.Join(json.Unmarshal(file, &want), json.Unmarshal(again, &got)); err != nil {
		t.Fatal(err)
	}
	newKeys := cmp.FilterPath(func(p cmp.Path) bool {
		_, inMap := p.Last().(cmp.MapIndex)
		old, _ := p.Last().Values()
		return inMap && !old.IsValid()
	}, cmp.Ignore())
	if diff := cmp.Diff(want, got, newKeys); diff != "" {
		t.Error(diff)
	}
}
