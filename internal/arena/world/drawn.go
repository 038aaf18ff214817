package world

import (
	"slices"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/dice"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// drawn takes every key of a world, and its field of rivals, from the seed.
// There is no end to its seeds, so a policy can always be judged on new ones.
func drawn(seed uint64) Spec {
	d := dice.For(seed, "drawn")
	s := Spec{
		About:     "Every key, and the field of rivals, drawn from the seed.",
		Customers: d.Factor(35, 450), MealsHidden: d.Chance(0.4), Shifting: d.Chance(0.15), Careless: d.Chance(0.2),
		FalseProfiles: sometimes(d, 0.3, d.Between(0, 0.75)),
		Supply:        sometimes(d, 0.2, d.Factor(4000, 12000)),
		Rivals:        drawRivals(d),
		Tastes:        drawTastes(d),
	}
	if d.Chance(0.25) { // other customers take over in mid-match
		turn, later := d.Roll(5, 8), drawTastes(d)
		for i := range s.Tastes {
			s.Tastes[i].LastTurn = turn - 1
		}
		for i := range later {
			later[i].FirstTurn = turn
		}
		s.Tastes = append(s.Tastes, later...)
	}
	return s
}

// sometimes is the value with the given chance, and otherwise zero, which turns a key off.
func sometimes[T any](d dice.Dice, chance float64, value T) (off T) {
	if d.Chance(chance) {
		return value
	}
	return off
}

// drawRivals gives a few rivals of any kind, alone or with the usual field.
func drawRivals(d dice.Dice) (rivals []string) {
	kinds := []string{"small", "small", "small", "champion", "wholesaler", "premium", "ceiling", "climber", "classic", "copycat", "undercutter"}
	count, usual := d.Roll(2, 9), d.Chance(0.55)
	if usual {
		count = d.Roll(0, 3)
	}
	for range count {
		rivals = append(rivals, dice.Pick(d, kinds))
	}
	if d.Chance(0.2) {
		rivals = append(rivals, "copycat", "undercutter")
	}
	if usual {
		rivals = append(rivals, "usual")
	}
	return rivals
}

func drawTastes(d dice.Dice) []Taste {
	tastes := make([]Taste, 1+d.Weighted([]float64{6, 3, 1}))
	for i := range tastes {
		tastes[i] = drawTaste(d)
	}
	return tastes
}

func drawTaste(d dice.Dice) Taste {
	t := drawScoring(d)
	t.Archetype = sometimes(d, 0.5, dice.Pick(d, allArchetypes[:]))
	t.Share = d.Factor(1, 3)
	t.Patience = time.Duration(d.Roll(20, 120)) * time.Second
	t.Spread = sometimes(d, 0.7, d.Between(0.05, 0.7)) // without it every threshold is sharp

	t.Reads = sometimes(d, 0.08, d.Roll(8, 50))
	t.PriceSummary = []Summary{Mean, Median, Lowest, Highest}[d.Weighted([]float64{10, 6, 1, 2})]
	t.PrestigeSummary = []Summary{Mean, Median, Lowest, Highest}[d.Weighted([]float64{12, 2, 1, 2})]
	t.PriceFloor = sometimes(d, 0.7, d.Roll(20, 100))
	t.SizeCap = sometimes(d, 0.25, d.Roll(15, 150))
	t.StayHome = sometimes(d, 0.25, min(1e6, d.Factor(0.3, 4)*t.plainScore()))

	t.Budget = sometimes(d, 0.4, d.Factor(150, 950))
	t.MaxPrice = sometimes(d, 0.25, d.Factor(200, 850))
	t.MinDishes = sometimes(d, 0.1, d.Roll(3, 60))
	t.MinPrestige = sometimes(d, 0.08, d.Between(55, 76))

	t.IdealPrice = sometimes(d, 0.1, d.Factor(150, 750))
	t.Overload = sometimes(d, 0.12, d.Factor(0.5, 4))
	t.LossAversion = sometimes(d, 0.12, d.Between(0.5, 3))
	t.Herding = sometimes(d, 0.12, d.Between(-0.3, 0.6))

	t.Picks = []Picks{InProportion, Best, ByRank}[d.Weighted([]float64{15, 3, 2})]
	if t.Picks == Best {
		t.Considers = sometimes(d, 0.85, d.Roll(2, 7))
	}
	t.Loyalty = sometimes(d, 0.15, d.Between(0.2, 0.8))
	t.Orders = []Orders{Any, ByAppeal, Finest}[d.Weighted([]float64{13, 6, 1})]
	t.Thrift = sometimes(d, 0.3, d.Between(-0.3, 2))
	return t
}

// drawScoring gives a rule, with weights of the size that it reads.
func drawScoring(d dice.Dice) Taste {
	rules := []Rule{Power, Curve, Logit, Surplus, Craving, Bargains, Elimination}
	t := Taste{
		Rule: rules[d.Weighted([]float64{7, 4, 4, 2, 1, 1, 1})],
		Size: d.Between(0.1, 1), Price: sometimes(d, 0.85, d.Between(0.1, 1.8)), Prestige: sometimes(d, 0.8, d.Between(0, 3)),
		Haste: sometimes(d, 0.2, d.Between(0, 1.2)), Reputation: sometimes(d, 0.5, d.Between(0, 2)),
	}
	switch t.Rule {
	case Logit:
		t.Size, t.Price, t.Prestige = d.Between(0, 2), d.Between(1, 7), 2*t.Prestige
	case Surplus, Craving, Bargains:
		t.Markup, t.Price = d.Between(3, 9), d.Between(0.3, 1.5)
	default:
	}
	return t
}

// plainScore is how the taste scores a middling menu. It gives staying at home a scale.
func (t *Taste) plainScore() float64 {
	if t.Rule == Craving {
		return 0 // these customers stay at home by their own rule
	}
	dish := pricedDish{Recipe: &game.Recipe{Prestige: 70, PreparationTimeMs: 9000}, price: 250}
	m := t.view(slices.Repeat([]pricedDish{dish}, 60), 100)
	m.accumulate(t)
	m.scale = t.scale(&m)
	return t.score(&m, &Customer{})
}
