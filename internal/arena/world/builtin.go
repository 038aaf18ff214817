package world

import (
	_ "embed"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Sixteen worlds differ in the kind of choice that their customers make. Half
// are held out: the eight whose names have the lowest SHA-256, leaving aside
// logit and archetypes, which were written in order to be tuned on.
var (
	//go:embed tuning.yaml
	tuningFile []byte
	//go:embed heldout.yaml
	heldOutFile []byte
	//go:embed fixed.yaml
	fixedFile []byte

	tuning, heldOut, fixed = mustParse(tuningFile), mustParse(heldOutFile), mustParse(fixedFile)
)

var (
	// Names lists the worlds that share the form of the recorded curve.
	Names = []string{"recorded", "rulebook", "volatile", "random"}
	// Tuning lists the half of the worlds that a policy may be tuned on.
	Tuning = slices.Sorted(maps.Keys(tuning))
	// HeldOut lists the half that is set aside to judge it.
	HeldOut = slices.Sorted(maps.Keys(heldOut))
	// All lists every built-in world.
	All = slices.Concat(Names, []string{"contest", "words", "drawn", "false-profiles"}, Tuning, HeldOut)
)

// Default is the world that the commands play in unless told otherwise.
const Default = "contest"

// The names of the two halves.
const (
	TuningHalf  = "tuning"
	HeldOutHalf = "held-out"
)

// Expand replaces "all", the names of the halves and a range such as drawn-1..40
// with their worlds, and drops a world that comes again.
func Expand(names []string) (worlds []string) {
	groups := map[string][]string{"all": All, TuningHalf: Tuning, HeldOutHalf: HeldOut}
	for _, name := range names {
		members, ok := groups[name]
		if !ok {
			members = drawnRange(name)
		}
		for _, member := range members {
			if !slices.Contains(worlds, member) {
				worlds = append(worlds, member)
			}
		}
	}
	return worlds
}

// drawnName matches drawn-N, which is the world drawn from N whatever the
// match's seed, and the range drawn-N..M.
var drawnName = regexp.MustCompile(`^drawn-(\d{1,9})(?:\.\.(\d{1,9}))?$`)

// drawnRange lists the worlds of a range of up to 1,000. Any other name stands for itself.
func drawnRange(name string) (names []string) {
	if match := drawnName.FindStringSubmatch(name); match != nil {
		from, _ := strconv.Atoi(match[1])
		to, _ := strconv.Atoi(match[2])
		for n := from; n <= to && to-from < 1000; n++ {
			names = append(names, fmt.Sprint("drawn-", n))
		}
	}
	if names == nil {
		return []string{name}
	}
	return names
}

// presets are the worlds that take code to describe.
var presets = map[string]func(seed uint64) Spec{
	"contest": contest, "words": words, "random": random, "drawn": drawn,
	"false-profiles": func(uint64) Spec {
		s := tuning["archetypes"]
		s.About, s.FalseProfiles = "The world archetypes, with biographies that are no better than chance.", 1-1.0/archetypes
		return s
	},
}

// BuiltIn describes the named world. Some worlds are drawn from the seed.
func BuiltIn(name string, seed uint64) (Spec, error) {
	if preset, ok := presets[name]; ok {
		return preset(seed), nil
	}
	if match := drawnName.FindStringSubmatch(name); match != nil && match[2] == "" {
		number, _ := strconv.Atoi(match[1])
		return drawn(uint64(number)), nil
	}
	for _, specs := range []map[string]Spec{fixed, tuning, heldOut} {
		if spec, ok := specs[name]; ok {
			return spec, nil
		}
	}
	return Spec{}, fmt.Errorf("there is no world named %q: choose one of %s, or drawn-N", name, strings.Join(All, ", "))
}

func mustParse(file []byte) (specs map[string]Spec) {
	if err := yaml.Unmarshal(file, &specs); err != nil {
		panic(err)
	}
	return specs
}
