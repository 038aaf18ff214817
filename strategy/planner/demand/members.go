package demand

import (
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy/planner/indexed"
)

// member is a model of the ensemble, and what it believed before and after each turn.
type member struct {
	name string
	model
	logPrior float64

	beliefs     []gaussian    // one more than there are turns, unless the fit was given up
	scores      []float64     // beside each belief: the faded sum of its log scores so far
	likelihoods []*likelihood // of each turn
	diners      []float64     // in each turn, over all restaurants
}

// newMembers lists the models, with their prior weights. The logits differ in
// what they take a menu's price to be, which the recordings cannot tell. The
// last assumes least.
func newMembers(c *indexed.Catalogue) []*member {
	prestige := linear(meanPrestige, 1.5, 2)
	level := func(plain, logarithm feature) []term {
		return []term{prestige, linear(plain, -1.8, 2.5), linear(logarithm, -0.4, 0.7)}
	}
	var bySegment []term
	for s, means := range [segments][3]float64{thrifty: {-4, -0.8, 0.5}, middling: {-2, -0.6, 1.5}, lavish: {-0.5, -0.1, 3}} {
		bySegment = append(bySegment, linear(meanPrice, means[0], 2.5).only(s), linear(logMeanPrice, means[1], 0.8).only(s), linear(meanPrestige, means[2], 2.5).only(s))
	}
	flexible := slices.Concat(bends(logMeanPrice, -0.25, 1, 0.5, 0.85, 1.3, 2), bends(meanPrestige, 0, 3, 1.15), bends(logSize, -0.1, 0.9, 0.9, 2), []term{
		prestige, linear(logMeanPrice, -0.4, 0.8), linear(logMinPrice, 0, 0.3), linear(logMaxPrice, 0, 0.4), linear(priceSpread, 0, 0.5),
	})
	var members []*member
	add := func(name string, weight float64, m model) {
		members = append(members, &member{name: name, model: m, logPrior: math.Log(weight), beliefs: []gaussian{priorBelief(m.params())}, scores: []float64{0}})
	}
	add("dish appeal within budgets", 4, newAppealModel(nil))
	add("best affordable dish", 1, newAppealModel(map[int]param{
		overlap: {mean: 0.75, deviation: 0.2}, sizeExponent: {mean: 0.25, deviation: 0.35}, pickyOdds: {mean: 1, deviation: 2.5},
		priceExponent: {mean: 1.5, deviation: 2}, prestigeExponent: {mean: 2, deviation: 3, jump: 0.35, subject: game.AboutPrestige},
		logBudget: {mean: math.Log(450), deviation: 0.9, jump: 0.35, subject: game.AboutBudgets},
	}))
	add("dish first", 1.5, dishFirst{c})
	add("mean price", 3, newLogit(level(meanPrice, logMeanPrice)...))
	add("mean price by segment", 1.5, newLogit(bySegment...))
	add("mean price within budgets", 1.5, newLogit(
		linear(logMeanPrice, -0.3, 0.7), linear(meanPrestige, 0.5, 1.5).only(thrifty), linear(meanPrestige, 1, 2).only(middling), linear(meanPrestige, 1.5, 2.5).only(lavish),
	).screening())
	loyal := newLogit(level(meanPrice, logMeanPrice)...)
	loyal.priors[loyalty] = param{mean: 0.5, deviation: 0.2}
	add("mean price with loyalty", 1, loyal)
	add("median price", 0.7, newLogit(level(medianPrice, logMedianPrice)...))
	add("lowest price", 0.7, newLogit(level(minPrice, logMinPrice)...))
	add("mean appeal", 2.5, newLogit(linear(meanPrestige, 0, 1.5), linear(logMeanAppeal, 0.9, 0.6), linear(logMeanValue, 0.1, 0.4), linear(meanLogPrice, 0, 0.3)))
	add("best dish", 0.7, newLogit(linear(meanPrestige, 0, 0.7), linear(logBestValue, 0.5, 1), linear(bestSurplus, 1, 2)))
	add("value for money", 1, newLogit(append(bends(logMarkup, -0.4, 1.2, 0.6, 1, 1.5), linear(meanPrestige, 0.3, 1.5), linear(logMarkup, -0.5, 0.9))...))
	add("best of a few", 1.5, newRanking(
		linear(meanPrestige, 4, 6), linear(logMeanPrice, -2.5, 3), linear(meanPrice, -1, 4), linear(logSize, 1, 1.2), linear(logReputation, 1, 1.5),
	))
	add("blind to price", 0.5, newLogit(linear(meanPrestige, 0.7, 1.5)))
	add("flexible curve", 1.5, newLogit(flexible...))
	return members
}
