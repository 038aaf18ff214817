package demand

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// Field is what our menu will meet in the coming turn.
type Field struct {
	Reputation int // ours
	Rivals     []Rival
	// Customers and Budgets are the factors that the news puts on them, by scenario.
	Customers, Budgets [Scenarios]float64
}

// Rival is a restaurant that is expected to open.
type Rival struct {
	Menu       *Menu
	Reputation int
}

// Outlook is the coming turn's demand, as equally likely scenarios. It is safe for concurrent use.
type Outlook struct {
	// Prestige is its exponent in a menu's attraction, on average.
	Prestige float64

	model      *Model
	reputation float64
	dearest    float64 // the highest mean price that has drawn customers, as a logarithm
	scenarios  [Scenarios]scenario
}

// scenario is one form with one draw of its weights.
type scenario struct {
	summary   int
	style     *style
	threshold threshold
	screen    screen
	weights   []float64
	taste     dishTaste
	floor     float64 // below this logarithm of its price, a dish is ordered no more often

	customers float64 // in all, with those who stay at home
	others    byClass // the attraction of the rivals and of home
}

// What is assumed before any turn is seen.
const (
	usualCustomers = 150
	customersDoubt = 0.6 // as a logarithm
)

// Outlook draws the scenarios. They use the same noise in every turn, so that a
// plan changes only when the evidence does.
func (m *Model) Outlook(field Field) *Outlook {
	o := &Outlook{model: m, reputation: logReputation(field.Reputation)}
	noise := make([]float64, 2+features+len(m.data.residual.places))
	loadings := map[*Menu][]float64{}
	for i, t := range m.data.turns {
		for _, s := range t.seats {
			if loadings[s.Menu] = s.loadings; s.Customers >= 2 && i >= m.Since {
				o.dearest = max(o.dearest, s.Menu.prices[meanPrice])
			}
		}
	}
	for i, fit := range m.draws {
		for j := range noise {
			if noise[j] = -noise[j]; i%2 == 0 { // opposite pairs keep the mean exact
				noise[j] = normals[(i*29+j*113)%len(normals)]
			}
		}
		s := &o.scenarios[i]
		*s = scenario{
			summary: fit.form[bySummary], style: &styles[fit.form[byStyle]], threshold: thresholds[fit.form[byThreshold]],
			taste: dishTaste(fit.dishes.draw(noise)), weights: fit.choice.draw(noise[2:]),
			screen: screens[fit.form[byScreen]], customers: fit.market(i) * field.Customers[i],
		}
		s.taste[0] = min(s.taste[0], 0) // nobody is trusted to prefer a dish for being dear
		if s.floor = orderFloor; s.summary == baitAppeal {
			s.floor = baitFloor
		}
		s.threshold.at += math.Log(field.Budgets[i])
		floats.AddConst(fit.home, s.others[:])
		s.meet(field.Rivals, loadings)
		o.Prestige += fit.choice.mode[byPrestige] / Scenarios
	}
	return o
}

// normals is a fixed run of nearly standard normal noise. Its tails are cut, since a scenario stands for one chance in 48.
var normals = func() (normals [4099]float64) {
	rng := rand.New(rand.NewPCG(2, 2))
	for i := range normals {
		normals[i] = 0.9 * clamp(rng.NormFloat64(), -2.2, 2.2)
	}
	return normals
}()

// market is scenario i's number of customers, with those who stay at home. It is
// the mean over the latest turns, back to the last jump.
func (f *fitted) market(i int) float64 {
	spread := distuv.UnitNormal.Quantile((float64(i*13%Scenarios) + 0.5) / Scenarios)
	n := len(f.turns)
	if n == 0 {
		return usualCustomers * math.Exp(customersDoubt*spread)
	}
	size := func(t int) float64 { return math.Log((f.turns[t].Customers + 0.5) / f.dining[t]) }
	level, variance, jumps := math.Log(usualCustomers), customersDoubt*customersDoubt, 0.0
	for t := range n {
		const drift = 0.03
		if f.turns[t].Customers < 1 { // the menus kept everyone away, however many they were
			continue
		}
		off, noise := size(t)-level, f.turns[t].Variance
		if variance += drift * drift; t > 0 && off*off > 9*(variance+noise) {
			level, variance, jumps = size(t), noise, jumps+min(off*off, 0.5)
			continue
		}
		gain := variance / (variance + noise)
		level, variance = level+gain*off, (1-gain)*variance
	}
	return math.Exp(level + spread*math.Sqrt(variance+jumps/float64(n+1)))
}

func (s *scenario) reach(m *Menu) byClass { return s.screen.admit(m, s.threshold.reach(m, s.summary)) }

// meet adds up the competition.
func (s *scenario) meet(rivals []Rival, loadings map[*Menu][]float64) {
	for _, r := range rivals {
		x := r.Menu.features(s.summary, logReputation(r.Reputation), false)
		attraction, _ := s.style.attraction(&x, loadings[r.Menu], s.weights)
		for k, reach := range s.reach(r.Menu) {
			s.others[k] += attraction * reach
		}
	}
}

// Response is what a menu draws in each scenario.
type Response struct {
	Customers, Bill [Scenarios]float64
	// Leap is how far its mean price lies above any that has drawn customers, as a logarithm.
	Leap float64
}

// Respond forecasts a menu.
func (o *Outlook) Respond(m *Menu) *Response {
	var r Response
	var x [summaries][features]float64
	for summary := range x {
		x[summary] = m.features(summary, o.reputation, true)
	}
	shares := make([]float64, len(m.groups))
	loadings := o.model.data.residual.loadings(m.place())
	r.Leap = max(0, m.prices[meanPrice]-o.dearest)
	for i := range o.scenarios {
		s := &o.scenarios[i]
		attraction, _ := s.style.attraction(&x[s.summary], loadings, s.weights)
		for k, reach := range s.reach(m) {
			ours := attraction * reach
			r.Customers[i] += s.customers / classes * ours / (ours + s.others[k])
		}
		if r.Bill[i] = m.groups[0].price; r.Bill[i] == m.groups[len(m.groups)-1].price {
			continue
		}
		for g, share := range s.taste.shares(m, &s.threshold, s.floor, shares) {
			r.Bill[i] += share * (m.groups[g].price - m.groups[0].price)
		}
	}
	return &r
}

// Shares is each dish's share of a menu's orders in one scenario.
func (o *Outlook) Shares(m *Menu, scenario int) []float64 {
	s := &o.scenarios[scenario]
	byGroup, shares := s.taste.shares(m, &s.threshold, s.floor, nil), make([]float64, len(m.groupOf))
	for dish, g := range m.groupOf {
		shares[dish] = byGroup[g] / m.groups[g].dishes
	}
	return shares
}
