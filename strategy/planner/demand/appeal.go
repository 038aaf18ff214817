package demand

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy/planner/ladder"
)

// Appeal is a nested logit with latent classes and budgets. To a customer, a dish that they
// can afford has the appeal
//
//	prestige^Prestige / (price^Price × cooking time^Haste)
//
// and a restaurant pulls them in proportion to
//
//	menu size^Size × (mean appeal)^(1 - Overlap) × reputation^Fame
type Appeal struct {
	Customers float64 // over all restaurants
	Tastes    []Taste
	Size      float64
	Fame      float64
	// Overlap is how far the dishes of a menu stand in for one another. Near 1
	// only the best counts, or only that some dish is affordable.
	Overlap float64
	// Picky is the share of customers who order by appeal. The rest take any
	// dish that they can afford.
	Picky float64
}

// Taste is one segment of customers.
type Taste struct {
	Share                  float64
	Price, Prestige, Haste float64
	// Affords is the share of them who can pay a price, given as its logarithm.
	Affords func(logPrice float64) float64
}

// appealModel learns an Appeal with a taste for each segment.
type appealModel struct{ priors []param }

const (
	logBudget = common + iota // of the middling taste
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
	overlap
)

// newAppealModel starts from the curve fitted to the recordings, with room for
// the budgets and tastes that the rules describe. Changes replace some priors.
func newAppealModel(changes map[int]param) appealModel {
	params := []param{
		logBudget:          {mean: math.Log(340), deviation: 0.9, jump: 0.6, subject: game.AboutBudgets},
		prestigeExponent:   {mean: 1, deviation: 0.6, jump: 0.35, subject: game.AboutPrestige},
		thriftyGap:         {mean: 0.5, deviation: 0.4},
		lavishGap:          {mean: 0.5, deviation: 0.4},
		logSpread:          {mean: math.Log(0.14), deviation: 0.6},
		thriftyOdds:        {mean: 0, deviation: 0.6},
		lavishOdds:         {mean: 0, deviation: 0.6},
		priceExponent:      {mean: 0.6, deviation: 0.4},
		hasteExponent:      {mean: 0.2, deviation: 0.4},
		priceTilt:          {mean: 0.2, deviation: 0.4},
		prestigeTilt:       {mean: 0.2, deviation: 0.4},
		sizeExponent:       {mean: 0.8, deviation: 0.25},
		reputationExponent: {mean: 0.5, deviation: 0.6},
		pickyOdds:          {mean: 0, deviation: 2},
		overlap:            {mean: 0.05, deviation: 0.2},
	}
	copy(params, commonParams[:])
	for k, p := range changes {
		params[k] = p
	}
	return appealModel{params}
}

func (m appealModel) params() []param { return m.priors }

// newAppeal bounds every figure, so that no evidence can make one overflow.
func newAppeal(x []float64) Appeal {
	a := Appeal{
		Customers: allCustomers(x),
		Size:      clamp(x[sizeExponent], -1, 2),
		Fame:      clamp(x[reputationExponent], -1, 4),
		Overlap:   clamp(x[overlap], -0.5, 0.98),
		Picky:     logistic(x[pickyOdds]),
		Tastes:    make([]Taste, segments),
	}
	odds := [...]float64{math.Exp(clamp(x[thriftyOdds], -9, 9)), 1, math.Exp(clamp(x[lavishOdds], -9, 9))}
	budgets := [...]float64{x[logBudget] - x[thriftyGap], x[logBudget], x[logBudget] + x[lavishGap]}
	spread := math.Exp(clamp(x[logSpread], -4, 1))
	for i := range a.Tastes {
		wealth := float64(i - middling)
		a.Tastes[i] = Taste{
			Share:    odds[i] / floats.Sum(odds[:]),
			Price:    clamp(x[priceExponent]*math.Exp(-wealth*clamp(x[priceTilt], -3, 3)), -1, 12),
			Prestige: clamp(x[prestigeExponent]*math.Exp(wealth*clamp(x[prestigeTilt], -3, 3)), -3, 16),
			Haste:    clamp(x[hasteExponent], -2, 4),
			Affords:  func(logPrice float64) float64 { return logistic((budgets[i] - logPrice) / spread) },
		}
	}
	return a
}

func (appealModel) predictor(t *observedTurn) func([]float64, *prediction) {
	type exponents [6]float64
	var pulls [segments]cache[exponents]
	orders := make([]float64, t.groups())
	return func(x []float64, p *prediction) {
		a := newAppeal(x)
		p.orders = zeroed(p.orders, len(orders))
		for s := range a.Tastes {
			taste := &a.Tastes[s]
			budgets := a.budgets(taste)
			clear(orders)
			a.share(&budgets, t.menus, orders, pulls[s].get(exponents{taste.Price, taste.Prestige, taste.Haste, a.Size, a.Fame, a.Overlap},
				func(into []float64) []float64 { return a.pulls(taste, t.menus, into) }))
			floats.Add(p.orders, orders)
			p.bySegment[s] = zeroed(p.bySegment[s], len(t.menus))
			for at := range t.menus {
				p.bySegment[s][at] = floats.Sum(t.span(orders, at))
			}
		}
		p.sumOrders(t)
	}
}

func (appealModel) against(x []float64, rivals []menuModel, _ *dishChoice) response {
	return newAppeal(x).against(rivals)
}

// byRung holds a figure for each price of the ladder.
type byRung [ladder.Rungs]float64

