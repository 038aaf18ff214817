package world

import (
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/dice"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

const (
	usualCustomers = 250
	usualPatience  = 90 * time.Second
	// scarceSupply is over three times what the customers eat, but less than
	// the field bids for, so that the lowest bids go short.
	scarceSupply = 6000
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
		Share: 1, Patience: usualPatience, Rule: fit.rule, PriceSummary: fit.summary,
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
		Customers: usualCustomers, MealsHidden: d.Chance(0.5), Tastes: []Taste{taste},
	}
}

// recorded is one curve through the real game's arrivals, in which no
// difference between customers could be seen.
func recorded(uint64) Spec {
	s := Spec{About: "One curve through the real game's arrivals, extended to all prices.", Customers: usualCustomers}
	for _, archetype := range allArchetypes {
		s.Tastes = append(s.Tastes, Taste{
			Archetype: archetype, Share: 1.0 / archetypes, Patience: usualPatience,
			Rule: Curve, Size: 0.8, Price: 0.5, Prestige: 1,
		})
	}
	return s
}

// rulebook puts numbers to the game that the rules describe in words.
func rulebook(uint64) Spec {
	tastes := []Taste{
		{Archetype: game.Explorer, Share: 0.3, Budget: 150, Price: 1, Prestige: 0, Haste: 0.7, Patience: 30 * time.Second},
		{Archetype: game.Astrobaron, Share: 0.2, Budget: 650, Price: 0.2, Prestige: 1.5, Haste: 1.2, Patience: 20 * time.Second},
		{Archetype: game.Sage, Share: 0.2, Budget: 550, Price: 0.2, Prestige: 2.5, Patience: 90 * time.Second},
		{Archetype: game.Family, Share: 0.3, Budget: 280, Price: 1, Prestige: 1, Patience: 75 * time.Second},
	}
	for i := range tastes {
		t := &tastes[i]
		t.Rule, t.Orders, t.Spread, t.Size, t.Reputation = Curve, ByAppeal, 0.35, 0.8, 1
	}
	return Spec{
		About:     "The game that the rules describe: four archetypes with budgets, and scarce supply.",
		Customers: usualCustomers, Supply: scarceSupply, Careless: true, Tastes: tastes,
	}
}

func volatile(seed uint64) Spec {
	s := rulebook(seed)
	s.About, s.Shifting = "The rulebook's game, with conditions that shift and news of them.", true
	return s
}

// random draws every parameter of rulebook. The archetypes keep their
// character, to a degree that is itself drawn.
func random(seed uint64) Spec {
	s, d := rulebook(seed), dice.For(seed, "world")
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
		s.Supply = scarceSupply * d.Factor(0.6, 1.6)
	}
	return s
}
