package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Overrides is the text that `cucina set` gave each setting, by the setting's
// own name. It outranks flags, the environment and the env file.
type Overrides map[string]string

// Steerable returns a setting's own name, if `cucina set` takes it. What could
// run a program, read a file or send a key elsewhere is not steerable.
func Steerable(name string) (string, error) {
	name = canonical(trim(name))
	d, known := lookup(name)
	problem := Problem{Text: "there is no such setting; `cucina set` with no arguments lists them"}
	switch near := nearest(name, Names()); {
	case known && d.help != "":
		return d.name(), nil
	case known && d.reloads:
		problem = Problem{Setting: d.name(), Text: "it names a folder, so change it in the env file, and reload"}
	case known || standardName.MatchString(name):
		problem = Problem{Setting: name, Text: "it is not a live setting; change it in the env file, and restart"}
	case near != "":
		problem = misspelt(name, "", near)
	case conventionalName.MatchString(name):
		problem.Setting = name
	}
	return "", &Error{Problems: []Problem{problem}}
}

// Help describes a steerable setting in a line. It is empty for the others.
func Help(name string) string {
	d, _ := lookup(name)
	return d.help
}

// With returns these settings under the overrides, or an *Error.
func (l *Loaded) With(overrides Overrides) (*Loaded, error) {
	next := *l
	next.given = maps.Clone(l.given)
	var problems []Problem
	for _, d := range table {
		if text, ok := overrides[d.name()]; ok {
			problems = append(problems, next.override(d, given{d.name(), unquote(text), FromSet})...)
		}
	}
	if _, ok := overrides["LLM_MODE"]; ok {
		if next.LLM.resolveMode(); next.LLM.Live && next.LLM.BaseURL == "" {
			problems = append(problems, Problem{"LLM_MODE", FromSet, "there is no model to use; put LLM_BASE_URL in the env file, and restart"})
		}
	}
	next.Bounds.Sources = operatorSources(next.Bounds)
	if problems = append(problems, next.contradictions()...); len(problems) > 0 {
		return nil, &Error{Problems: problems}
	}
	return &next, nil
}

func (l *Loaded) override(d setting, g given) []Problem {
	refusal := ""
	switch {
	case g.text == "" && (d.name() == BannedDishes || d.name() == BannedIngredients):
		g.text = none
	case g.text == "":
		refusal = "give it a value, or unset it"
	case d.name() == strategySetting && strings.Contains(g.text, ":"):
		refusal = "a policy in another process can only be named in the env file"
	case slices.ContainsFunc(l.Secrets(), func(secret string) bool { return len(secret) >= shortestToken && strings.Contains(g.text, secret) }):
		refusal = "the value holds one of our keys"
	}
	if refusal != "" {
		return []Problem{{g.name, g.origin, refusal}}
	}
	return l.assign(d, g)
}

// OverridesFile is where a team's overrides outlive the process.
func (s Settings) OverridesFile() string {
	return filepath.Join(s.DataDir, fmt.Sprintf("overrides-%d.env", s.Game.TeamID))
}

// SaveOverrides replaces the saved overrides.
func (l *Loaded) SaveOverrides(overrides Overrides) error {
	if l.DataDir == "" {
		return errors.New("DATA_DIR is not set")
	}
	return writeEnvFile(l.OverridesFile(), "Written by `cucina set`. These outrank every other source until `cucina unset`.", overrides)
}

// SavedOverrides returns those that can be put over these settings, and why
// each of the others cannot. No fault in that file keeps the daemon from playing.
func (l *Loaded) SavedOverrides() (Overrides, []Problem) {
	overrides := Overrides{}
	file, err := readFileLayer(l.OverridesFile())
	if l.DataDir == "" || errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return overrides, nil
	} else if err != nil {
		return overrides, []Problem{{Text: err.Error()}}
	}
	problems := slices.Concat(file.problems, file.warnings)
	for _, name := range slices.Sorted(maps.Keys(file.lines)) {
		if line := file.lines[name]; Help(name) == "" {
			problems = append(problems, Problem{name, line.origin, "`cucina set` does not take it"})
		} else {
			overrides[name] = line.text
		}
	}
	for range len(overrides) {
		_, err := l.With(overrides)
		invalid, bad := errors.AsType[*Error](err)
		if !bad {
			break
		}
		// A contradiction is reported at its lower bound, though ours may be the upper.
		problem := invalid.Problems[0]
		if _, ours := overrides[problem.Setting]; ours {
			delete(overrides, problem.Setting)
		} else {
			delete(overrides, strings.Replace(problem.Setting, "MIN_", "MAX_", 1))
		}
		problems = append(problems, problem)
	}
	return overrides, problems
}