func (a Appeal) against(rivals []menuModel) response {
	budgets, competition := make([]byRung, len(a.Tastes)), make([]byRung, len(a.Tastes))
	for s := range a.Tastes {
		budgets[s], competition[s] = a.budgets(&a.Tastes[s]), affordablePulls(rivals, a.pulls(&a.Tastes[s], rivals, nil))
	}
	return func(own *menuModel, orders, scratch []float64) {
		clear(orders)
		for s := range a.Tastes {
			pulls := a.menuPulls(&a.Tastes[s], own, scratch[:0])
			var reach byRung
			won, rung := 0.0, ladder.Top
			for i, g := range slices.Backward(own.groups) {
				for ; rung >= g.rung; rung-- {
					won += budgets[s][rung] / (competition[s][rung] + pulls[i*perGroup+pullUpTo])
				}
				reach[g.rung] = won
			}
			a.splitOrders(&reach, own.groups, pulls, orders)
		}
	}
}

// budgets counts the customers of a taste by the dearest rung that they can pay.
func (a *Appeal) budgets(t *Taste) (budgets byRung) {
	richer := 0.0
	for rung := ladder.Top; rung >= 0; rung-- {
		able := a.Customers * t.Share * t.Affords(ladder.Logs[rung])
		budgets[rung], richer = max(able-richer, 0), able
	}
	return budgets
}

// Pulls hold three figures for each dish group.
const (
	groupAppeal = iota
	appealUpTo  // of this group and the cheaper ones
	pullUpTo    // of the menu, on a customer who can afford only those
	perGroup
)

// pulls appends the figures of each dish group, menu after menu.
func (a *Appeal) pulls(t *Taste, menus []menuModel, pulls []float64) []float64 {
	for i := range menus {
		pulls = a.menuPulls(t, &menus[i], pulls)
	}
	return pulls
}

func (a *Appeal) menuPulls(t *Taste, m *menuModel, pulls []float64) []float64 {
	logScale, total := (a.Size-1+a.Overlap)*m.features[logSize]+a.Fame*m.features[logReputation], 0.0
	for i := range m.groups {
		g := &m.groups[i]
		appeal := g.count * math.Exp(t.Prestige*g.LogPrestige-t.Haste*g.LogWait-t.Price*g.logPrice)
		total += appeal
		pull := 0.0 // no budget ends between two groups on one rung
		if i == len(m.groups)-1 || m.groups[i+1].rung != g.rung {
			pull = math.Exp(logScale + (1-a.Overlap)*math.Log(total))
		}
		pulls = append(pulls, appeal, total, pull)
	}
	return pulls
}

// affordablePulls is the pull of everything that each budget can buy.
func affordablePulls(menus []menuModel, pulls []float64) byRung {
	total := byRung{1e-6} // staying at home, which keeps an empty market from dividing by zero
	for i := range menus {
		cheaper := 0.0
		for j := range menus[i].groups {
			if pull := pulls[j*perGroup+pullUpTo]; pull > 0 {
				total[menus[i].groups[j].rung] += pull - cheaper
				cheaper = pull
			}
		}
		pulls = pulls[len(menus[i].groups)*perGroup:]
	}
	floats.CumSum(total[:], total[:])
	return total
}

// share divides one taste's customers among the menus, and adds what they
// order from each group to orders.
func (a *Appeal) share(budgets *byRung, menus []menuModel, orders, pulls []float64) {
	reach, won := affordablePulls(menus, pulls), 0.0
	for rung := ladder.Top; rung >= 0; rung-- {
		won += budgets[rung] / reach[rung]
		reach[rung] = won
	}
	for i := range menus {
		n := len(menus[i].groups)
		a.splitOrders(&reach, menus[i].groups, pulls, orders)
		pulls, orders = pulls[n*perGroup:], orders[n:]
	}
}

// splitOrders divides one menu's customers among its groups. Reach is how many
// customers a unit of pull wins at a rung, from every budget that stretches to it.
func (a *Appeal) splitOrders(reach *byRung, groups []dishGroup, pulls, orders []float64) {
	var dishes, perAppeal, perDish, dearer float64
	for i := range groups {
		dishes += groups[i].count
	}
	for i, g := range slices.Backward(groups) {
		pull := pulls[i*perGroup:][:perGroup]
		// Those who can afford this group and no dearer spread over it and the cheaper ones.
		if here := reach[g.rung]; here > dearer {
			customers := (here - dearer) * pull[pullUpTo]
			perAppeal, perDish, dearer = perAppeal+customers/pull[appealUpTo], perDish+customers/dishes, here
		}
		orders[i] += a.Picky*pull[groupAppeal]*perAppeal + (1-a.Picky)*g.count*perDish
		dishes -= g.count
	}
}

// cache keeps the last two results of a costly step. Finite differences return
// to the same point after every nudge, so two are enough.
type cache[K comparable] struct {
	keys   [2]K
	values [2][]float64
	kept   int // the slot that was last asked for twice
}

func (c *cache[K]) get(key K, compute func(into []float64) []float64) []float64 {
	for slot := range c.keys {
		if c.values[slot] != nil && c.keys[slot] == key {
			c.kept = slot
			return c.values[slot]
		}
	}
	slot := 1 - c.kept
	c.keys[slot], c.values[slot] = key, compute(c.values[slot][:0])
	return c.values[slot]
}

// zeroed returns n zeros, in the given slice if it has room.
func zeroed(values []float64, n int) []float64 {
	if values == nil || cap(values) < n {
		return make([]float64, n)
	}
	clear(values[:n])
	return values[:n]
}
