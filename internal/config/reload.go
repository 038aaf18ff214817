package config

import "fmt"

// Change is a setting's old and new value, with secrets masked.
type Change struct {
	Setting, From, To string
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

// Reload reads the settings again, and leaves l as it is. One bad setting
// refuses the whole edit.
func (l *Loaded) Reload() (Reload, error) {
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
		if d.get(&fresh.Settings) == d.get(&l.Settings) {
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
	// The model's address waits for a restart, so the mode may be ahead of it.
	fresh.LLM.resolveMode()
	fresh.LLM.Live = fresh.LLM.Live && fresh.LLM.BaseURL != ""
	return reload, nil
}

// masks reports whether the env file asks for another value than the one in
// force. Removing a line that was there before asks for the default.
func (l *Loaded) masks(d setting, before given) bool {
	inFile, inForce := l.file[d.name()], l.given[d.name()]
	if inForce.origin == inFile.origin || inForce.origin == FromDefault || inFile.text+before.text == "" {
		return false
	}
	wanted := Defaults()
	if inFile.text != "" && d.set(&wanted, inFile.text) != nil {
		return true
	}
	return d.get(&wanted) != d.get(&l.Settings)
}
