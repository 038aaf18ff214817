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
	"math"
	"slices"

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
	return readFacts(newTagger(catalogue).sentences(text))
}

func readFacts(sentences [][]term) []game.Fact {
	var facts []game.Fact
	settled := 0 // facts before this are not the last sentence's
	for _, sentence := range sentences {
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
	fact := game.Fact{Subject: c.subject, Ingredient: c.ingredient, Factor: c.size.factor(c.sign), Confidence: MostConfidence}
	if fact.Factor == 0 {
		fact.Factor, fact.Confidence = map[int]float64{1: vagueRise, -1: vagueFall}[c.sign], VagueConfidence
	}
	for _, s := range subjects {
		if s.subject == c.subject {
			fact.Kind = s.kind
		}
	}
	return fact
}

// Ground holds a model's fact to the text's own words. Facts move the plan, so a
// model that an article has talked into inventing one would cost real money.
// The fact takes the nearest size that the text gives in its direction. One that
// the text does not bear out gets a confidence of 0, which the engine ignores.
func Ground(fact game.Fact, text string, catalogue *game.Catalogue) game.Fact {
	if fact.Subject == game.AboutNothing {
		return fact
	}
	sentences := newTagger(catalogue).sentences(text)
	evidence := slices.DeleteFunc(readFacts(sentences), func(read game.Fact) bool {
		return read.Subject != fact.Subject || read.Ingredient != fact.Ingredient
	})
	if len(evidence) == 0 {
		evidence = looseEvidence(fact, sentences)
	}
	grounded, nearest := fact, math.Inf(1)
	grounded.Confidence = 0
	for _, said := range evidence {
		if distance := math.Abs(math.Log(said.Factor / fact.Factor)); direction(said.Factor) == direction(fact.Factor) && distance < nearest {
			nearest, grounded.Factor, grounded.Confidence = distance, said.Factor, min(fact.Confidence, said.Confidence)
		}
	}
	return grounded
}

// looseEvidence is what a model may connect with its subject where the rules
// would not: a rise or a fall in a sentence that names it, or a figure anywhere.
func looseEvidence(fact game.Fact, sentences [][]term) (evidence []game.Fact) {
	names := func(sentence []term) bool {
		return slices.ContainsFunc(sentence, func(t term) bool {
			return t.ingredient == fact.Ingredient && (t.ingredient != "" || t.subject == fact.Subject)
		})
	}
	if !slices.ContainsFunc(sentences, names) {
		return nil
	}
	for _, sentence := range sentences {
		if clause(sentence).has(doubt, negation, denial, past, steady) {
			continue
		}
		var votes []vote
		for _, t := range sentence {
			if t.isSigned() && !t.is(presence) || t.is(figure) {
				votes = append(votes, vote{t.sign, t.strength(), t.size})
			}
		}
		agreed := agree(votes)
		// Nearly any text has a "more" or a "less" in it somewhere.
		if agreed.sign != 0 && (names(sentence) || agreed.size.factor(agreed.sign) != 0) {
			evidence = append(evidence, claim{sign: agreed.sign, size: agreed.size}.fact())
		}
	}
	return evidence
}
