package planner

import "math"

// demandParams is the numbers that a Demand is built from. It has three tastes:
// thrifty, middling and lavish.
type demandParams [parameters]float64

// The parameters of a parameter vector. The first few may shift from turn to turn.
const (
	logCustomers = iota
	logBudget    // of the middling taste
	prestigeExponent

	thriftyGap // how far below the middling budget, as a logarithm
	lavishGap  // and how far above
	logSpread  // of budgets within a taste
	thriftyOdds
	lavishOdds // logarithms of the ratio to the middling share
	priceExponent
	hasteExponent
	priceTilt    // how much more the thrifty mind the price, and the lavish less
	prestigeTilt // how much more the lavish care for prestige, and the thrifty less
	sizeExponent
	reputationExponent
	pickyOdds

	parameters
	shifting = thriftyGap
)

// prior is the belief before any evidence: the curve fitted to the recordings,
// with room for the budgets and tastes that the rules describe.
var prior = [parameters]struct{ mean, deviation float64 }{
	logCustomers:       {math.Log(250), 0.8},
	logBudget:          {math.Log(340), 0.9},
	prestigeExponent:   {1, 0.6},
	thriftyGap:         {0.5, 0.4},
	lavishGap:          {0.5, 0.4},
	logSpread:          {math.Log(0.12), 0.6},
	thriftyOdds:        {0, 0.6},
	lavishOdds:         {0, 0.6},
	priceExponent:      {0.6, 0.4},
	hasteExponent:      {0.2, 0.4},
	priceTilt:          {0.2, 0.4},
	prestigeTilt:       {0.2, 0.4},
	sizeExponent:       {0.8, 0.2},
	reputationExponent: {0.5, 0.6},
	pickyOdds:          {0, 2},
}

// demand bounds every figure, so that no evidence can make one overflow.
func (t *demandParams) demand() Demand {
	d := Demand{
		Customers: math.Exp(clamp(t[logCustomers], 0, math.Log(mostCustomers))),
		Size:      clamp(t[sizeExponent], -1, 2),
		Fame:      clamp(t[reputationExponent], -1, 4),
		Picky:     logistic(t[pickyOdds]),
		Tastes:    make([]Taste, 3),
	}
	odds := [...]float64{math.Exp(clamp(t[thriftyOdds], -9, 9)), 1, math.Exp(clamp(t[lavishOdds], -9, 9))}
	budgets := [...]float64{t[logBudget] - t[thriftyGap], t[logBudget], t[logBudget] + t[lavishGap]}
	spread := math.Exp(clamp(t[logSpread], -4, 1))
	for i := range d.Tastes {
		wealth := float64(i - 1)
		d.Tastes[i] = Taste{
			Share:    odds[i] / (odds[0] + odds[1] + odds[2]),
			Price:    clamp(t[priceExponent]*math.Exp(-wealth*clamp(t[priceTilt], -3, 3)), -1, 4),
			Prestige: clamp(t[prestigeExponent]*math.Exp(wealth*clamp(t[prestigeTilt], -3, 3)), -3, 8),
			Haste:    clamp(t[hasteExponent], -2, 4),
			Affords:  func(logPrice float64) float64 { return logistic((budgets[i] - logPrice) / spread) },
		}
	}
	return d
}

func logistic(x float64) float64 {
	if x > 14 { // most of the ladder lies here, and exponentials are the fit's main cost
		return 1
	}
	return 1 / (1 + math.Exp(-x))
}
