package config

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

const (
	regoloKey = "REGOLO_API_KEY"
	regoloURL = "https://api.regolo.ai/v1"

	// longestQuoted keeps a key that was pasted into the wrong setting out of errors.
	longestQuoted = 16
)

// Source says where to find the settings, beside the process's environment.
type Source struct {
	EnvFile  string         // when empty, .env is read if it exists
	Flags    *pflag.FlagSet // may be nil; see FlagName
	NeedGame bool           // the game's address, id and key must be given
}

// flag returns the flag for a setting, if it was given.
func (s Source) flag(d setting) *pflag.Flag {
	if name := FlagName(d.name()); s.Flags != nil && s.Flags.Changed(name) {
		return s.Flags.Lookup(name)
	}
	return nil
}

// Loaded is the settings, and what was learnt while reading them.
type Loaded struct {
	Settings
	Warnings []Problem

	source Source
	given  map[string]given // the text in force, by setting
	file   map[string]given // the env file's text, in force or not
}

// Load reads and checks the settings. Its *Error lists every problem at once.
func Load(source Source) (*Loaded, error) {
	layers, err := readLayers(source)
	if err != nil {
		return nil, err
	}
	l := &Loaded{Settings: Defaults(), Warnings: layers.warnings, source: source, given: map[string]given{}, file: layers.file}
	problems := layers.problems
	for _, d := range table {
		g := layers.get(d)
		l.given[d.name()] = g
		if g.text == "" {
			continue
		}
		if err := d.set(&l.Settings, g.text); err != nil {
			problems = append(problems, badValue(d, g, err))
		}
	}
	l.derive()
	problems = append(problems, l.missing(problems)...)
	if len(problems) > 0 {
		return nil, &Error{Problems: problems, Warnings: l.Warnings}
	}
	return l, nil
}

func badValue(d setting, g given, fix error) Problem {
	value := "this value"
	if !d.sensitive && len(g.text) <= longestQuoted && !strings.Contains(g.text, "=") {
		value = fmt.Sprintf("%q", g.text)
	}
	return Problem{g.name, g.origin, fmt.Sprintf("cannot use %s: %v", value, fix)}
}

// derive fills in the settings whose defaults depend on others.
func (l *Loaded) derive() {
	if key := l.given["LLM_API_KEY"]; l.LLM.BaseURL == "" && key.name == regoloKey && key.text != "" {
		l.LLM.BaseURL = regoloURL
	}
	l.LLM.resolveMode()
	if l.DataDir == "" {
		l.DataDir = defaultDataDir()
	}
}

func (m *LLM) resolveMode() {
	m.Live = m.Mode == "live" || (m.Mode == "auto" && (m.BaseURL != "" || m.APIKey != ""))
}

func defaultDataDir() string {
	if dirs := filepath.SplitList(os.Getenv("STATE_DIRECTORY")); len(dirs) > 0 {
		return dirs[0]
	}
	if state := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(state) {
		return filepath.Join(state, "cucina")
	}
	home, err := os.UserHomeDir()
	switch {
	case err != nil:
		return ""
	case runtime.GOOS == "darwin":
		return filepath.Join(home, "Library", "Application Support", "cucina")
	}
	return filepath.Join(home, ".local", "state", "cucina")
}

// missing lists the settings that are needed but not given, leaving out those
// that already have a problem.
func (l *Loaded) missing(known []Problem) (problems []Problem) {
	need := func(needed bool, name, fix string) {
		d, _ := lookup(name)
		reported := slices.ContainsFunc(known, func(p Problem) bool { return slices.Contains(d.names, p.Setting) })
		if needed && !reported && l.given[name].text == "" {
			problems = append(problems, Problem{Setting: name, Text: "not set; " + fix})
		}
	}
	need(l.source.NeedGame, "GAME_BASE_URL", "set it to the game's address (`cucina arena` runs a local game)")
	need(l.source.NeedGame, "TEAM_ID", "set it to your restaurant's number")
	need(l.source.NeedGame, "TEAM_API_KEY", "set it to your team's key")
	need(l.LLM.Live && l.LLM.BaseURL == "", "LLM_BASE_URL", "set it to the model server's address, or set LLM_MODE=off")
	need(l.HTTPAddr != "" && !isLoopback(l.HTTPAddr), "HTTP_TOKEN",
		"HTTP_ADDR reaches beyond this machine, so set a token, or listen on 127.0.0.1")
	need(l.DataDir == "" && l.DatabaseURL == "", "DATA_DIR", "there is no home folder, so name a folder for the database")
	return problems
}

// Value is a setting as it is shown to people, with secrets masked.
type Value struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Origin string `json:"origin"`
}

// Values lists every setting, and where it came from.
func (l *Loaded) Values() []Value {
	values := make([]Value, len(table))
	for i, d := range table {
		values[i] = Value{d.name(), d.show(&l.Settings), l.given[d.name()].origin}
	}
	return values
}
