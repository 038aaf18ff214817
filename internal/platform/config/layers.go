package config

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/viper"
)

// The origins that are neither a flag nor a line of the env file.
const (
	FromDefault     = "default"
	FromSet         = "set" // `cucina set`, the page or the chat
	fromEnvironment = "environment"
)

// given is the text of a setting as somebody wrote it.
type given struct {
	name   string // the setting's name or an alias
	text   string // when empty, the default holds
	origin string
}

// stack has viper choose each setting's text from the flags, the environment
// and the env file. Our parsers read the text, because viper's conversions take
// "on" for false and "abc" for 0.
func stack(source Source, file map[string]given) (map[string]given, error) {
	layers := viper.New()
	var errs []error
	for _, d := range table {
		layers.SetDefault(d.name(), given{name: d.name(), origin: FromDefault})
		if line := file[d.name()]; line.text != "" {
			errs = append(errs, layers.MergeConfigMap(map[string]any{d.name(): line}))
		}
		if !source.Service {
			errs = append(errs, layers.BindEnv(append([]string{d.name()}, d.names...)...))
		}
		if flag := source.flag(d); flag != nil {
			layers.Set(d.name(), given{d.name(), trim(flag.Value.String()), "--" + flag.Name})
		}
	}
	chosen := map[string]given{}
	for _, d := range table {
		switch value := layers.Get(d.name()).(type) {
		case given:
			chosen[d.name()] = value
		case string: // only the environment gives bare text
			alias := max(0, slices.IndexFunc(d.names, func(name string) bool { return os.Getenv(name) == value }))
			chosen[d.name()] = given{d.names[alias], unquote(value), fromEnvironment}
		}
	}
	return chosen, errors.Join(errs...)
}

// fileLayer is what an env file says.
type fileLayer struct {
	lines              map[string]given // by the setting's own name, or a standard variable's
	problems, warnings []Problem
}

func readFileLayer(path string) (fileLayer, error) {
	layer := fileLayer{lines: map[string]given{}}
	content, err := readEnvFile(path)
	if err != nil {
		return layer, err
	}
	var assignments []given
	assignments, layer.problems = parseEnvFile(path, content)
	for _, line := range assignments {
		layer.assign(line)
	}
	return layer, nil
}

// conventionalName tells a variable's name from a stray line of some key.
var conventionalName = regexp.MustCompile(`^[A-Z]+(_[A-Z]+)*$`)

func (f *fileLayer) assign(line given) {
	name := canonical(line.name)
	if standardName.MatchString(name) {
		f.lines[name] = given{name, line.text, line.origin}
		return
	}
	d, known := lookup(name)
	if !known {
		if near := nearest(name, Names()); near != "" {
			f.problems = append(f.problems, misspelt(name, line.origin, near))
			return
		}
		if !conventionalName.MatchString(line.name) {
			name = ""
		}
		f.warnings = append(f.warnings, Problem{name, line.origin, "there is no such setting, so the line is ignored"})
		return
	}

	loser, winner := f.lines[d.name()], given{name, line.text, line.origin}
	// As in the environment, a setting's own name outranks its alias, and an
	// empty one gives way. Otherwise the later line wins, as in a shell.
	if loser.text != "" && loser.name != name && (loser.name == d.name() || line.text == "") {
		loser, winner = winner, loser
	}
	if loser.text != "" && loser.text != winner.text {
		f.warnings = append(f.warnings, Problem{loser.name, loser.origin,
			fmt.Sprintf("overridden by %s at %s; remove one of the two lines", winner.name, winner.origin)})
	}
	f.lines[d.name()] = winner
}

// nearMisses are only warnings, since other programs share the environment.
func nearMisses() (warnings []Problem) {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if _, known := lookup(name); known {
			continue
		}
		if near := nearest(canonical(name), Names()); near != "" {
			warnings = append(warnings, misspelt(name, fromEnvironment, near))
		}
	}
	return warnings
}

func misspelt(name, origin, near string) Problem {
	return Problem{name, origin, "there is no such setting; did you mean " + near + "?"}
}
