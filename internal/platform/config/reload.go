package config

import (
	"errors"
	"fmt"
	"slices"
)

// Change is a setting's old and new value, with secrets masked.
type Change struct {
	Setting string `json:"setting"`
	From    string `json:"from"`
	To      string `json:"to"`
}

// Reloadable is false of Fixed settings.
func (l *Loaded) Reloadable() bool { return l.file != nil }

// Reload returns these settings with the env file read again, and the file's
// edits that only a restart can apply. One bad setting refuses the whole file.
func (l *Loaded) Reload() (next *Loaded, needRestart []Change, err error) {
	if !l.Reloadable() {
		return nil, nil, errors.New("these settings come from no env file, so there is nothing to reload")
	}
	fresh, err := Load(l.source)
	if err != nil {
		return nil, nil, err
	}
	for _, d := range table {
		if !d.reloads && !d.same(&l.Settings, &fresh.Settings) {
			needRestart = append(needRestart, Change{d.name(), d.show(&l.Settings), d.show(&fresh.Settings)})
		}
	}
	next, _ = l.restacked(fresh.file, l.set) // Load has found no problem
	next.Warnings = fresh.Warnings
	return next, slices.Concat(needRestart, standardChanges(l.Standard, fresh.Standard)), nil
}

// Masked lists what the env file asks for in vain, because a higher layer
// outranks it. Removing a line that was there before asks for the default.
func (l *Loaded) Masked(before *Loaded) (masked []Problem) {
	for _, d := range table {
		line, winner := l.file.line(d), l.given[d.name()]
		outranked := slices.Contains([]string{fromEnvironment, "--" + FlagName(d.name()), FromSet}, winner.origin)
		if !outranked || line.text+before.file.line(d).text == "" {
			continue
		}
		wanted := Fixed(Defaults(), l.source.Strategy)
		if wanted.assign(d, line) == nil && d.same(&wanted.Settings, &l.Settings) {
			continue
		}
		text := fmt.Sprintf("the env file is outranked by %s (%s); remove that, and restart", winner.name, winner.origin)
		if winner.origin == FromSet {
			text = fmt.Sprintf("it stays %s, and the env file's value holds only after `cucina unset %s`", d.show(&l.Settings), d.name())
		}
		masked = append(masked, Problem{d.name(), line.origin, text})
	}
	return masked
}
