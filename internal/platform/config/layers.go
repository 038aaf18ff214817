package config

import (
	"slices"

	"github.com/spf13/viper"

	"github.com/brigata-di-cucina/cucina/internal/game"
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

// layer is what one source says, by the name under which it says it.
type layer map[string]given

// genericName is an alias that other programs use too. It counts only in the
// env file, since in a shell it would send the team's key to their server.
const genericName = "BASE_URL"

// stack puts the layers in viper, which knows their order: the env file (or its
// last good copy), the environment, the flags, and on top whatever was set. The
// values stay text, because viper's conversions take "on" for false and "abc" for 0.
func (l *Loaded) stack() *viper.Viper {
	layers := viper.New()
	// None of viper's errors can occur: each needs an empty name or a nil flag.
	for _, name := range Names() {
		if line := l.file[name]; line.text != "" {
			_ = layers.MergeConfigMap(map[string]any{name: line})
		}
		if !l.source.Service && name != genericName {
			_ = layers.BindEnv(name)
		}
		if flag := l.source.flag(name); flag != nil {
			_ = layers.BindPFlag(name, flag)
		}
		if override, ok := l.set[name]; ok {
			layers.Set(name, override)
		}
	}
	return layers
}

// choose returns the text in the top layer that has one of the names. A later
// name counts only if no layer has an earlier one, so a setting's own name
// always outranks its alias.
func (l *Loaded) choose(layers *viper.Viper, names ...string) given {
	for _, name := range names {
		switch value := layers.Get(name).(type) {
		case given:
			return value
		case string:
			if flag := l.source.flag(name); flag != nil {
				return given{name, trim(value), "--" + flag.Name}
			} else if text := unquote(value); text != "" {
				return given{name, text, fromEnvironment}
			}
		}
	}
	return given{name: names[0], origin: FromDefault}
}

// restacked returns a copy of l with other layers, and what is wrong with it.
// Only the live settings follow the layers: the others wait for a restart.
func (l *Loaded) restacked(file, set layer) (*Loaded, []Problem) {
	next := *l
	next.file, next.set = file, set
	problems := next.read(func(d setting) bool { return d.reloads })
	if next.LLM.Mode != l.LLM.Mode {
		next.LLM.Live = next.LLM.wanted() && next.LLM.BaseURL != ""
	}
	return &next, problems
}

// read parses the wanted settings whose text is not the one already in force.
// So a policy's program that has gone missing cannot keep the operator from pausing.
func (l *Loaded) read(wanted func(setting) bool) (problems []Problem) {
	layers, before := l.stack(), l.given
	l.given = layer{}
	for _, d := range l.table() {
		old, chosen := before[d.name()], l.choose(layers, d.names...)
		if !wanted(d) {
			chosen = old
		}
		if l.given[d.name()] = chosen; chosen.text != old.text {
			problems = append(problems, l.assign(d, chosen)...)
		}
	}
	l.Bounds = l.Bounds.From(game.FromOperator)
	return slices.Concat(problems, l.contradictions())
}
