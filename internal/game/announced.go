package game

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Announcement is something that the game's organisers said.
type Announcement struct {
	Moment           // when it was heard
	At     time.Time `json:"at"`
	Text   string    `json:"text"`
	Tries  int       `json:"tries,omitempty"` // how often the model has failed to read it
}

// routineNotice matches the game's own notices of market entries and auction results.
var routineNotice = regexp.MustCompile(`(?is)^(the restaurant: .* has \w+ .*market entry\.?$|restaurant \d+ try to buy|bid phase closed)`)

// IsAnnouncement tells the organisers' words from the hundreds of notices that a turn brings.
func (n Notice) IsAnnouncement() bool {
	text := strings.TrimSpace(n.Text)
	return strings.EqualFold(n.Sender, "server") && text != "" && !routineNotice.MatchString(text)
}

// The limits of a Rule that name something. The others are the names of Bounds.
const (
	DishBan       = "banned_dishes"
	IngredientBan = "banned_ingredients"
)

// RuleLimits lists all that a Rule can be about.
func RuleLimits() []string {
	names := []string{DishBan, IngredientBan}
	for _, bound := range Bounds {
		names = append(names, bound.Name)
	}
	return names
}

// Rule is one limit that an announcement sets or lifts.
type Rule struct {
	Limit string `json:"limit"`           // its JSON name in Limits
	Value int    `json:"value,omitempty"` // of a bound
	Name  string `json:"name,omitempty"`  // what a ban is on
	// Lifted means that earlier rules on the same limit stop holding.
	Lifted    bool   `json:"lifted,omitempty"`
	FirstTurn int    `json:"first_turn"`
	LastTurn  int    `json:"last_turn,omitempty"` // 0 for the rest of the match
	Words     string `json:"words"`               // the part of the announcement that says so
	Fine      int    `json:"fine,omitempty"`      // for a breach; it is only shown
	// Idle means that we do not follow it: the operator has not confirmed it, or has unset it.
	Idle bool `json:"idle,omitempty"`
}

// Limits is what the rule forbids while it holds.
func (r Rule) Limits() Limits {
	var l Limits
	switch r.Limit {
	case DishBan:
		l.BannedDishes = []string{r.Name}
	case IngredientBan:
		l.BannedIngredients = []string{r.Name}
	}
	for _, bound := range Bounds {
		if bound.Name == r.Limit {
			*bound.Of(&l) = r.Value
		}
	}
	return l.From(FromAnnouncement)
}

// Setting is the operator's setting for the same limit.
func (r Rule) Setting() string { return strings.ToUpper(r.Limit) }

// SameLimit reports whether two rules are about the same bound, or ban the same thing.
func (r Rule) SameLimit(other Rule) bool { return r.Limit == other.Limit && r.Name == other.Name }

// Over reports whether the rule's last turn is before this one.
func (r Rule) Over(turn int) bool { return r.LastTurn > 0 && r.LastTurn < turn }

// String gives the rule in a few words of our own, such as "MAX_PRICE 200 from turn 4".
func (r Rule) String() string {
	what := r.Setting()
	if r.Name != "" {
		what += " " + r.Name
	} else if !r.Lifted {
		what += fmt.Sprint(" ", r.Value)
	}
	if r.Lifted {
		what += " lifted"
	}
	switch r.LastTurn {
	case 0:
		return fmt.Sprintf("%s from turn %d", what, r.FirstTurn)
	case r.FirstTurn:
		return fmt.Sprintf("%s in turn %d", what, r.FirstTurn)
	}
	return fmt.Sprintf("%s in turns %d to %d", what, r.FirstTurn, r.LastTurn)
}

// Rules is a match's rules, in the order in which they were announced.
type Rules []Rule

// At is the limits that hold in a turn. Of the rules that cover the turn and are
// about the same thing, the one that was announced last counts.
func (rules Rules) At(turn int) (limits Limits) {
	covering := slices.DeleteFunc(slices.Clone(rules), func(r Rule) bool { return r.Idle || r.FirstTurn > turn || r.Over(turn) })
	for i, rule := range covering {
		if !rule.Lifted && !slices.ContainsFunc(covering[i+1:], rule.SameLimit) {
			limits = limits.Merge(rule.Limits())
		}
	}
	return limits
}

// FirstDifference finds the first turn, from the given one on, in which other rules give other limits.
func (rules Rules) FirstDifference(from int, other Rules) (turn int, found bool) {
	var turns []int
	for _, rule := range slices.Concat(rules, other) {
		turns = append(turns, max(rule.FirstTurn, from), max(rule.LastTurn+1, from))
	}
	slices.Sort(turns)
	for _, turn := range slices.Compact(turns) {
		if !rules.At(turn).Equal(other.At(turn)) {
			return turn, true
		}
	}
	return 0, false
}

// Unset returns the rules with those about some settings made idle, and the ones among
// them that held in a turn or were still to come.
func (rules Rules) Unset(settings []string, turn int) (left, dropped Rules) {
	left = slices.Clone(rules)
	for i, rule := range rules {
		if slices.Contains(settings, rule.Setting()) && !rule.Idle && !rule.Lifted && !rule.Over(turn) {
			left[i].Idle, dropped = true, append(dropped, rule)
		}
	}
	return left, dropped
}

// Settings lists the operator's settings that the rules are about.
func (rules Rules) Settings() (names []string) {
	for _, rule := range rules {
		names = append(names, rule.Setting())
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (rules Rules) String() string {
	var parts []string
	for _, rule := range rules {
		parts = append(parts, rule.String())
	}
	return strings.Join(parts, "; ")
}
