package demand

import (
	"cmp"
	"math"

	"github.com/brigata-di-cucina/cucina/strategy/planner/ladder"
)

// Supported is the rungs that the evidence speaks for. The lowest is a little
// below any that was ordered at, or that we have listed. The highest comes down
// only after two turns with no customer, when the models have plainly lost their way.
func (e *Ensemble) Supported() (lowest, highest int) {
	const (
		firstFloor = 100 // the recordings say little about cheaper menus
		reach      = 2   // rungs
	)
	lowest, highest = ladder.Nearest(firstFloor), ladder.Top
	for _, t := range e.turns {
		if lowest = min(lowest, t.cheapest); t.self >= 0 {
			lowest = min(lowest, t.menus[t.self].groups[0].rung-reach)
		}
	}
	if n := len(e.turns); n >= 2 && e.turns[n-1].deserted() && e.turns[n-2].deserted() {
		highest = ladder.Nearest(int(e.turns[n-1].workablePrice()))
	}
	return max(min(lowest, highest-reach), 0), highest
}

// workablePrice is the highest mean price at which a rival had customers. If
// none had any, it is well below the cheapest of our dishes.
func (t *observedTurn) workablePrice() float64 {
	price := 0.0
	for _, all := range t.totals {
		if all.menu != everyone && all.seen > 0 {
			price = max(price, usualPrice*math.Exp(t.menus[all.menu].features[logMeanPrice]))
		}
	}
	return cmp.Or(math.Round(price), 0.6*t.menus[t.self].groups[0].price)
}

// deserted reports whether we were open and nobody came.
func (t *observedTurn) deserted() bool {
	came, counted := t.customers(t.self)
	return counted && came == 0
}

// misjudgement is the deviation of the models' error on a menu that they have
// not seen, judged by their forecasts of the first n turns beyond what chance explains.
func (e *Ensemble) misjudgement(n int) float64 {
	const prior, fading, worst = 0.3, 0.8, 1.0
	squares, weight := prior*prior, 1.0
	for i := 1; i < n; i++ {
		if seen, counted := e.turns[i].customers(e.turns[i].self); counted {
			miss := min(math.Abs(logRatio(seen, e.forecasts[i])), worst)
			squares, weight = fading*squares+miss*miss-1/(seen+fewCustomers), fading*weight+1
		}
	}
	return math.Sqrt(max(squares/weight, 0.01))
}
