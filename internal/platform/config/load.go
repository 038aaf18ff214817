package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/pflag"
)

const (
	defaultEnvFile = ".env"
	serviceDataDir = "/var/lib/cucina" // the unit's StateDirectory and WorkingDirectory

	regoloKey    = "REGOLO_API_KEY"
	regoloOrigin = "https://api.regolo.ai"
	regoloURL    = regoloOrigin + "/v1"

	// longestQuoted keeps a key that was pasted into the wrong setting out of errors.
	longestQuoted = 16
)

// Source says where to find the settings, beside the process's environment.
type Source struct {
	EnvFile  string         // when empty, .env is read if it exists
	Flags    *pflag.FlagSet // may be nil; see FlagName
	NeedGame bool           // the game's address, id and key must be given
	// Service reads the settings as the systemd unit does: without the caller's
	// environment, and with the unit's data folder as the default.
	Service bool
	// Strategy checks STRATEGY, and returns its usual spelling. Nil takes any text.
	Strategy func(text string) (string, error)
}

// flag returns the flag for a setting, if it was given.
func (s Source) flag(setting string) *pflag.Flag {
	if name := FlagName(setting); s.Flags != nil && s.Flags.Changed(name) {
		return s.Flags.Lookup(name)
	}
	return nil
}

func (s Source) path() string { return cmp.Or(s.EnvFile, defaultEnvFile) }

// readFile reads the env file. That it cannot is one of the layer's problems.
func (s Source) readFile() (layer fileLayer, readable bool) {
	layer, err := readFileLayer(s.path())
	// Python projects often keep a virtual environment in a folder named .env.
	optional := s.EnvFile == "" && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.EISDIR))
	if err == nil || optional {
		return layer, true
	}
	text := "cannot read the env file: " + err.Error()
	if s.Service && errors.Is(err, fs.ErrPermission) {
		text += "; run the command after `sudo -u cucina`"
	}
	layer.problems = []Problem{{Text: text}}
	return layer, false
}

// Loaded is the settings, and what was learnt while reading them. It never
// changes: Reload and With return another.
type Loaded struct {
	Settings
	Warnings []Problem

	source    Source
	file, set layer // see stack
	given     layer // the text in force, by the setting's own name
}

// Fixed is for settings that a program made, and that have no file to reload.
// Like the service's, they take nothing from the environment.
func Fixed(settings Settings, strategy func(string) (string, error)) *Loaded {
	return &Loaded{Settings: settings, source: Source{Service: true, Strategy: strategy}, given: layer{}}
}

// Load reads and checks the settings. Its *Error lists every problem at once, and
// comes with the settings less the bad ones, which are enough to find a daemon by.
func Load(source Source) (*Loaded, error) {
	file, readable := source.readFile()
	source.NeedGame = source.NeedGame && readable // or the one cause would come with three effects
	return load(source, file)
}

func load(source Source, file fileLayer) (*Loaded, error) {
	l := &Loaded{Settings: Defaults(), Warnings: file.warnings, source: source, file: file.lines}
	if !source.Service {
		l.Warnings = append(l.Warnings, nearMisses()...)
	}
	l.Standard = standardVariables(file.lines)
	problems := slices.Concat(file.problems, l.read(func(setting) bool { return true }))
	l.derive()
	problems = append(problems, l.missing(problems)...)
	if len(problems) > 0 {
		return l, &Error{Problems: problems, Warnings: l.Warnings}
	}
	return l, nil
}

// assign parses one setting's text. Bad text leaves the value as it was.
func (l *Loaded) assign(d setting, g given) []Problem {
	if g.text == "" {
		usual, _ := lookup(d.name())
		d.field.Set(usual.field)
		return nil
	}
	if d.name() == strategySetting && l.source.Strategy != nil {
		d.parse = func(text string) (any, error) { return l.source.Strategy(text) }
	}
	err := d.set(g.text)
	if err == nil {
		if d.isPath && l.source.Service && !strings.HasPrefix(g.origin, "--") && !filepath.IsAbs(d.field.String()) {
			d.field.SetString(filepath.Join(serviceDataDir, d.field.String())) // where the service runs
		}
		return nil
	}
	value := "this value"
	if !d.sensitive && len(g.text) <= longestQuoted && !strings.Contains(g.text, "=") && !l.holdsSecret(g.text) {
		value = fmt.Sprintf("%q", g.text)
	}
	return []Problem{{g.name, g.origin, fmt.Sprintf("cannot use %s: %v", value, err)}}
}

// derive fills in the settings whose defaults depend on others.
func (l *Loaded) derive() {
	if key := l.given["LLM_API_KEY"]; key.name == regoloKey {
		if l.LLM.BaseURL = cmp.Or(l.LLM.BaseURL, regoloURL); !l.isRegolo(l.LLM.BaseURL) {
			l.LLM.APIKey = ""
			l.Warnings = append(l.Warnings, Problem{regoloKey, key.origin,
				"it is not sent, since LLM_BASE_URL is not Regolo's address; if that server needs a key, set LLM_API_KEY"})
		}
	}
	l.LLM.Live = l.LLM.wanted()
	if l.source.Service && l.DataDir == "" {
		l.DataDir = serviceDataDir
	}
	l.DataDir = cmp.Or(l.DataDir, defaultDataDir())
}

// isRegolo reports whether an address is Regolo's, or the one that REGOLO_BASE_URL gives for it.
func (l *Loaded) isRegolo(address string) bool {
	declared, _ := parseModelURL(l.choose(l.stack(), "REGOLO_BASE_URL").text)
	return address == declared || strings.HasPrefix(strings.ToLower(address)+"/", regoloOrigin+"/")
}

// wanted reports whether LLM_MODE asks for the model.
func (m LLM) wanted() bool {
	return m.Mode == "live" || (m.Mode == "auto" && (m.BaseURL != "" || m.APIKey != ""))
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
	address := "set it to the game's address (`cucina arena` runs a local game)"
	if os.Getenv(genericName) != "" {
		address += "; " + genericName + " counts only in the env file"
	}
	need(l.source.NeedGame, "GAME_BASE_URL", address)
	need(l.source.NeedGame, "TEAM_ID", "set it to your restaurant's number")
	need(l.source.NeedGame, "TEAM_API_KEY", "set it to your team's key")
	need(l.LLM.Live && l.LLM.BaseURL == "", "LLM_BASE_URL", "set it to the model server's address, or set LLM_MODE=off")
	need(l.HTTPAddr != "" && !IsLoopback(l.HTTPAddr), "HTTP_TOKEN",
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
	var values []Value
	for _, d := range l.table() {
		value := Value{d.name(), d.show(), l.origin(d.name())}
		if l.given[d.name()].text != "" && l.holdsSecret(value.Value) { // a key was pasted into the wrong line
			value.Value = l.Redactor().Replace(value.Value)
		}
		values = append(values, value)
	}
	for _, name := range slices.Sorted(maps.Keys(l.Standard)) {
		origin := fromEnvironment
		if line := l.file[name]; line.text == l.Standard[name].Reveal() {
			origin = line.origin
		}
		values = append(values, Value{name, l.Standard[name].String(), origin})
	}
	return values
}

func (l *Loaded) origin(name string) string { return cmp.Or(l.given[name].origin, FromDefault) }
