package world

import (
	"slices"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/dice"
)

// estimate is a fitted parameter with its standard error.
type estimate struct{ mean, stdErr float64 }

// draw keeps within two standard errors, and above zero.
func (e estimate) draw(d dice.Dice) float64 {
	return max(0, e.mean+e.stdErr*min(2, max(-2, d.NormFloat64())))
}

// contestFits are Poisson regressions of the 35 recorded counts of arrivals.
// Their deviances are 54.3, 56.5 and 56.3, so the data cannot choose between
// them. The standard errors are widened by a third for overdispersion.
var contestFits = []struct {
	rule                  Rule
	summary               Summary
	size, prestige, price estimate
}{
	{Curve, "", estimate{0.88, 0.09}, estimate{1.15, 0.96}, estimate{0.55, 0.15}},
	{Power, Mean, estimate{0.88, 0.08}, estimate{0.91, 0.75}, estimate{0.56, 0.17}},
	{Power, Median, estimate{0.88, 0.08}, estimate{0.97, 0.75}, estimate{0.55, 0.16}},
}

// contest is our best account of the real game. It draws whatever the
// recordings leave open.
func contest(seed uint64) Spec {
	d := dice.For(seed, "contest")
	fit := dice.Pick(d, contestFits)
	taste := Taste{
		Share: 1, Patience: 90 * time.Second, Rule: fit.rule, PriceSummary: fit.summary,
		Size: fit.size.draw(d), Prestige: fit.prestige.draw(d), Price: fit.price.draw(d),
		// The 185 recorded orders give 0.07 ± 0.31, which is cut at zero like the others.
		Thrift: estimate{0.07, 0.31}.draw(d),
	}
	// Menus of very cheap dishes drew far fewer customers than the curve says.
	// The evidence is thin, so one seed in eight takes the curve at its word.
	if d.Chance(7.0 / 8) {
		taste.PriceFloor = d.Roll(20, 60)
	}
	return Spec{
		About:     "The real game as the recordings show it, with what they leave open drawn from the seed.",
		Customers: 250, MealsHidden: d.Chance(0.5), Tastes: []Taste{taste},
	}
}

// random draws every parameter of rulebook. The archetypes keep their
// character, to a degree that is itself drawn.
func random(seed uint64) Spec {
	s, d := fixed["rulebook"], dice.For(seed, "world")
	s.Tastes = slices.Clone(s.Tastes)
	s.About, s.Customers = "The rulebook's game, with every parameter drawn from the seed.", d.Factor(120, 450)
	spread, size, reputation := d.Between(0.02, 0.5), d.Between(0.4, 1), max(0, d.Between(-0.5, 2))
	picky := d.Chance(0.5)
	s.Careless = d.Chance(0.5)

	price, prestige, haste := d.Between(0.1, 1.6), d.Between(0, 2), max(0, d.Between(-0.4, 1))
	budget, capped, character := d.Factor(180, 700), d.Chance(0.75), d.Float64()
	// own is 1 for an archetype with no character, and else its trait over the average one.
	own := func(trait, average float64) float64 { return 1 + character*(trait/average-1) }
	shares := 0.0
	for i := range s.Tastes {
		t := &s.Tastes[i]
		t.Spread, t.Size, t.Reputation = spread, size, reputation
		t.Share = d.Factor(1, 3)
		t.Price = price * own(t.Price, 0.6)
		t.Prestige = prestige * own(t.Prestige, 1.25)
		t.Haste = haste * own(t.Haste, 0.475)
		t.Patience = time.Duration(float64(t.Patience) * d.Between(0.9, 1.5))
		t.Budget = budget * own(t.Budget, 410)
		if !capped {
			t.Budget = 0
		}
		if !picky {
			t.Orders = Any
		}
		shares += t.Share
	}
	for i := range s.Tastes {
		s.Tastes[i].Share /= shares
	}

	s.MealsHidden, s.Shifting, s.Supply = d.Chance(0.35), d.Chance(0.5), 0
	if d.Chance(0.7) {
		s.Supply = fixed["rulebook"].Supply * d.Factor(0.6, 1.6)
	}
	return s
}
