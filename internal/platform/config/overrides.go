package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Overrides is the text that `cucina set` gave each setting, by the setting's
// own name. It is the top layer.
type Overrides map[string]string

// Steerable returns a setting's own name, if `cucina set` takes it. What could
// run a program, read a file or send a key elsewhere is not steerable.
func Steerable(name string) (string, []Problem) {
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
	return "", []Problem{problem}
}

// Help describes a steerable setting in a line. It is empty for the others.
func Help(name string) string {
	d, _ := lookup(name)
	return d.help
}

// With returns these settings under the overrides, or an *Error.
func (l *Loaded) With(overrides Overrides) (*Loaded, error) {
	set := layer{}
	var problems []Problem
	for _, name := range slices.Sorted(maps.Keys(overrides)) {
		text := unquote(overrides[name])
		if name == BannedDishes || name == BannedIngredients {
			text = cmp.Or(text, none)
		}
		if refusal := l.refusal(name, text); refusal != "" {
			problems = append(problems, Problem{name, FromSet, refusal})
		} else {
			set[name] = given{name, text, FromSet}
		}
	}
	next, bad := l.restacked(l.file, set)
	if _, ok := set["LLM_MODE"]; ok && next.LLM.wanted() && next.LLM.BaseURL == "" {
		bad = append(bad, Problem{"LLM_MODE", FromSet, "there is no model to use; put LLM_BASE_URL in the env file, and restart"})
	}
	if problems = append(problems, bad...); len(problems) > 0 {
		return nil, &Error{Problems: problems}
	}
	return next, nil
}

// IsSet reports whether a setting's value is an override's.
func (l *Loaded) IsSet(name string) bool { return l.origin(name) == FromSet }

// refusal says why `cucina set` may not give a setting this text, or is empty.
func (l *Loaded) refusal(name, text string) string {
	switch {
	case Help(name) == "":
		return "`cucina set` does not take it"
	case text == "":
		return "give it a value, or unset it"
	case name == strategySetting && strings.Contains(text, ":"):
		return "a policy in another process can only be named in the env file"
	case l.holdsSecret(text):
		return "the value holds one of our keys"
	}
	return ""
}

// WithUsable is With for overrides that were saved earlier. It leaves out those
// that no longer fit the other settings, and says why.
func (l *Loaded) WithUsable(overrides Overrides) (next *Loaded, ignored []Problem) {
	overrides = maps.Clone(overrides)
	for range len(overrides) {
		next, err := l.With(overrides)
		if err == nil {
			return next, ignored
		}
		// A contradiction is reported at its lower bound, though ours may be the upper.
		problem := Problems(err)[0]
		if _, ours := overrides[problem.Setting]; ours {
			delete(overrides, problem.Setting)
		} else {
			delete(overrides, strings.Replace(problem.Setting, "MIN_", "MAX_", 1))
		}
		ignored = append(ignored, problem)
	}
	return l, ignored
}

// ReadOverrides reads overrides from a file in the env file's form.
func ReadOverrides(path string) (Overrides, []Problem, error) {
	file, err := readFileLayer(path)
	overrides := Overrides{}
	for name, line := range file.lines {
		if own, problems := Steerable(name); problems == nil {
			overrides[own] = line.text
		} else {
			file.problems = append(file.problems, Problem{name, line.origin, "`cucina set` does not take it"})
		}
	}
	return overrides, slices.Concat(file.problems, file.warnings), err
}
