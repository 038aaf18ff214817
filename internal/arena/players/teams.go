package players

import (
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/arena/dice"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// maxRaise is how far above its usual bid a team goes for a scarce ingredient.
const maxRaise = 2

// team plays by habit, as the real teams did: it buys the same way every turn,
// and prices by a formula. The real ones never met scarcity; these answer it by
// bidding one more for whatever they went short of.
type team struct {
	// shop chooses the turn's recipes, and how many portions of each to buy.
	shop  func(all []game.Recipe) (recipes []game.Recipe, portions int)
	bid   int
	price func(game.Recipe) float64
	// listsAll offers every recipe that the stock allows, not just those shopped for.
	listsAll bool

	candidates []game.Recipe
	needs      game.Stock // what it bid for in this turn
	raises     game.Stock // by ingredient, on top of bid
}

// Bids buys one portion of each recipe, then a second, for as long as the
// balance lasts.
func (t *team) Bids(snapshot strategy.Snapshot) []game.Bid {
	all := snapshot.Catalogue.Recipes()
	recipes, portions := t.shop(all)
	if t.candidates = recipes; t.listsAll {
		t.candidates = all
	}
	t.needs = game.Stock{}
	left := snapshot.Balance
	for i := range portions * len(recipes) {
		portion := recipes[i%len(recipes)].Ingredients
		for name, quantity := range portion {
			left -= quantity * (t.bid + t.raises[name])
		}
		if left < 0 {
			break
		}
		t.needs.Add(portion, 1)
	}
	var bids []game.Bid
	for _, name := range t.needs.Names() {
		bids = append(bids, game.Bid{Ingredient: name, Price: t.bid + t.raises[name], Quantity: t.needs[name]})
	}
	return bids
}

func (t *team) Menu(stock game.Stock) game.Menu {
	t.raises = t.raises.Clone()
	for name := range stock.Missing(t.needs) {
		t.raises[name] = min(maxRaise, t.raises[name]+1)
	}
	cookable := slices.DeleteFunc(slices.Clone(t.candidates), func(r game.Recipe) bool { return !stock.Covers(r.Ingredients) })
	return priced(cookable, t.price)
}

// Champion plays as the winner of the real contest did: five portions of 50
// random recipes at 2 a unit, and every dish that allows at 5.3 × (prestige + 1).
func Champion(seed uint64) Player {
	return broadMenu(dice.For(seed, "champion"), func(r game.Recipe) float64 { return 5.3 * float64(r.Prestige+1) })
}

// Ceiling is a baseline for our seat: it buys as the champion does, and asks
// the highest price allowed for every dish.
func Ceiling(seed uint64) Player {
	return broadMenu(dice.For(seed, "ceiling"), func(game.Recipe) float64 { return game.MaxPrice })
}

func broadMenu(d dice.Dice, price func(game.Recipe) float64) Player {
	return &team{
		shop: func(all []game.Recipe) ([]game.Recipe, int) { return dice.Sample(d, all, 50), 5 },
		bid:  2, price: price, listsAll: true,
	}
}

// wholesaler buys 1,000 to 2,400 units at 1 for the 60 to 162 most prestigious
// dishes, and sells them cheaply, but for the very best.
func wholesaler(seed uint64) Player {
	d := dice.For(seed, "wholesaler")
	size, markup := d.Roll(60, 162), d.Between(2.1, 2.45)
	return &team{
		shop: func(all []game.Recipe) ([]game.Recipe, int) {
			// A recipe takes about 7 units, so this is 170 to 340 portions in all.
			return finest(all, size), d.Roll((170+size-1)/size, 340/size)
		},
		bid: 1,
		price: func(r game.Recipe) float64 {
			if r.Prestige >= 100 {
				return 999
			}
			return max(100, markup*float64(r.Prestige))
		},
	}
}

// premium buys about 1,600 units at 2 for the same 60 dishes, at 388 to 1000.
func premium(seed uint64) Player {
	return &team{
		shop:  regulars(dice.For(seed, "premium"), 60, 4),
		bid:   2,
		price: func(r game.Recipe) float64 { return max(388, 100+9*float64(r.Prestige)) },
	}
}

// smallMenu is one of the many teams that kept to a few dishes, each at its
// own level of bids and prices.
func smallMenu(d dice.Dice) *team {
	size, level := int(d.Factor(2, 36)), d.Factor(90, 450)
	return &team{
		shop:  regulars(d, size, max(2, 12/size)),
		bid:   int(d.Factor(2, 9)),
		price: func(r game.Recipe) float64 { return level * float64(r.Prestige+20) / 83 },
	}
}

// regulars shops for the same random recipes every turn.
func regulars(d dice.Dice, size, portions int) func([]game.Recipe) ([]game.Recipe, int) {
	var recipes []game.Recipe
	return func(all []game.Recipe) ([]game.Recipe, int) {
		if recipes == nil {
			recipes = dice.Sample(d, all, size)
		}
		return recipes, portions
	}
}
