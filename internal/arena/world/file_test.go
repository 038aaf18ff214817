package world_test

import (
	"bytes"
	"crypto/sha256"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/brigata-di-cucina/cucina/internal/arena/world"
)

func TestTheHashOfItsNameSetsAWorldAside(t *testing.T) {
	names := slices.DeleteFunc(slices.Concat(world.Tuning, world.HeldOut), func(name string) bool { return name == "logit" || name == "archetypes" })
	slices.SortFunc(names, func(a, b string) int {
		x, y := sha256.Sum256([]byte(a)), sha256.Sum256([]byte(b))
		return bytes.Compare(x[:], y[:])
	})
	if diff := cmp.Diff(slices.Sorted(slices.Values(names[:len(world.Tuning)])), world.HeldOut); diff != "" {
		t.Error(diff)
	}
}

func TestEveryBuiltInWorldIsAValidFileOfItself(t *testing.T) {
	t.Parallel()
	for _, name := range world.All {
		spec, _ := world.BuiltIn(name, 3)
		var file bytes.Buffer
		if err := spec.Write(&file); err != nil {
			t.Fatal(err)
		}
		read, err := world.Read(&file)
		if diff := cmp.Diff(spec, read); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

const clean = "customers: 250\ntastes:\n  - share: 1\n    patience: 90s\n    rule: logit\n    price: 4\n"

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	want, _ := world.Read(strings.NewReader(clean))
	for name, file := range map[string]string{
		"Windows":  "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":   "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00",
		"JSON":     "{\n\t\"customers\": 250,\n\t\"tastes\": [{\"share\": 1, \"patience\": \"90s\", \"rule\": \"logit\", \"price\": 4.0}]\n}",
		"as typed": strings.NewReplacer("logit", `" Logit"`, "250", `"250"`).Replace(clean),
		"markers":  "---\n# mine\n" + clean + "---\n",
		"an alias": strings.Replace(clean, "share: 1", "<<: {share: 1}", 1),
	} {
		got, err := world.Read(strings.NewReader(file))
		if diff := cmp.Diff(want, got); err != nil || diff != "" || len(got.Tastes) != 1 {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestAMistakeIsNamedWithItsLineKeyAndRange(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"250", "-1", `line 1: customers takes a number from 1 to 10000, not "-1"`},
		{"price: 4", "price: 0,5", `line 6: price takes a number from -10 to 10, not "0,5"`},
		{"price: 4", "price: .nan", `line 6: price takes a number from -10 to 10`},
		{"price: 4", "price:", `line 6: price takes a number from -10 to 10, not ""`},
		{"price: 4", "reads: 2.5", `line 6: reads takes a whole number from 0 to 10000, not "2.5"`},
		{"price: 4", "prize: 4", `line 6: taste 1 has no key "prize": choose from archetype, share,`},
		{"price: 4", "rule: power", `line 6: mapping key "rule" already defined`},
		{"price: 4", "markup: 4", `line 6: markup does nothing under the rule logit`},
		{"logit", "bargains", `line 3: taste 1 needs the key markup, which takes a number from 0 to 20`},
		{"90s", "90", `line 4: patience takes a time with its unit, from 1s to 1h, not "90"`},
		{"logit", "probit", `line 5: rule takes one of curve, power, logit,`},
		{"customers: 250", "shifting: maybe", `line 1: shifting takes true or false, not "maybe"`},
		{"customers: 250\n", "", `the world needs the key customers, which takes a number from 1 to 10000`},
		{clean, "customers: 9\ntastes: []", `line 2: tastes takes a list of 1 to 100 tastes`},
		{clean, "- logit", `line 1: the world must be a list of keys`},
		{clean, "# nothing", `the file is empty`},
		{clean, clean + "---\n" + clean, `a file holds just one`},
		{clean, strings.Repeat("#", 300_000), `at most 256 KiB`},
	} {
		_, err := world.Read(strings.NewReader(strings.Replace(clean, c.old, c.new, 1)))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: got %v, want %s", c.new, err, c.want)
		}
	}
}
