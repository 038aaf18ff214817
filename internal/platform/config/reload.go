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

// Reload is what reading the env file again would do.
type Reload struct {
	// Next is the settings to put in force. It keeps the old value of
	// everything in NeedRestart.
	Next        *Loaded
	Applied     []Change
	NeedRestart []Change
	// Masked lists what the file says in vain, because a flag or the
	// environment outranks it.
	Masked []Problem
}

// Reloadable is false of Fixed settings.
func (l *Loaded) Reloadable() bool { return l.file != nil }

// Reload reads the settings again, and leaves l as it is. One bad setting
// refuses the whole edit.
func (l *Loaded) Reload() (Reload, error) {
	if !l.Reloadable() {
		return Reload{}, errors.New("these settings come from no env file, so there is nothing to reload")
	}
	fresh, err := Load(l.source)
	if err != nil {
		return Reload{}, err
	}
	reload := Reload{Next: fresh}
	for _, d := range table {
		if fresh.masks(d, l.file[d.name()]) {
			winner := fresh.given[d.name()]
			reload.Masked = append(reload.Masked, Problem{d.name(), fresh.file[d.name()].origin,
				fmt.Sprintf("the env file is outranked by %s (%s); remove that, and restart", winner.name, winner.origin)})
		}
		if d.same(&fresh.Settings, &l.Settings) {
			continue
		}
		change := Change{d.name(), d.show(&l.Settings), d.show(&fresh.Settings)}
		if d.reloads {
			reload.Applied = append(reload.Applied, change)
		} else {
			reload.NeedRestart = append(reload.NeedRestart, change)
			d.copy(&fresh.Settings, &l.Settings)
		}
	}
	reload.NeedRestart = append(reload.NeedRestart, standardChanges(l.Standard, fresh.Standard)...)
	fresh.Standard = l.Standard
	// The model's address waits for a restart, so the mode may be ahead of it.
	fresh.LLM.resolveMode()
	fresh.LLM.Live = fresh.LLM.Live && fresh.LLM.BaseURL != ""
	return reload, nil
}

func standardChanges(before, after map[string]Secret) (changes []Change) {
	either := map[string]Secret{}
	maps.Copy(either, before)
	maps.Copy(either, after)
	for _, name := range slices.Sorted(maps.Keys(either)) {
		if before[name] != after[name] {
			changes = append(changes, Change{name, before[name].String(), after[name].String()})
		}
	}
	return changes
}

// masks reports whether the env file asks for another value than the one in
// force. Removing a line that was there before asks for the default.
func (l *Loaded) masks(d setting, before given) bool {
	inFile, inForce := l.file[d.name()], l.given[d.name()]
	if inForce.origin == inFile.origin || inForce.origin == FromDefault || inFile.text+before.text == "" {
		return false
	}
	wanted := Fixed(Defaults(), l.source.Strategy)
	return wanted.assign(d, inFile) != nil || !d.same(&wanted.Settings, &l.Settings)
}
