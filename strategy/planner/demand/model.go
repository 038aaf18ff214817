// Package demand forecasts the orders that a menu will draw. Nobody knows how
// the game's customers choose, so it keeps an ensemble of discrete choice
// models of different form, and weighs them by how well each predicted turns
// that it had not seen. A Gaussian process on what they got wrong gives our own
// outcomes the last word near the menus that we played.
package demand

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// model is one account of how customers choose.
type model interface {
	// params gives the priors. They begin with commonParams.
	params() []param
	// predictor returns a function that fills in what parameters expect of a
	// turn. A fit calls it with many that differ in one figure, so it may cache.
	predictor(t *observedTurn) func(x []float64, p *prediction)
	// against returns our orders as a function of our menu. A model that has no
	// account of the choice of dish leaves that to choose.
	against(x []float64, rivals []menuModel, choose *dishChoice) response
}

// response fills in the orders from each group of a menu.
type response func(own *menuModel, orders, scratch []float64)

// The parameters that every model has.
const (
	logCustomers = iota // over all restaurants
	loyalty             // the share of customers who go where they went last time
	resentment          // the share of those who leave when prices rise
	reliability         // the share of profiles that name the customer's true segment
	common
)

var commonParams = [common]param{
	logCustomers: {mean: math.Log(250), deviation: 0.6, jump: 0.35, subject: game.AboutCustomers},
	loyalty:      {mean: 0.02, deviation: 0.15},
	resentment:   {mean: 0.15, deviation: 0.4},
	reliability:  {mean: 0.5, deviation: 0.4},
}

var logMostCustomers = math.Log(mostCustomers)

func allCustomers(x []float64) float64 {
	return math.Exp(clamp(x[logCustomers], 0, logMostCustomers))
}

// regulars is who came to us in the turn before, if that is known.
type regulars struct {
	known    bool
	share    float64 // of all customers
	logPrice float64 // that they paid, as the feature logMeanPrice
}

// blend is our customers, given how many would choose our menu afresh.
func (r regulars) blend(x []float64, afresh float64, own *menuModel) float64 {
	const noticed = 0.1 // the rise in price that every regular notices
	if !r.known {
		return afresh
	}
	loyal, rise := clamp(x[loyalty], -0.2, 0.9), clamp((own.features[logMeanPrice]-r.logPrice)/noticed, 0, 1)
	staying := r.share * allCustomers(x) * (1 - clamp(x[resentment], -0.2, 1)*rise)
	return max((1-loyal)*afresh+loyal*staying, afresh/2*(1-loyal))
}

// prediction is what a model expects of a turn.
type prediction struct {
	customers []float64 // by menu
	bills     []float64 // the mean price paid, by menu
	// These two stay empty for a model that has no account of them.
	orders    []float64           // by group
	bySegment [segments][]float64 // and then by menu
}

// sumOrders works out customers and bills from the orders.
func (p *prediction) sumOrders(t *observedTurn) {
	for at := range t.menus {
		customers, revenue := 1e-12, 0.0
		for i, n := range t.span(p.orders, at) {
			customers, revenue = customers+n, revenue+n*t.menus[at].groups[i].price
		}
		p.customers[at], p.bills[at] = customers, revenue/customers
	}
}

// strayOrders is added to every expected count, so that no single order is impossible.
const strayOrders = 0.02

// likelihood sets one model's predictions beside one turn's counts.
type likelihood struct {
	problem
	turn     *observedTurn
	regulars regulars
	predict  func(x []float64, p *prediction)
	prediction
	labelShares [segments]float64 // over all menus
}

