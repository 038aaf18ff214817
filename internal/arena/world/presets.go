package world

import (
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/dice"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

const (
	usualCustomers = 250
	// scarceSupply is over three times what the customers eat, but less than
	// the field bids for, so that the lowest bids go short.
	scarceSupply = 6000
)

// recorded is the curve fitted to the real game, in which no difference
// between customers could be seen.
func recorded() Conditions {
	c := Conditions{Customers: usualCustomers, SizeExponent: 0.8}
	for i, archetype := range allArchetypes {
		c.Tastes[i] = Taste{
			Archetype: archetype, Share: 1.0 / archetypes,
			PriceExponent: 0.5, PrestigeExponent: 1, Patience: 90 * time.Second,
		}
	}
	return c
}

// rulebook puts numbers to the game that the rules describe in words.
func rulebook() Conditions {
	return Conditions{
		Customers: usualCustomers, BudgetSpread: 0.35, SizeExponent: 0.8, ReputationExponent: 1,
		Picky: true, Careless: true,
		Tastes: [archetypes]Taste{
			{Archetype: game.Explorer, Share: 0.3, Budget: 150, PriceExponent: 1, PrestigeExponent: 0, HasteExponent: 0.7, Patience: 30 * time.Second},
			{Archetype: game.Astrobaron, Share: 0.2, Budget: 650, PriceExponent: 0.2, PrestigeExponent: 1.5, HasteExponent: 1.2, Patience: 20 * time.Second},
			{Archetype: game.Sage, Share: 0.2, Budget: 550, PriceExponent: 0.2, PrestigeExponent: 2.5, Patience: 90 * time.Second},
			{Archetype: game.Family, Share: 0.3, Budget: 280, PriceExponent: 1, PrestigeExponent: 1, Patience: 75 * time.Second},
		},
	}
}

// draw sets every parameter from the dice. The archetypes keep their
// character, to a degree that is itself drawn.
func (w *World) draw(d dice.Dice) {
	c := rulebook()
	c.Customers = d.Factor(120, 450)
	c.BudgetSpread = d.Between(0.02, 0.5)
	c.SizeExponent = d.Between(0.4, 1)
	c.ReputationExponent = max(0, d.Between(-0.5, 2))
	c.Picky, c.Careless = d.Chance(0.5), d.Chance(0.5)

	price, prestige, haste := d.Between(0.1, 1.6), d.Between(0, 2), max(0, d.Between(-0.4, 1))
	budget, capped, character := d.Factor(180, 700), d.Chance(0.75), d.Float64()
	shares := 0.0
	for i := range c.Tastes {
		taste := &c.Tastes[i]
		// own is 1 for an archetype with no character, and else its trait over the average one.
		own := func(trait, average float64) float64 { return 1 + character*(trait/average-1) }
		taste.Share = d.Factor(1, 3)
		taste.PriceExponent = price * own(taste.PriceExponent, 0.6)
		taste.PrestigeExponent = prestige * own(taste.PrestigeExponent, 1.25)
		taste.HasteExponent = haste * own(taste.HasteExponent, 0.475)
		taste.Patience = time.Duration(float64(taste.Patience) * d.Between(0.9, 1.5))
		taste.Budget = budget * own(taste.Budget, 410)
		if !capped {
			taste.Budget = 0
		}
		shares += taste.Share
	}
	for i := range c.Tastes {
		c.Tastes[i].Share /= shares
	}

	w.usual, w.MealsHidden, w.Shifting = c, d.Chance(0.35), d.Chance(0.5)
	if d.Chance(0.7) {
		w.supply = scarceSupply * d.Factor(0.6, 1.6)
	}
}
