package control

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

// Result is what an edit or a reload did, or would do.
type Result struct {
	Changes         []Change        `json:"changes"`
	NeedRestart     []config.Change `json:"need_restart"` // the env file's edits that a reload cannot apply
	Warnings        []string        `json:"warnings"`
	Lifted          []string        `json:"lifted,omitempty"` // a sentence for each of the organisers' rules that was dropped
	PolicyRestarted bool            `json:"policy_restarted,omitempty"`
	// ProfitBefore and ProfitAfter are the forecast for one turn, without the edit
	// and with it. They are absent while there is nothing to forecast from.
	ProfitBefore *int `json:"profit_before,omitempty"`
	ProfitAfter  *int `json:"profit_after,omitempty"`
}

// Change is a setting's new value, or only its new source.
type Change struct {
	config.Change
	Source string `json:"source"`
	When   string `json:"when"` // a sentence on when it takes hold
}

// newResult has no nil list, so that scripts never meet null.
func newResult(changes []Change, warnings []string) Result {
	return Result{Changes: append([]Change{}, changes...), NeedRestart: []config.Change{}, Warnings: append([]string{}, warnings...)}
}

// Sentences tells the result to a person, a line for each thing.
func (r Result) Sentences() []string {
	var lines []string
	for _, c := range r.Changes {
		if c.From == c.To {
			lines = append(lines, fmt.Sprintf("%s stays %s (source: %s). %s", c.Setting, c.To, c.Source, c.When))
		} else {
			lines = append(lines, fmt.Sprintf("%s: %s -> %s (source: %s). %s", c.Setting, c.From, c.To, c.Source, c.When))
		}
	}
	for _, c := range r.NeedRestart {
		lines = append(lines, fmt.Sprintf("%s: %s -> %s. It takes hold at the next restart.", c.Setting, cmp.Or(c.From, "none"), cmp.Or(c.To, "none")))
	}
	if r.PolicyRestarted {
		lines = append(lines, "The policy's file has changed, so it was started again, and makes the next plan.")
	}
	if lines = append(lines, r.Lifted...); len(lines) == 0 {
		lines = append(lines, "No setting changes.")
	}
	if r.ProfitBefore != nil && r.ProfitAfter != nil {
		lines = append(lines, fmt.Sprintf("Forecast profit of a turn: %s before, %s after.", humanize.Comma(int64(*r.ProfitBefore)), humanize.Comma(int64(*r.ProfitAfter))))
	}
	for _, warning := range r.Warnings {
		lines = append(lines, "Warning: "+warning)
	}
	return lines
}

// diff lists the settings whose value differs, that were set or unset, or that are named.
func diff(before, after *config.Loaded, named ...string) (changes []Change) {
	old := map[string]string{}
	for _, value := range before.Values() {
		old[value.Name] = value.Value
	}
	for _, now := range after.Values() {
		if old[now.Name] != now.Value || before.IsSet(now.Name) != after.IsSet(now.Name) || slices.Contains(named, now.Name) {
			changes = append(changes, Change{Change: config.Change{Setting: now.Name, From: old[now.Name], To: now.Value}, Source: now.Origin})
		}
	}
	return changes
}

// result tells what a draft changes in its first turn, for how long, and at what price.
func (d draft) result(lifted []string) Result {
	now, named := placeOf(d.match.Moment), slices.Clone(d.set)
	for _, name := range d.unset {
		if len(d.before.schedule.remaining(name, now)) > 0 {
			named = append(named, name)
		} else if len(lifted) == 0 {
			d.warnings = append(d.warnings, name+" was not changed by `set`, so there is nothing to undo; set it, or edit the env file")
		}
	}
	result := newResult(diff(d.without, d.with, named...), d.warnings)
	for i, change := range result.Changes {
		result.Changes[i].When = d.when(change.Change)
	}
	turn := max(d.first.turn, d.match.firstOpen().turn)
	result.Lifted, result.ProfitBefore, result.ProfitAfter = lifted, d.match.forecast(turn, d.without.Settings, nil), d.match.forecast(turn, d.with.Settings, d.unset)
	return result
}

func (d draft) when(change config.Change) string {
	now := placeOf(d.match.Moment)
	if d.turns == 0 {
		sentences := []string{takesHold(change, d.match.Phase)}
		for _, o := range d.before.schedule.remaining(change.Setting, now) {
			if o.Turns > 0 {
				sentences = append(sentences, fmt.Sprintf("It ends the change to %s %s.", o.Value, o.timed().When()))
			}
		}
		return strings.Join(sentences, " ")
	}
	overrides := d.next.schedule[change.Setting].Overrides
	o := overrides[len(overrides)-1]
	sentence := fmt.Sprintf("It holds %s, and then the value beneath it does again.", o.timed().When())
	if d.first == now && d.match.Phase != game.Stopped && o.Match != "" {
		sentence = takesHold(change, d.match.Phase) + " " + sentence
	}
	return sentence
}

// takesHold says when a change will be felt. The game takes bids until the
// auction closes, and a menu until service begins.
func takesHold(change config.Change, phase game.Phase) string {
	var bids, menu bool
	switch name := change.Setting; {
	case change.From == change.To:
		return "The value is already in force."
	case name == "PAUSED":
		return pauseTakesHold(change.To == "on", phase)
	case name == "MIN_BID", name == "MAX_BID", name == "MAX_AUCTION_SHARE", name == "STRATEGY":
		bids = true
	case name == "MIN_PRICE", name == "MAX_PRICE", name == "MAX_MENU_SIZE", strings.HasPrefix(name, "BANNED_"):
		menu = true
	case name == "CHEF_AUTHORITY", strings.HasPrefix(name, "MAX_EDIT_"):
		return "It takes hold the next time that the Chef asks the model."
	}
	switch {
	case !bids && !menu:
		return "It takes hold now."
	case phase == game.Speaking || phase == game.ClosedBid:
		return "It takes hold now: this turn is planned again."
	case phase == game.Waiting && menu:
		return "It takes hold in this turn's menu; the auction has closed."
	case phase == game.Serving && menu:
		return "It takes hold next turn: the game allows no new menu during service."
	case phase == game.Waiting || phase == game.Serving:
		return "It takes hold next turn: this turn's auction has closed."
	}
	return "It takes hold when the next turn is planned."
}

func pauseTakesHold(paused bool, phase game.Phase) string {
	switch {
	case paused && phase == game.ClosedBid:
		return "It takes hold now: the door closes, and a bid already placed shrinks to one unit, since the game lets none be withdrawn."
	case paused:
		return "It takes hold now: the door closes, those who wait are served, and nothing more is bid or traded."
	case phase == game.Speaking || phase == game.ClosedBid:
		return "It takes hold now: this turn is played."
	case phase == game.Waiting:
		return "It takes hold now: the door opens for what is in stock, but the auction has closed."
	case phase == game.Serving:
		return "It takes hold next turn: the game lets no door open during service."
	}
	return "It takes hold when the next turn starts."
}
