package demand

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy/planner/history"
	"github.com/brigata-di-cucina/cucina/strategy/planner/indexed"
)

const (
	// decisive softens the large differences in one turn's scores, so that no single turn settles the weights.
	decisive = 3
	// flexibleFloor is the weight that the model which assumes least always keeps.
	flexibleFloor = 0.05
	// learningRate tempers the log scores. Every model is somewhat wrong, and
	// rivals repeat their menus, so a turn proves less than its likelihood says.
	learningRate = 0.7
	// ownRate is the further weight of the forecast of our own customers.
	ownRate = 0.5
	// scoreMemory is what is left of a score after another turn.
	scoreMemory = 0.95
)

// hopeless is how far a log weight may trail the best before the model's fit is given up.
const hopeless = 14

// mostDispersion bounds how little a turn may count for.
const mostDispersion = 10.0

// Ensemble is the models, fitted to a match's history.
type Ensemble struct {
	catalogue   *indexed.Catalogue
	reputation  int
	turns       []*observedTurn
	members     []*member
	dispersions []float64  // of each turn around the model that fitted it best
	forecasts   []float64  // of our customers, before each turn
	choices     []gaussian // about the choice of dish, before and after each turn
}

// Learn takes every model through the turns in order, so that each turn is
// scored before it is learnt from. That is the prequential score.
func Learn(c *indexed.Catalogue, m *history.Match) *Ensemble {
	e := &Ensemble{catalogue: c, reputation: m.Reputation(), members: newMembers(c), choices: []gaussian{priorBelief(choiceParams)}}
	for _, t := range observe(c, m) {
		e.learn(t)
	}
	return e
}

// learn scores each model on the next turn, and then fits it to that turn.
func (e *Ensemble) learn(t *observedTurn) {
	i, drift, rivalWeight := len(e.turns), turnDrift, 1.0
	if e.turns = append(e.turns, t); i > 0 {
		// The worse the models fit the rivals, the more our own customers count.
		if rivalWeight = 1 / e.dispersions[i-1]; e.turns[i-1].earlier != t.earlier {
			drift = matchDrift
		}
	}
	choice, choiceScore := update(e.choices[i], choiceParams, drift, choiceProblem(t))
	e.choices = append(e.choices, choice)
	bills, logWeights, weights := newDishChoice(choice.mean).bills(t), e.logWeights(i), e.weights(i)
	scores, own := slices.Repeat([]float64{math.Inf(-1)}, len(e.members)), make([]float64, len(e.members))
	forecast, dispersion := 0.0, mostDispersion
	for k, m := range e.members {
		if logWeights[k] < -hopeless && k < len(e.members)-1 {
			continue
		}
		l := newLikelihood(m.model, t, bills, e.regulars(m, i), rivalWeight)
		belief, score := update(m.beliefs[i], m.params(), drift, &l.problem)
		if scores[k] = score; l.orders == nil {
			scores[k] += choiceScore
		}
		expected := l.ownForecast(m.beliefs[i].mean, belief.mean)
		if forecast += weights[k] * expected; i > 0 {
			own[k] = t.ownScore(expected)
		}
		dispersion = min(dispersion, l.dispersion(belief.mean))
		m.diners = append(m.diners, l.came(belief.mean, everyone))
		m.beliefs, m.likelihoods = append(m.beliefs, belief), append(m.likelihoods, l)
	}
	if i > 0 {
		dispersion = (dispersion + e.dispersions[i-1]) / 2
	}
	e.dispersions, e.forecasts = append(e.dispersions, dispersion), append(e.forecasts, forecast)
	floats.Scale(learningRate/max(1, dispersion*rivalWeight), scores)
	floats.AddScaled(scores, ownRate, own)
	e.addScores(scores, decisive/math.Sqrt(dispersion))
}

