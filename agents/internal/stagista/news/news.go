// Package news reads the blog's news into facts by rules, in Italian and English.
// It does no I/O.
//
// A sentence's words are looked up in a lexicon (terms.go) and cut into clauses
// (clauses.go). In each clause, the words that say up or down are combined
// (signs.go) and attached to what they speak of (topics.go), which gives its
// claims (claims.go). A wrong fact is worse than none, so a clause that is
// negated, doubtful or at odds with itself gives nothing.
package news

import (
	"cmp"
	"slices"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// The bounds of a fact.
const (
	LeastFactor = 0.1
	MostFactor  = 10
	// MostConfidence is for a claim with a figure. However sure an article sounds, it may be false.
	MostConfidence = 0.6
	// VagueConfidence is for a claim with none.
	VagueConfidence = MostConfidence / 2
)

// What a rise and a fall are taken for when no figure is given.
const vagueRise, vagueFall = 1.5, 0.65

// subjects are the quantities that news can move, with the kind of fact that each makes.
var subjects = []struct {
	subject game.Subject
	kind    game.FactKind
}{
	{game.AboutCustomers, game.DemandShift}, {game.AboutBudgets, game.PricingSignal}, {game.AboutPrestige, game.NewsEvent},
	{game.AboutSupply, game.MarketTrend}, {game.AboutBids, game.Regulation},
}

// Read returns the facts that a text states, those with a figure first.
func Read(text string, catalogue *game.Catalogue) []game.Fact {
	var facts []game.Fact
	settled := 0 // where the previous sentence's facts begin, since the next one may deny them
	for _, sentence := range newTagger(catalogue).sentences(text) {
		claims, deniesLast := readSentence(sentence)
		if deniesLast {
			facts = facts[:settled]
		}
		settled = len(facts)
		for _, c := range claims {
			facts = append(facts, c.fact())
		}
	}
	slices.SortStableFunc(facts, func(a, b game.Fact) int { return cmp.Compare(b.Confidence, a.Confidence) })
	// "Shortage!" over a story about one ingredient is not about all of them.
	return slices.DeleteFunc(slices.Clone(facts), func(headline game.Fact) bool {
		return headline.Ingredient == "" && headline.Confidence == VagueConfidence &&
			slices.ContainsFunc(facts, func(fact game.Fact) bool { return fact.Subject == headline.Subject && fact.Ingredient != "" })
	})
}

func (c claim) fact() game.Fact {
	fact := game.Fact{Kind: KindOf(c.subject), Subject: c.subject, Ingredient: c.ingredient, Factor: c.size.factor(c.sign), Confidence: MostConfidence}
	if fact.Factor == 0 {
		fact.Factor, fact.Confidence = map[int]float64{1: vagueRise, -1: vagueFall}[c.sign], VagueConfidence
	}
	return fact
}

// KindOf is the kind of a fact about a subject, or "" for a subject that news cannot move.
func KindOf(subject game.Subject) game.FactKind {
	for _, s := range subjects {
		if s.subject == subject {
			return s.kind
		}
	}
	return ""
}

// HasFigure reports whether a text holds a number, a fraction or a multiple.
func HasFigure(text string) bool {
	return strings.ContainsAny(text, "0123456789") || clause(lookUp(splitWords(text))).has(figure)
}
