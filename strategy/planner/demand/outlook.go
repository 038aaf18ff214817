package demand

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy/planner/history"
	"github.com/brigata-di-cucina/cucina/strategy/planner/indexed"
	"github.com/brigata-di-cucina/cucina/strategy/planner/ladder"
)

const (
	// Scenarios is how many versions of the coming turn a plan must suit.
	Scenarios = 16
	// rivalTurns is how many of the latest turns' rival menus they rotate through.
	rivalTurns = 3
	// surgeStep is a rise in customers so steep that it may not last.
	surgeStep = 0.55
	// drawScale narrows the draws from the posterior. Customers are exponential in
	// the parameters, so a few wide draws would flatter every untried menu.
	drawScale = 0.55
	// presentWeight is the coming turn's part in a menu's worth. The rest is what it draws once loyal customers have moved.
	presentWeight = 0.35
)

// Outlook is the coming turn's demand, as equally likely scenarios. It is safe for concurrent use.
type Outlook struct {
	catalogue    *indexed.Catalogue
	reputation   int
	scenarios    []scenario
	misjudgement float64
	errors       *discrepancy
	popularity   [][]float64 // by scenario and dish
}

// scenario is one model with one draw of its parameters, facing one set of rivals.
type scenario struct {
	respond      response
	x            []float64
	regulars     regulars
	residuals    []float64
	coefficients []float64 // of the discrepancy
}

// Outlook draws the scenarios. Each model gets its share of them, each draws
// its parameters from the posterior, in opposite pairs, and the news moves some.
func (e *Ensemble) Outlook(claims []history.Claim, rng *rand.Rand) *Outlook {
	n := len(e.turns)
	var noise []float64
	draw := func(i, size int) []float64 {
		if floats.Scale(-1, noise); i%2 == 0 || len(noise) != size {
			noise = make([]float64, size)
			for k := range noise {
				noise[k] = drawScale * clamp(rng.NormFloat64(), -2, 2)
			}
		}
		return noise
	}
	o := e.outlook(n, Scenarios, func(m *member, i int) (past, coming []float64, choice *dishChoice) {
		noise := draw(i, len(m.params())+len(choiceParams))
		past = m.sample(noise[len(choiceParams):])
		offset := e.choices[n].covariance.correlate(noise[:len(choiceParams)])
		return past, m.advance(past, claims, i), newDishChoice(floats.AddTo(offset, offset, e.choices[n].mean))
	})
	o.reputation, o.popularity = e.reputation, e.popularity(o, rng)
	return o
}

// outlook is the view after n turns. Draw gives scenario i its parameters as of the last turn and the next.
func (e *Ensemble) outlook(n, size int, draw func(m *member, i int) (past, coming []float64, choice *dishChoice)) *Outlook {
	o, outcomes := &Outlook{catalogue: e.catalogue, misjudgement: e.misjudgement(n)}, e.outcomes(n)
	upTo, mean := floats.CumSum(make([]float64, len(e.members)), e.weights(n)), make([]float64, len(outcomes))
	rivals := [][]menuModel{}
	for i := n - 1; i >= max(0, n-rivalTurns); i-- {
		rivals = append(rivals, e.turns[i].rivals())
	}
	if n == 0 {
		rivals = append(rivals, priorRivalMenus(e.catalogue))
	}
	for i := range size {
		k, _ := slices.BinarySearch(upTo, (float64(i)+0.5)/float64(size))
		m, back := e.members[k], 0
		if i%4 >= 2 { // the latest turn comes up as often as the others together
			back = min(1+i/4%(rivalTurns-1), len(rivals)-1)
		}
		past, coming, choice := draw(m, i)
		s := scenario{respond: m.against(coming, rivals[back], choice), x: coming, regulars: e.regulars(m, n), residuals: e.residuals(m, past, outcomes, n)}
		floats.AddScaled(mean, 1/float64(size), s.residuals)
		o.scenarios = append(o.scenarios, s)
	}
	o.errors = newDiscrepancy(outcomes, mean)
	if n > 0 { // models that fit the rivals badly may have been right about us by luck
		o.misjudgement = max(o.misjudgement, min(0.5, 0.15*math.Sqrt(e.dispersions[n-1]-1)))
	}
	for i := range o.scenarios {
		o.scenarios[i].coefficients = o.errors.coefficients(o.scenarios[i].residuals)
	}
	return o
}