// newLikelihood needs bills for a model that has no account of the choice of dish.
func newLikelihood(m model, t *observedTurn, bills []float64, r regulars, rivalWeight float64) *likelihood {
	l := &likelihood{turn: t, regulars: r, predict: m.predictor(t)}
	l.customers, l.bills, l.expect = make([]float64, len(t.menus)), append([]float64(nil), bills...), l.fill
	l.predict(priorMeans(m.params()), &l.prediction) // shows which parts the model has
	for _, all := range t.totals {
		switch {
		case all.weight == 0:
			all.weight = 1 - rivalWeight
		case all.menu != t.self && all.menu != everyone:
			all.weight *= rivalWeight
		}
		l.counts = append(l.counts, all.count)
	}
	if l.orders != nil {
		l.counts = appendCounts(l.counts, t.choices)
	}
	if l.scored = len(l.counts); l.bySegment[0] != nil && len(t.labels) > 0 {
		l.counts = appendCounts(l.counts, t.labels)
		for _, b := range t.labels {
			floats.Add(l.labelShares[:], b.counts)
		}
		floats.Scale(1/floats.Sum(l.labelShares[:]), l.labelShares[:])
	}
	return l
}

func priorMeans(params []param) []float64 {
	means := make([]float64, len(params))
	for k, p := range params {
		means[k] = p.mean
	}
	return means
}

func appendCounts(counts []count, breakdowns []breakdown) []count {
	for _, b := range breakdowns {
		for _, seen := range b.counts {
			counts = append(counts, count{seen, 1})
		}
	}
	return counts
}

// came is how many customers a menu should have had, by the last prediction.
func (l *likelihood) came(x []float64, menu int) float64 {
	t := l.turn
	switch {
	case menu == everyone:
		return floats.Sum(l.customers)
	case t.self < 0:
		return l.customers[menu]
	}
	afresh := l.customers[t.self]
	own := l.regulars.blend(x, afresh, &t.menus[t.self])
	if menu == t.self {
		return own
	}
	return l.customers[menu] * clamp(1+(afresh-own)/(floats.Sum(l.customers)-afresh+1), 0.2, 5)
}

func (l *likelihood) fill(x, into []float64) {
	l.predict(x, &l.prediction)
	expected := into[:0]
	for i := range l.turn.totals {
		all := &l.turn.totals[i]
		expected = append(expected, l.expectTotal(all, l.came(x, all.menu))+strayOrders)
	}
	if l.orders != nil {
		expected = l.turn.expectChoices(expected, l.orders)
	}
	if len(expected) == len(into) {
		return
	}
	trust := clamp(x[reliability], -0.1, 0.97)
	for _, b := range l.turn.labels {
		for s := range segments {
			share := trust*l.bySegment[s][b.menu]/(l.customers[b.menu]+1e-12) + (1-trust)*l.labelShares[s]
			expected = append(expected, b.sum*max(share, 0)+strayOrders)
		}
	}
}

func (l *likelihood) expectTotal(all *total, customers float64) float64 {
	// maxShortfall is the most that revenue is held to fall short, in standard deviations.
	const maxShortfall = 2
	if all.closed {
		return min(customers, all.seen)
	}
	if all.meanPrice == 0 {
		return customers
	}
	// A rival's stock never matches its orders, so it runs short well before it runs out.
	expected := customers * l.bills[all.menu] / all.meanPrice / math.Hypot(1, 1.5*customers/all.portions)
	// Many real rivals failed to serve, so a shortfall counts only up to a point.
	if short := expected - all.seen; short > 0 {
		return all.seen + short/(1+short/(maxShortfall*math.Sqrt(all.seen+1)))
	}
	return expected
}

// expectChoices appends how each menu's legible orders should divide among its groups.
func (t *observedTurn) expectChoices(expected, orders []float64) []float64 {
	for _, b := range t.choices {
		ofMenu := t.span(orders, b.menu)
		scale, stray := b.sum/(floats.Sum(ofMenu)+1e-300), strayOrders*min(1, b.sum/float64(len(ofMenu)))
		for _, n := range ofMenu {
			expected = append(expected, n*scale+stray)
		}
	}
	return expected
}

func clamp(value, low, high float64) float64 { return min(max(value, low), high) }

func logistic(x float64) float64 {
	if x > 14 { // most of the ladder lies here, and exponentials are the fit's main cost
		return 1
	}
	return 1 / (1 + math.Exp(min(-x, 60)))
}

// exp is bounded, so that no evidence can make a figure overflow or vanish.
func exp(x float64) float64 { return math.Exp(clamp(x, -60, 60)) }
