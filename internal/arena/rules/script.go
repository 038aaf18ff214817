package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// terms is the rules in force in one turn.
type terms struct {
	stipend int
	lengths map[game.Phase]time.Duration // at the real game's speed
	limits  []Limit                      // each has one bound, or one list of bans
}

// termsAt applies a script that is sorted by turn, up to and including a turn.
func termsAt(script []world.Step, turn int) terms {
	t := terms{stipend: game.Stipend, lengths: map[game.Phase]time.Duration{
		game.Speaking: 60 * time.Second, game.ClosedBid: 70 * time.Second, game.Waiting: 50 * time.Second,
		game.Serving: 180 * time.Second, game.Stopped: 120 * time.Second,
	}}
	limits := map[string]Limit{}
	for _, step := range script {
		if step.Turn > turn {
			break
		}
		if step.Rules.Stipend != nil {
			t.stipend = *step.Rules.Stipend
		}
		p := step.Rules.Phases
		for i, length := range []time.Duration{p.Speaking, p.ClosedBid, p.Waiting, p.Serving, p.Stopped} {
			t.lengths[game.Phases[i]] = cmp.Or(length, t.lengths[game.Phases[i]])
		}
		maps.Copy(limits, limitsOf(step.Rules))
	}
	for _, key := range slices.Sorted(maps.Keys(limits)) {
		if !limits[key].IsZero() {
			t.limits = append(t.limits, limits[key])
		}
	}
	return t
}

// limitsOf returns a limit for each bound and list of bans that is given, by its key.
func limitsOf(rules world.Rules) map[string]Limit {
	limits, given := map[string]Limit{}, rules.Bounds()
	for _, bound := range game.Bounds {
		if value := given[bound.Name]; value != nil {
			limit := Limit{Fine: rules.Fine}
			*bound.Of(&limit.Limits) = *value
			limits[bound.Name] = limit
		}
	}
	if names := rules.BannedDishes; names != nil {
		limits["banned_dishes"] = Limit{Limits: game.Limits{BannedDishes: *names}, Fine: rules.Fine}
	}
	if names := rules.BannedIngredients; names != nil {
		limits["banned_ingredients"] = Limit{Limits: game.Limits{BannedIngredients: *names}, Fine: rules.Fine}
	}
	return limits
}

// Limits returns the limits of the turn in play: those whose breach is refused, and all of them.
func (g *Game) Limits() (refusing, all game.Limits) {
	for _, limit := range g.terms.limits {
		if all = all.Merge(limit.Limits); limit.Fine == 0 {
			refusing = refusing.Merge(limit.Limits)
		}
	}
	return refusing, all
}

func (g *Game) followScript() {
	g.terms = termsAt(g.script, g.turn)
	for _, r := range g.restaurants {
		r.breaches = make([]*Breach, len(g.terms.limits))
	}
}

// announceScript makes the turn's announcements, and those of any turn whose id was skipped.
func (g *Game) announceScript() {
	for _, step := range g.script {
		if step.Turn > g.announced && step.Turn <= g.turn && step.Announce != "" {
			g.Announce(step.Announce)
		}
	}
	g.announced = g.turn
}

// Announcement is something that the organisers told everyone.
type Announcement struct {
	Turn int    `json:"turn"`
	Text string `json:"text"`
}

// Announce tells everyone something in the organisers' name.
func (g *Game) Announce(text string) {
	g.announcements = append(g.announcements, Announcement{g.turn, text})
	g.broadcast(text)
}

// Announcements is those of the match, oldest first.
func (g *Game) Announcements() []Announcement { return slices.Clone(g.announcements) }

func sortedByTurn(script []world.Step) []world.Step {
	return slices.SortedStableFunc(slices.Values(script), func(a, b world.Step) int { return cmp.Compare(a.Turn, b.Turn) })
}

// CheckScript names the first step of a file that cannot be played with these recipes.
func CheckScript(script []world.Step, catalogue *game.Catalogue) error {
	script = sortedByTurn(script)
	for _, step := range script {
		if step.Line == 0 { // it came from no file
			continue
		}
		if err := checkStep(step, termsAt(script, step.Turn), catalogue); err != nil {
			return fmt.Errorf("line %d: %w", cmp.Or(step.Rules.Line, step.Line), err)
		}
	}
	return nil
}

func checkStep(step world.Step, after terms, catalogue *game.Catalogue) error {
	limits := limitsOf(step.Rules)
	switch {
	case step.Announce == "" && step.Rules.Line == 0:
		return fmt.Errorf("the step at turn %d needs the key announce or rules", step.Turn)
	case step.Rules.Fine > 0 && len(limits) == 0:
		return fmt.Errorf("a fine of %d needs a bound or a ban beside it, in the same rules", step.Rules.Fine)
	}
	for _, name := range limits["banned_dishes"].BannedDishes {
		if !slices.ContainsFunc(catalogue.Recipes(), func(r game.Recipe) bool { return game.Fold(r.Name) == game.Fold(name) }) {
			return fmt.Errorf("this match has no dish named %.80q", name)
		}
	}
	for _, name := range limits["banned_ingredients"].BannedIngredients {
		if !slices.ContainsFunc(catalogue.Ingredients(), func(other string) bool { return game.Fold(other) == game.Fold(name) }) {
			return fmt.Errorf("this match has no ingredient named %.80q", name)
		}
	}
	for _, bound := range game.Bounds {
		limit := limits[bound.Name]
		for _, other := range after.limits {
			if value := *bound.Of(&limit.Limits); bound.Contradicts(other.Limits, value) {
				return fmt.Errorf("%s %d cannot hold beside this rule: %s", bound.Name, value, other.Describe()[0])
			}
		}
	}
	return nil
}