// sample turns standard normal noise into plausible parameters. The posterior
// is only roughly normal: budgets above every price seen, say, are free to be
// higher but not lower. So a draw that the last turn rejects is pulled back.
func (m *member) sample(noise []float64) []float64 {
	belief := m.beliefs[len(m.beliefs)-1]
	offset, x := belief.covariance.correlate(noise), make([]float64, len(noise))
	if len(m.likelihoods) == 0 {
		return floats.AddScaledTo(x, belief.mean, 0.7, offset) // the models' differences are doubt enough
	}
	last := m.likelihoods[len(m.likelihoods)-1]
	expected := make([]float64, len(last.counts))
	height := func(x []float64) float64 {
		last.expect(x, expected)
		return poisson(last.counts, expected)
	}
	lowest := height(belief.mean) - floats.Dot(noise, noise)*min(0.8, 2/float64(len(m.likelihoods))) - 1
	for _, length := range []float64{1, 0.6, 0.3} {
		if height(floats.AddScaledTo(x, belief.mean, length, offset)) >= lowest {
			break
		}
	}
	return x
}

// advance takes parameters into the coming turn of scenario i. News moves them
// in its share of the scenarios, and in most a surge of customers is over.
func (m *member) advance(past []float64, claims []history.Claim, i int) []float64 {
	x := slices.Clone(past)
	for k, p := range m.params() {
		if factor := history.NewsFactor(claims, p.subject, "", i, Scenarios); p.subject == game.AboutPrestige {
			x[k] *= factor
		} else {
			x[k] += math.Log(factor)
		}
	}
	ebbing := slices.ContainsFunc(claims, func(c history.Claim) bool { return c.Subject == game.AboutCustomers && c.Factor < 1 })
	if n := len(m.beliefs) - 1; n > 1 && x[logCustomers] == past[logCustomers] && (i%3 != 0 || ebbing) {
		if step := m.beliefs[n].mean[logCustomers] - m.beliefs[n-1].mean[logCustomers]; min(step, logRatio(m.diners[n-1], m.diners[n-2])) > surgeStep {
			x[logCustomers] -= step
		}
	}
	return x
}

// Known is the outlook of one who is told the true demand, but not the rivals' menus.
func Known(c *indexed.Catalogue, m *history.Match, truth Appeal) *Outlook {
	o, turns := &Outlook{catalogue: c, reputation: m.Reputation(), errors: &discrepancy{}}, observe(c, m)
	x := []float64{logCustomers: math.Log(truth.Customers), common: 0}
	for i := range Scenarios {
		var rivals []menuModel
		if len(turns) == 0 {
			rivals = priorRivalMenus(c)
		} else {
			rivals = turns[max(0, len(turns)-1-max(0, i%4-1))].rivals()
		}
		o.scenarios = append(o.scenarios, scenario{respond: truth.against(rivals), x: x})
	}
	return o
}

// Listing puts some dishes on a menu at one rung. Part is below 1 where a price
// between two rungs is listed as a part of the dishes on each.
type Listing struct {
	*Dishes
	Rung int
	Part float64
}

// Response is the orders that a menu draws. Its buffers are reused from one call to the next.
type Response struct {
	Orders [][]float64 // by scenario, and then by listing
	// Doubt is the relative deviation of the error that all scenarios may share.
	// It is small near the menus that have been played.
	Doubt float64
	// Risk is the deviation of the models' error on a menu as far as this from any that has been played.
	Risk float64
	// Change is the same for how far its mean price lies from our last menu's.
	Change float64
	// Spread is the same for how uneven its prices are.
	Spread float64
	// Leap is how far its mean price lies beyond those that we have played, as a logarithm.
	Leap float64
	// Skew is the logarithm of its mean price over its median.
	Skew float64

	menu                 menuModel
	scratch, covariances []float64
}

// Settled works out the orders that a menu would draw if it were kept, once
// loyal customers have had time to move. The listings come cheapest first.
func (o *Outlook) Settled(listings []Listing, r *Response) {
	o.respond(listings, o.reputation, presentWeight, r)
}

// Misjudgement is the deviation of the models' recent errors, as a logarithm, beyond what chance explains.
func (o *Outlook) Misjudgement() float64 { return o.misjudgement }

