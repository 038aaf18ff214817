package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Change is a setting's old and new value, with secrets masked.
type Change struct {
	Setting string `json:"setting"`
	From    string `json:"from"`
	To      string `json:"to"`
}

// Reload returns these settings with the env file read again, and the file's
// edits that only a restart can apply. One bad setting refuses the whole file.
func (l *Loaded) Reload() (next *Loaded, needRestart []Change, err error) {
	if l.file == nil {
		return nil, nil, errors.New("these settings come from no env file, so there is nothing to reload")
	}
	fresh, err := Load(l.source)
	if err != nil {
		return nil, nil, err
	}
	wanted := fresh.table()
	for i, d := range l.table() {
		if !d.reloads && !d.same(wanted[i]) {
			needRestart = append(needRestart, Change{d.name(), d.show(), wanted[i].show()})
		}
	}
	standard := slices.AppendSeq(slices.Collect(maps.Keys(l.Standard)), maps.Keys(fresh.Standard))
	slices.Sort(standard)
	for _, name := range slices.Compact(standard) {
		if old, now := l.Standard[name], fresh.Standard[name]; old != now {
			needRestart = append(needRestart, Change{name, old.String(), now.String()})
		}
	}
	next, _ = l.restacked(fresh.file, l.set) // Load has found no problem
	next.Warnings = fresh.Warnings
	return next, needRestart, nil
}

// Masked lists what the env file asks for in vain, because a higher layer
// outranks it. Removing a line that was there before asks for the default.
func (l *Loaded) Masked(before *Loaded) (masked []Problem) {
	asked := new(Defaults()).table()
	for i, d := range l.table() {
		line, winner := l.file.line(d), l.given[d.name()]
		outranked := slices.Contains([]string{fromEnvironment, "--" + FlagName(d.name()), FromSet}, winner.origin)
		if !outranked || line.text+before.file.line(d).text == "" {
			continue
		}
		if l.assign(asked[i], line) == nil && d.same(asked[i]) {
			continue
		}
		text := fmt.Sprintf("the env file is outranked by %s (%s); remove that, and restart", winner.name, winner.origin)
		if winner.origin == FromSet {
			text = fmt.Sprintf("it stays %s, and the env file's value holds only after `cucina unset %s`", d.show(), d.name())
		}
		masked = append(masked, Problem{d.name(), line.origin, text})
	}
	return masked
}
