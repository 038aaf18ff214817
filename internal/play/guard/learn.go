package guard

import (
	"encoding/json"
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
	found = found.From(game.FromRefusal)
	g.options.Learnt.Update(func(l *state.Learnt) { l.Limits = found.Merge(l.Limits) })
	said := strings.Join(found.Describe(), " ")
	g.options.Log.Warn("limit_learnt", zap.String("by", string(agent)), zap.String("limit", said), zap.String("refusal", refusal))
	g.recordLimits(agent, said)
}

// kitchenRefusals is how many dishes must have waited for room before a limit is believed.
const kitchenRefusals = 3

// kitchenLoad is what one round's cooking has shown.
type kitchenLoad struct {
	round    int
	most     int // dishes at once
	refusals int // with that many cooking, of dishes that were taken once there were fewer
}

// NoteCooking learns the size of the kitchen from a dish that it took: how many
// were cooking with it counted, and how many when it was last refused, or 0. No
// probe can find this limit, since each would use up stock. It is only shown, and
// holds nothing back, so a dish beyond it is the sign that it was lifted.
func (g *Guard) NoteCooking(round, cooking, refusedWith int) {
	g.mu.Lock()
	seen := &g.kitchen
	if seen.round != round || cooking > seen.most {
		*seen = kitchenLoad{round: round, most: cooking}
	} else if cooking > 0 && refusedWith == seen.most {
		seen.refusals++
	}
	most, full := seen.most, seen.refusals >= kitchenRefusals
	g.mu.Unlock()
	switch known := g.options.Board.View().Learnt.Limits.MaxCooking; {
	case full && (known == 0 || most < known):
		g.Learn(game.Brigata, game.Limits{MaxCooking: most}, "dishes were refused until another had finished")
	case known > 0 && most > known:
		g.options.Learnt.Update(func(l *state.Learnt) {
			l.Limits.MaxCooking = 0
			l.Limits = l.Limits.From(game.FromRefusal)
		})
		g.options.Log.Info("limit_lifted", zap.String("limit", "max_cooking"))
		g.recordLimits(game.Brigata, "The kitchen has taken more dishes than its learnt limit.")
	}
}

// AgeLimits is called as each turn begins, and tests the learnt limits again
// every few turns.
func (g *Guard) AgeLimits() {
	due := false
	g.options.Learnt.Update(func(l *state.Learnt) {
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
	g.options.Learnt.Update(func(l *state.Learnt) {
		tested, l.Limits, l.Earlier, l.Age = l.Limits, game.Limits{}, l.Limits.Merge(l.Earlier), 0
	})
	if !tested.IsZero() {
		said := strings.Join(tested.Describe(), " ")
		g.options.Log.Info("limit_retested", zap.String("limit", said))
		g.recordLimits(by, "This turn tests whether these limits still hold. "+said)
	}
	return tested
}

func (g *Guard) recordLimits(agent game.Agent, detail string) {
	view := g.options.Board.View()
	limits, _ := json.Marshal(view.Limits) // only numbers and strings
	g.options.Journal.Add(record.Step{
		Moment: view.Moment, At: time.Now(), Agent: agent, Source: game.FromRules,
		Action: record.LimitAction, Arguments: limits, Outcome: record.Done, Detail: detail,
	})
}
