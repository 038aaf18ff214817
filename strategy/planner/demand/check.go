package demand

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/brigata-di-cucina/cucina/strategy/planner/history"
)

// checkedTurns is how many of the latest forecasts are set beside what happened.
const checkedTurns = 3

// Check is a past forecast of our customers, and how many came.
type Check struct {
	Turn           int
	Forecast, Came float64
}

// Error is the forecast's error, relative to what happened.
func (c Check) Error() float64 { return math.Abs(c.Forecast-c.Came) / max(c.Came, 1) }

// FarOff reports whether the forecast missed by half, and by more than chance would.
func (c Check) FarOff() bool {
	return max(c.Forecast, c.Came) > 1.5*min(c.Forecast, c.Came) && math.Abs(c.Forecast-c.Came) > 3*math.Sqrt(c.Forecast+1)
}

// Checks forecasts each of our latest menus again, oldest first, from the turns
// before it alone. It uses each model's mean parameters, and leaves out the news.
func (e *Ensemble) Checks() []Check {
	const scenarios = 4
	var checks []Check
	for n := max(0, len(e.turns)-checkedTurns); n < len(e.turns); n++ {
		t := e.turns[n]
		came, counted := t.customers(t.self)
		if !counted || t.earlier {
			continue
		}
		o := e.outlook(n, scenarios, func(m *member, _ int) ([]float64, []float64, *dishChoice) {
			return m.beliefs[n].mean, m.beliefs[n].mean, newDishChoice(e.choices[n].mean)
		})
		own := &t.menus[t.self]
		reputation := math.Exp(own.features[logReputation])*(history.FullReputation+ReputationOffset) - ReputationOffset
		orders, _ := o.byOffer(own.offers, int(math.Round(reputation)))
		checks = append(checks, Check{t.turn, meanTotal(orders), came})
	}
	return checks
}

// Weights is each model's share of the forecast, by name. Those under 1% are left out.
func (e *Ensemble) Weights() map[string]float64 {
	named := map[string]float64{}
	for k, weight := range e.weights(len(e.turns)) {
		if weight >= 0.01 {
			named[e.members[k].name] = weight
		}
	}
	total := 0.0
	for _, m := range e.members {
		total += named[m.name]
	}
	for name := range named {
		named[name] /= total
	}
	return named
}

// popularity is how much more each dish is ordered from us than the models
// expect, in each scenario. It is drawn from a gamma-Poisson model, and is nil
// while chance explains the differences. A favourite may last or may follow from
// the prices, so some scenarios forget which dishes it was.
func (e *Ensemble) popularity(o *Outlook, rng *rand.Rand) [][]float64 {
	const turns, fading = 3, 0.5
	seen, expected := make([]float64, len(e.catalogue.Dishes)), make([]float64, len(e.catalogue.Dishes))
	few := *o
	few.scenarios = []scenario{o.scenarios[Scenarios/4], o.scenarios[3*Scenarios/4]}
	var excess, scale, chance float64 // for the method of moments
	weight := 1.0
	for _, t := range slices.Backward(e.turns[max(0, len(e.turns)-turns):]) {
		if t.ownOrders == nil {
			continue
		}
		offers := t.menus[t.self].offers
		orders, _ := few.byOffer(offers, e.reputation)
		floats.Add(orders[0], orders[1])
		floats.Scale(floats.Sum(t.ownOrders)/(floats.Sum(orders[0])+1e-300), orders[0])
		for i, offer := range offers {
			came, mean := t.ownOrders[i], orders[0][i]
			seen[offer.Dish], expected[offer.Dish] = seen[offer.Dish]+weight*came, expected[offer.Dish]+weight*mean
			excess, scale, chance = excess+weight*((came-mean)*(came-mean)-came), scale+weight*mean*mean, chance+2*weight*weight*mean*mean
		}
		weight *= fading
	}
	if excess <= 3*math.Sqrt(chance) || scale == 0 {
		return nil
	}
	shape, all := max(scale/excess, 0.02), make([][]float64, Scenarios)
	for i := range all {
		memory := float64(min(i%3, 1))
		for j := range seen {
			all[i] = append(all[i], 0.01+distuv.Gamma{Alpha: shape + memory*seen[j], Beta: shape + memory*expected[j], Src: rng}.Rand())
		}
	}
	return all
}
