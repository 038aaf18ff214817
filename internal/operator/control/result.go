package control

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

// Result is what an edit or a reload did, or would do.
type Result struct {
	Changes     []Change        `json:"changes"`
	NeedRestart []config.Change `json:"need_restart"` // the env file's edits that a reload cannot apply
	Warnings    []string        `json:"warnings"`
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
			lines = append(lines, fmt.Sprintf("%s stays %s (source: %s).", c.Setting, c.To, c.Source))
		} else {
			lines = append(lines, fmt.Sprintf("%s: %s -> %s (source: %s). %s", c.Setting, c.From, c.To, c.Source, c.When))
		}
	}
	for _, c := range r.NeedRestart {
		lines = append(lines, fmt.Sprintf("%s: %s -> %s. It takes hold at the next restart.", c.Setting, cmp.Or(c.From, "none"), cmp.Or(c.To, "none")))
	}
	if len(lines) == 0 {
		lines = append(lines, "No setting changes.")
	}
	for _, warning := range r.Warnings {
		lines = append(lines, "Warning: "+warning)
	}
	return lines
}

// diff lists the live settings whose value differs, or that were set or unset.
func diff(before, after state, phase game.Phase) (changes []Change) {
	old := map[string]config.Value{}
	for _, value := range before.inForce.Values() {
		old[value.Name] = value
	}
	for _, now := range after.inForce.Values() {
		was := old[now.Name]
		if was.Value != now.Value || (was.Origin == config.FromSet) != (now.Origin == config.FromSet) {
			change := config.Change{Setting: now.Name, From: was.Value, To: now.Value}
			changes = append(changes, Change{change, now.Origin, takesHold(change, phase)})
		}
	}
	return changes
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
