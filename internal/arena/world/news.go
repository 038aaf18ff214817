package world

import (
	"math"

	"github.com/brigata-di-cucina/cucina/internal/arena/dice"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

const (
	eraLength      = 4 // rounds, give or take two
	surgeChance    = 0.12
	rumourChance   = 0.4
	shortageFactor = 0.25
	// newsConfidence is how sure every story sounds, true or not.
	newsConfidence = 0.6
)

// mood is how a round differs from the world's usual conditions, as factors.
type mood struct {
	customers, budgets, prestige, supply float64
	shortage                             string // an ingredient, or empty
}

// mood holds for an era of a few rounds, but for surges, which last one.
func (w *World) mood(round int) mood {
	m := mood{customers: 1, budgets: 1, prestige: 1, supply: 1}
	if !w.Shifting || round <= 1 {
		return m
	}
	if era := w.era(round); era > 0 {
		d := dice.For(w.Seed, "era", era)
		m = mood{customers: d.Factor(0.5, 2), budgets: d.Factor(0.55, 1.6), prestige: d.Factor(0.5, 2), supply: d.Factor(0.6, 1.5)}
		if d.Chance(0.5) {
			m.shortage = dice.Pick(d, w.Catalogue.Ingredients())
		}
	}
	if d := dice.For(w.Seed, "surge", round); d.Chance(surgeChance) {
		m.customers *= d.Between(2, 5)
	}
	return m
}

func (w *World) era(round int) int {
	era := round / eraLength
	if start := era*eraLength + dice.For(w.Seed, "era start", era).IntN(3); era > 0 && round < start {
		return era - 1
	}
	return era
}

// News is what the blog says, just before a round, about how it will differ
// from the last. Nothing marks the stories that are false. Turn is left unset.
func (w *World) News(round int) []game.Fact {
	if !w.Shifting || round <= 1 {
		return nil
	}
	d := dice.For(w.Seed, "news", round)
	news := w.changes(w.mood(round-1), w.mood(round))
	if d.Chance(rumourChance) {
		news = append(news, w.rumour(d))
	}
	return dice.Sample(d, news, len(news))
}

// changes reports the shifts that are large enough to be noticed.
func (w *World) changes(was, now mood) []game.Fact {
	var news []game.Fact
	report := func(subject game.Subject, ingredient string, factor float64) {
		if factor < 0.8 || factor > 1.25 {
			news = append(news, story(subject, ingredient, factor))
		}
	}
	report(game.AboutCustomers, "", now.customers/was.customers)
	report(game.AboutPrestige, "", now.prestige/was.prestige)
	if w.Tastes[0].Budget > 0 {
		report(game.AboutBudgets, "", now.budgets/was.budgets)
	}
	if w.Supply > 0 {
		report(game.AboutSupply, "", now.supply/was.supply)
		if now.shortage != "" && now.shortage != was.shortage {
			report(game.AboutSupply, now.shortage, shortageFactor)
		}
	}
	return news
}

func (w *World) rumour(d dice.Dice) game.Fact {
	factor := d.Factor(1.3, 2.5)
	if d.Chance(0.5) {
		factor = 1 / factor
	}
	return dice.Pick(d, []game.Fact{
		story(game.AboutCustomers, "", factor),
		story(game.AboutCustomers, "", d.Between(2, 5)),
		story(game.AboutBudgets, "", factor),
		story(game.AboutPrestige, "", factor),
		story(game.AboutSupply, "", factor),
		story(game.AboutSupply, dice.Pick(d, w.Catalogue.Ingredients()), shortageFactor),
		story(game.AboutBids, "", 10),
	})
}

var storyKinds = map[game.Subject]game.FactKind{
	game.AboutCustomers: game.DemandShift,
	game.AboutBudgets:   game.PricingSignal,
	game.AboutPrestige:  game.NewsEvent,
	game.AboutSupply:    game.MarketTrend,
	game.AboutBids:      game.Regulation,
}

// story rounds the factor as a journalist would: a rise to a half, a fall to
// a twentieth.
func story(subject game.Subject, ingredient string, factor float64) game.Fact {
	rounded := min(10, math.Round(factor*2)/2)
	if factor < 1 {
		rounded = max(0.1, math.Round(factor*20)/20)
	}
	return game.Fact{Kind: storyKinds[subject], Subject: subject, Ingredient: ingredient, Factor: rounded, Confidence: newsConfidence}
}