func (o *Outlook) respond(listings []Listing, reputation int, present float64, r *Response) {
	r.menu.groups = r.menu.groups[:0]
	for _, l := range listings {
		r.menu.groups = append(r.menu.groups, dishGroup{
			l.Dishes, l.Rung, l.Part * float64(len(l.Members)), float64(ladder.Prices[l.Rung]), ladder.Logs[l.Rung] - logUsualPrice,
		})
	}
	r.menu.summarise(reputation)
	r.scratch, r.Orders = slices.Grow(r.scratch[:0], perGroup*len(listings)+32), slices.Grow(r.Orders[:0], len(o.scenarios))[:len(o.scenarios)]
	r.covariances, r.Doubt = o.errors.at(&r.menu.features, r.covariances[:0])
	novelty := o.errors.novelty(&r.menu.features)
	step, leap := o.errors.priceSteps(&r.menu.features)
	r.Risk, r.Change, r.Leap = o.misjudgement*novelty, o.misjudgement*min(2*step, 1), leap
	r.Skew = r.menu.features[logMeanPrice] - r.menu.features[logMedianPrice]
	r.Spread = o.misjudgement * math.Sqrt(2*max(r.menu.features[priceSpread], 0)) * (novelty + 0.5)
	for i := range o.scenarios {
		s := &o.scenarios[i]
		r.Orders[i] = zeroed(r.Orders[i], len(listings))
		s.respond(&r.menu, r.Orders[i], r.scratch)
		afresh := floats.Sum(r.Orders[i])
		if !(afresh > 1e-200) {
			clear(r.Orders[i])
			continue
		}
		customers := (1-present)*afresh + present*s.regulars.blend(s.x, afresh, &r.menu)
		floats.Scale(correct(customers, allCustomers(s.x), floats.Dot(s.coefficients, r.covariances))/afresh, r.Orders[i])
	}
}

// Orders is the coming turn's expected orders of each menu item, in each
// scenario. The doubt that they share is spread over them.
func (o *Outlook) Orders(menu []indexed.Offer) [][]float64 {
	orders, doubt := o.byOffer(menu, o.reputation)
	for i := range orders {
		customers := floats.Sum(orders[i])
		for j := 0; o.popularity != nil && j < len(menu); j++ {
			orders[i][j] *= o.popularity[i][menu[j].Dish]
		}
		spread := min(doubt, 0.5)
		floats.Scale(customers/(floats.Sum(orders[i])+1e-300)*math.Exp(spread*Normals[i]-spread*spread/2), orders[i])
	}
	return orders
}

// Normals is a standard normal quantile for each scenario, shuffled so that no model gets one tail.
var Normals = func() (normals [Scenarios]float64) {
	for i := range normals {
		normals[i] = distuv.UnitNormal.Quantile((float64((i*7+3)%Scenarios) + 0.5) / Scenarios)
	}
	return normals
}()

func (o *Outlook) byOffer(menu []indexed.Offer, reputation int) (orders [][]float64, doubt float64) {
	type part struct {
		item int
		Listing
	}
	// A price between two rungs is a part of the dish on each, which keeps forecasts smooth.
	var parts []part
	for j, offer := range menu {
		dish := NewDishes(o.catalogue, []int{offer.Dish})
		rung, above := ladder.Straddle(offer.Price)
		if parts = append(parts, part{j, Listing{dish, rung, 1 - above}}); above > 0 {
			parts = append(parts, part{j, Listing{dish, rung + 1, above}})
		}
	}
	slices.SortStableFunc(parts, func(a, b part) int { return a.Rung - b.Rung })
	listings := make([]Listing, len(parts))
	for at := range parts {
		listings[at] = parts[at].Listing
	}
	var r Response
	if len(menu) > 0 {
		o.respond(listings, reputation, 1, &r)
	}
	orders = make([][]float64, len(o.scenarios))
	for i := range orders {
		orders[i] = make([]float64, len(menu))
		for at := range parts {
			orders[i][parts[at].item] += r.Orders[i][at]
		}
	}
	return orders, r.Doubt
}

// Market is the mean number of customers over all restaurants.
func (o *Outlook) Market() float64 {
	total := 0.0
	for i := range o.scenarios {
		total += allCustomers(o.scenarios[i].x)
	}
	return total / float64(len(o.scenarios))
}

// ReputationElasticity is how a menu's customers respond to our reputation.
func (o *Outlook) ReputationElasticity(listings []Listing) float64 {
	const high, low = 100, 80
	var r Response
	at := func(reputation int) float64 {
		o.respond(listings, reputation, 0, &r)
		return meanTotal(r.Orders)
	}
	return logRatio(at(high), at(low)) / math.Log(float64(high+ReputationOffset)/(low+ReputationOffset))
}

func meanTotal(orders [][]float64) float64 {
	total := 0.0
	for _, scenario := range orders {
		total += floats.Sum(scenario)
	}
	return total / float64(len(orders))
}
