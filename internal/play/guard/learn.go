package guard

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// retestTurns is how many turns learnt limits hold before they are tested again.
const retestTurns = 3

// Learn puts limits in force that an agent has found from the server's refusals.
// They take the place of any earlier ones that they contradict.
func (g *Guard) Learn(agent game.Agent, found game.Limits, refusal string) {
	found.Sources = map[string]game.LimitSource{}
	for _, bound := range game.Bounds {
		found.Sources[bound.Name] = game.FromRefusal
	}
	for _, name := range slices.Concat(found.BannedDishes, found.BannedIngredients) {
		found.Sources[name] = game.FromRefusal
	}
	found = game.Limits{}.Merge(found) // which keeps only the sources in use
	g.learnt.Update(func(l *state.Learnt) { l.Limits = found.Merge(l.Limits) })
	said := strings.Join(found.Describe(), " ")
	g.log.Warn("limit_learnt", zap.String("by", string(agent)), zap.String("limit", said), zap.String("refusal", refusal))
	g.recordLimits(agent, said)
}

// ForgetMaxCooking drops that learnt limit, once the kitchen has taken a dish beyond it.
func (g *Guard) ForgetMaxCooking() {
	g.learnt.Update(func(l *state.Learnt) {
		l.Limits.MaxCooking = 0
		l.Limits = game.Limits{}.Merge(l.Limits)
	})
	g.log.Info("limit_lifted", zap.String("limit", "max_cooking"))
	g.recordLimits(game.Brigata, "The kitchen has taken more dishes than its learnt limit.")
}

// AgeLimits is called as each turn begins, and tests the learnt limits again
// every few turns.
func (g *Guard) AgeLimits() {
	due := false
	g.learnt.Update(func(l *state.Learnt) {
		if !l.Limits.IsZero() {
			l.Age++
			due = l.Age >= retestTurns
		}
	})
	if due {
		g.RetestLimits(game.Patron)
	}
}

// RetestLimits sets the learnt limits aside, because the rule may have been lifted,
// and returns them. If it has not, the next refusal brings them back within a few calls.
func (g *Guard) RetestLimits(by game.Agent) (tested game.Limits) {
	g.learnt.Update(func(l *state.Learnt) {
		tested, l.Limits, l.Earlier, l.Age = l.Limits, game.Limits{}, l.Limits.Merge(l.Earlier), 0
	})
	if !tested.IsZero() {
		said := strings.Join(tested.Describe(), " ")
		g.log.Info("limit_retested", zap.String("limit", said))
		g.recordLimits(by, "This turn tests whether these limits still hold. "+said)
	}
	return tested
}

func (g *Guard) recordLimits(agent game.Agent, detail string) {
	view := g.board.View()
	limits, _ := json.Marshal(view.Limits) // only numbers and strings
	g.journal.Add(record.Step{
		Moment: view.Moment, At: time.Now(), Agent: agent, Source: game.FromRules,
		Action: record.LimitAction, Arguments: limits, Outcome: record.Done, Detail: detail,
	})
}
