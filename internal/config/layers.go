package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/viper"
)

const (
	defaultEnvFile  = ".env"
	fromEnvironment = "environment"
	// FromDefault is the origin of a setting that nobody gave.
	FromDefault = "default"
)

// given is the text of a setting as somebody wrote it.
type given struct {
	name   string // the setting's name or an alias
	text   string
	origin string
}

// layers stacks flags over the environment over the env file. Viper only ever
// hands over strings: its own conversions read "on" as false and "abc" as 0.
type layers struct {
	source   Source
	viper    *viper.Viper
	file     map[string]given // by the setting's own name
	problems []Problem
	warnings []Problem
}

func readLayers(source Source) (*layers, error) {
	l := &layers{source: source, viper: viper.New(), file: map[string]given{}}
	if err := l.readFile(); err != nil {
		return nil, err
	}
	l.checkEnvironment()

	fileLayer := map[string]any{}
	var errs []error
	for _, d := range table {
		if g, ok := l.file[d.name()]; ok {
			fileLayer[d.name()] = g.text
		}
		errs = append(errs, l.viper.BindEnv(append([]string{d.name()}, d.names...)...))
		if flag := source.flag(d); flag != nil {
			errs = append(errs, l.viper.BindPFlag(d.name(), flag))
		}
	}
	return l, errors.Join(append(errs, l.viper.MergeConfigMap(fileLayer))...)
}

// get returns a setting's text from the highest layer that has it. Empty text
// means that the default holds.
func (l *layers) get(d setting) given {
	text := l.viper.GetString(d.name())
	if flag := l.source.flag(d); flag != nil {
		return given{d.name(), trim(text), "--" + flag.Name}
	}
	if i := slices.IndexFunc(d.names, func(name string) bool { return os.Getenv(name) != "" }); i >= 0 {
		return given{d.names[i], unquote(text), fromEnvironment}
	}
	if g := l.file[d.name()]; text != "" {
		return given{g.name, text, g.origin}
	}
	return given{name: d.name(), origin: FromDefault}
}

func (l *layers) readFile() error {
	path := l.source.EnvFile
	if path == "" {
		path = defaultEnvFile
		// Python projects often keep a virtual environment under this name.
		if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || (err == nil && info.IsDir()) {
			return nil
		}
	}
	content, err := readEnvFile(path)
	if err != nil {
		return &Error{Problems: []Problem{{Text: "cannot read the env file: " + err.Error()}}}
	}
	var assignments []assignment
	assignments, l.problems = parseEnvFile(path, content)
	for _, a := range assignments {
		l.assign(a)
	}
	return nil
}

// conventionalName tells a variable's name from a stray line of some key.
var conventionalName = regexp.MustCompile(`^[A-Z]+(_[A-Z]+)*$`)

func (l *layers) assign(a assignment) {
	name, origin := canonical(a.name), a.origin
	d, known := lookup(name)
	if !known {
		if near := nearest(name, Names()); near != "" {
			l.problems = append(l.problems, misspelt(name, origin, near))
			return
		}
		if !conventionalName.MatchString(a.name) {
			name = ""
		}
		l.warnings = append(l.warnings, Problem{name, origin, "there is no such setting, so the line is ignored"})
		return
	}

	loser, winner := l.file[d.name()], given{name, a.value, origin}
	// As in the environment, a setting's own name outranks its alias, and an
	// empty one gives way. Otherwise the later line wins, as in a shell.
	if loser.text != "" && loser.name != name && (loser.name == d.name() || a.value == "") {
		loser, winner = winner, loser
	}
	if loser.text != "" && loser.text != winner.text {
		l.warnings = append(l.warnings, Problem{loser.name, loser.origin,
			fmt.Sprintf("overridden by %s at %s; remove one of the two lines", winner.name, winner.origin)})
	}
	l.file[d.name()] = winner
}

// checkEnvironment only warns of a near miss, since the environment is shared
// with other programs.
func (l *layers) checkEnvironment() {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if _, known := lookup(name); known {
			continue
		}
		if near := nearest(canonical(name), Names()); near != "" {
			l.warnings = append(l.warnings, misspelt(name, fromEnvironment, near))
		}
	}
}

func misspelt(name, origin, near string) Problem {
	return Problem{name, origin, "there is no such setting; did you mean " + near + "?"}
}
