package config

import (
	"fmt"
	"os"
	"regexp"
	"strings"
)

// fileLayer is what an env file says, and what is wrong or doubtful in it.
type fileLayer struct {
	lines              layer
	problems, warnings []Problem
}

func readFileLayer(path string) (fileLayer, error) {
	file := fileLayer{lines: layer{}}
	content, err := readEnvFile(path)
	if err != nil {
		return file, err
	}
	var assignments []given
	assignments, file.problems = parseEnvFile(path, content)
	for _, line := range assignments {
		file.assign(line)
	}
	return file, nil
}

// conventionalName tells a variable's name from a stray line of some key.
var conventionalName = regexp.MustCompile(`^[A-Z]+(_[A-Z]+)*$`)

// assign lets the later of two lines win, as in a shell.
func (f *fileLayer) assign(line given) {
	name := canonical(line.name)
	d, known := lookup(name)
	switch near := nearest(name, Names()); {
	case known:
		loser, winner := f.lines.line(d), given{name, line.text, line.origin}
		if f.lines[name] = winner; f.lines.line(d) == loser {
			loser, winner = winner, loser // the new line is an alias of a setting that has its own
		}
		if loser.text != "" && loser.text != winner.text {
			f.warnings = append(f.warnings, Problem{loser.name, loser.origin,
				fmt.Sprintf("overridden by %s at %s; remove one of the two lines", winner.name, winner.origin)})
		}
	case standardName.MatchString(name):
		var err error
		if standardPath.MatchString(name) {
			line.text, err = ReadPath(line.text)
		}
		if f.lines[name] = (given{name, line.text, line.origin}); err != nil {
			f.problems = append(f.problems, Problem{name, line.origin, err.Error()})
		}
	case near != "":
		f.problems = append(f.problems, misspelt(name, line.origin, near))
	default:
		if !conventionalName.MatchString(line.name) {
			name = ""
		}
		f.warnings = append(f.warnings, Problem{name, line.origin, "there is no such setting, so the line is ignored"})
	}
}

// line returns what the layer says of a setting, under its own name or else an alias.
func (lines layer) line(d setting) given {
	for _, name := range d.names {
		if lines[name].text != "" {
			return lines[name]
		}
	}
	return given{}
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