// addScores adds the last turn's log scores to the faded sums. A model's lag
// behind the best counts in full up to about soft, and beyond that only by its logarithm.
func (e *Ensemble) addScores(scores []float64, soft float64) {
	best, i := floats.Max(scores), len(e.turns)-1
	for k, m := range e.members {
		if len(m.beliefs) > i+1 {
			m.scores = append(m.scores, scoreMemory*m.scores[i]-soft*math.Log1p((best-scores[k])/soft))
		}
	}
}

// ownForecast is the customers that the belief before a turn expected of our
// menu. It is told the size of the whole market, which no model can foresee.
func (l *likelihood) ownForecast(before, after []float64) float64 {
	if l.turn.self < 0 {
		return 0
	}
	x := slices.Clone(before)
	x[logCustomers] = after[logCustomers]
	l.predict(x, &l.prediction)
	return l.came(x, l.turn.self)
}

// dispersion is Pearson's statistic for the totals. It is 1 where chance explains what the model missed.
func (l *likelihood) dispersion(x []float64) float64 {
	expected, squares := make([]float64, len(l.counts)), 0.0
	l.expect(x, expected)
	for i, all := range l.turn.totals {
		squares += all.weight * (all.seen - expected[i]) * (all.seen - expected[i]) / (expected[i] + 1)
	}
	return max(1, squares/(0.6*float64(len(l.turn.totals))+1))
}

// ownScore is the log score of a forecast of our customers, under Student's t.
func (t *observedTurn) ownScore(forecast float64) float64 {
	const freedom, modelError = 4, 0.15
	seen, counted := t.customers(t.self)
	if !counted {
		return 0
	}
	miss := logRatio(seen, forecast)
	return -(freedom + 1) / 2.0 * math.Log1p(miss*miss/(freedom*(modelError*modelError+1/(seen+fewCustomers))))
}

// regulars is those of the turn before turn i.
func (e *Ensemble) regulars(m *member, i int) regulars {
	if i > 0 && !e.turns[i-1].earlier {
		t := e.turns[i-1]
		if seen, counted := t.customers(t.self); counted {
			return regulars{true, min(seen/allCustomers(m.beliefs[i].mean), 2), t.menus[t.self].features[logMeanPrice]}
		}
	}
	return regulars{}
}

// logWeights is each member's standing after n turns. The best has 0.
func (e *Ensemble) logWeights(n int) []float64 {
	logs := make([]float64, len(e.members))
	for k, m := range e.members {
		if logs[k] = math.Inf(-1); n < len(m.scores) && !math.IsNaN(m.scores[n]) {
			logs[k] = m.logPrior + m.scores[n]
		}
	}
	floats.AddConst(-floats.Max(logs), logs)
	return logs
}

// weights is each member's share of the forecast after n turns.
func (e *Ensemble) weights(n int) []float64 {
	weights := e.logWeights(n)
	total := floats.LogSumExp(weights)
	for k := range weights {
		weights[k] = (1 - flexibleFloor) * math.Exp(weights[k]-total)
	}
	weights[len(weights)-1] += flexibleFloor
	return weights
}

// Shift is the change in customers or budgets on the way into a turn, as the
// best model that has such a parameter measured it.
func (e *Ensemble) Shift(fact game.Fact, turn int) (float64, bool) {
	i := slices.IndexFunc(e.turns, func(t *observedTurn) bool { return t.turn == turn && !t.earlier })
	if fact.Subject == game.AboutPrestige || i < 1 || e.turns[i-1].earlier || len(e.turns[i-1].totals) == 0 || len(e.turns[i].totals) == 0 {
		return 0, false // a change in the care for prestige cannot be told from noise
	}
	m := e.members[floats.MaxIdx(e.logWeights(len(e.turns)))]
	k := slices.IndexFunc(m.params(), func(p param) bool { return p.subject == fact.Subject })
	if k < 0 {
		return 0, false
	}
	return m.beliefs[i+1].mean[k] - m.beliefs[i].mean[k], true
}

// Turns is how many turns of this match were learnt from.
func (e *Ensemble) Turns() int {
	return len(slices.DeleteFunc(slices.Clone(e.turns), func(t *observedTurn) bool { return t.earlier }))
}
