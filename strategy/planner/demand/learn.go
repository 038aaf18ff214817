// Package demand learns how customers choose, from the menus and customers of
// past turns, and forecasts what any menu would draw.
//
// There is one model. A menu's attraction is log-linear in a few features, and
// customers share themselves out in proportion to it, among the menus that they
// can afford. What cannot be a weight in that model is its form: how prices are
// summed up, where a threshold lies, what a menu must offer, and how much is left
// unexplained. Each form is fitted by Laplace's method, and counts by how well it
// explains the evidence.
package demand

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Scenarios is how many versions of the coming turn a forecast has.
const Scenarios = 48

// negligible is how far a form's log evidence may lie below the best before it is dropped.
const negligible = 9

// Model is what has been learnt. It is safe for concurrent use.
type Model struct {
	// Since is the position of the first turn after the customers last changed, or 0.
	Since int

	data  *dataset
	draws []*fitted // equally likely, one for each scenario
}

// fitted is a form with its weights.
type fitted struct {
	*choiceFit
	choice, dishes posterior
	logPosterior   float64
}

// Learn fits the turns, which come oldest first. If the customers have changed,
// it fits them again with little weight on the turns before.
func Learn(turns []Turn) *Model {
	for since := 0; ; {
		s := search{dataset: newDataset(turns, since), fits: map[form]*fitted{}, dishes: map[int]posterior{}}
		var chances [aspects][]float64
		s.scan(byThreshold) // before another summary or a flexible style bends itself round one
		s.scan(byScreen)
		s.scan(byStyle)
		s.scan(bySummary)
		s.scan(byMisfit)
		chances[byThreshold] = s.scan(byThreshold)
		if changed := s.changePoint(since); changed > since {
			since = changed
			continue
		}
		for _, aspect := range []int{byScreen, byMisfit, byStyle, bySummary} {
			chances[aspect] = s.scan(aspect)
		}
		return &Model{Since: since, data: s.dataset, draws: s.draw(chances)}
	}
}

// search looks for the likely forms. There are too many to fit them all, so it
// varies one aspect at a time around the best so far.
type search struct {
	*dataset
	fits   map[form]*fitted
	dishes map[int]posterior // by threshold
	best   *fitted
}

// scan returns the chance of each value of an aspect, with the others as in the best form.
func (s *search) scan(aspect int) []float64 {
	var f form
	near := s.best
	if near != nil {
		f = near.form
	}
	chances := slices.Repeat([]float64{math.Inf(-1)}, len(formPriors[aspect]))
	for f[aspect] = range chances {
		if aspect == byThreshold && s.refuted(f[aspect], chances) {
			continue
		}
		fit := s.fit(f, near)
		if chances[f[aspect]], near = fit.logPosterior, fit; fit.logPosterior < s.best.logPosterior-negligible {
			near = s.best
		}
	}
	return normalized(chances)
}

// refuted reports whether a higher threshold of the same family explained far
// less than one higher still. Customers then paid more than it, so a lower one is no better.
func (s *search) refuted(i int, logPosteriors []float64) bool {
	most := math.Inf(-1)
	for j := i - 1; j > 0 && thresholds[j].at > thresholds[j+1].at; j-- {
		most = max(most, logPosteriors[j])
	}
	return i > 0 && logPosteriors[i-1] < most-negligible
}

// fit fits a form once, starting from the weights of a similar one.
func (s *search) fit(f form, near *fitted) *fitted {
	likeliest := f
	if thresholds[f[byThreshold]].barsEachDish() { // such customers weigh each dish too, whatever the form says
		f[bySummary], likeliest[bySummary] = meanAppeal, meanPrice
	}
	if fit, done := s.fits[f]; done {
		return fit
	}
	fit, hopeless := &fitted{dishes: s.fitDishes(f[byThreshold], near)}, math.Inf(-1)
	fit.logPosterior = fit.dishes.logEvidence
	for aspect, value := range likeliest {
		fit.logPosterior += math.Log(formPriors[aspect][value])
	}
	var start []float64
	if near != nil && near.form[byStyle] == f[byStyle] {
		start, hopeless = near.choice.mode, s.best.logPosterior-negligible-fit.logPosterior
	}
	fit.choiceFit, fit.choice = s.fitChoice(f, start, hopeless)
	fit.logPosterior += fit.choice.logEvidence
	if s.fits[f] = fit; s.best == nil || fit.logPosterior > s.best.logPosterior {
		s.best = fit
	}
	return fit
}

func (s *search) fitDishes(threshold int, near *fitted) posterior {
	if !thresholds[threshold].isBudget() {
		threshold = 0
	}
	if _, done := s.dishes[threshold]; !done {
		start := dishPrior.mean
		if near != nil {
			start = near.dishes.mode
		}
		s.dishes[threshold] = fitDishTaste(s.orders, &thresholds[threshold], start, math.Inf(-1))
	}
	return s.dishes[threshold]
}

// draw picks forms by importance sampling. It proposes each aspect by its own
// chances, and then corrects for how well the aspects go together.
func (s *search) draw(chances [aspects][]float64) []*fitted {
	var picks [aspects][]int
	for aspect := range picks {
		picks[aspect] = resample(chances[aspect])
	}
	proposed, weights := make([]*fitted, Scenarios), make([]float64, Scenarios)
	for i := range proposed {
		var f form
		for aspect, stride := range [aspects]int{7, 11, 37, 29, 1} { // coprime with Scenarios, to mix the aspects
			f[aspect] = picks[aspect][i*stride%Scenarios]
			weights[i] -= math.Log(chances[aspect][f[aspect]])
		}
		like := s.best.form
		like[byStyle] = f[byStyle]
		proposed[i] = s.fit(f, s.fit(like, nil))
		weights[i] += proposed[i].logPosterior
	}
	var draws []*fitted
	floats.Scale(0.7, weights) // tempered, so that a few proposals do not take every scenario
	for _, i := range resample(normalized(weights)) {
		draws = append(draws, proposed[i])
	}
	return draws
}

// normalized turns logarithms into chances that add up to 1, in place.
func normalized(logs []float64) []float64 {
	most := slices.Max(logs)
	for i := range logs {
		logs[i] = math.Exp(logs[i] - most)
	}
	total := sum(logs)
	for i := range logs {
		logs[i] /= total
	}
	return logs
}

// resample gives each position its share of the scenarios, with no randomness.
func resample(chances []float64) []int {
	picks, at, upTo := make([]int, Scenarios), 0, chances[0]
	for i := range picks {
		for upTo < (float64(i)+0.5)/Scenarios && at < len(chances)-1 {
			at++
			upTo += chances[at]
		}
		picks[i] = at
	}
	return picks
}
