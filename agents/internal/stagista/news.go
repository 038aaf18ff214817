package stagista

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/brigata-di-cucina/cucina/agents/internal/stagista/news"
	"github.com/brigata-di-cucina/cucina/intel"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
)

var (
	kinds = []game.FactKind{
		game.MarketTrend, game.PricingSignal, game.DemandShift, game.NewsEvent, game.StrategyHint, game.Regulation,
	}
	subjects = []game.Subject{
		game.AboutNothing, game.AboutCustomers, game.AboutBudgets, game.AboutPrestige, game.AboutSupply, game.AboutBids,
	}
)

// readNews holds the model's facts to the article, and keeps those that the rules
// read and the model missed. A weak model would otherwise erase true news.
func (s Stagista) readNews(ctx context.Context, prompt string, article intel.Article) (intel.Reading, game.Source, error) {
	facts, err := s.askForFacts(ctx, prompt)
	if err != nil {
		return intel.Reading{}, game.FromFallback, err
	}
	text, catalogue := wholeText(article), s.Board.View().Catalogue
	for i, fact := range facts {
		facts[i] = news.Ground(fact, text, catalogue)
	}
	missed := distinct(slices.DeleteFunc(news.Read(text, catalogue), func(read game.Fact) bool {
		return slices.ContainsFunc(facts, func(fact game.Fact) bool { return fact.Confidence > 0 && sameThing(fact, read) })
	}))
	source := game.FromModel
	if len(missed) > 0 {
		source, facts = game.FromFallback, append(facts[:min(len(facts), maxFacts-len(missed))], missed...)
	}
	reading := intel.Reading{Summary: llm.Clip(article.Title, summaryBytes), Facts: facts}
	s.recordNews(source, reading)
	return reading, source, nil
}

func (s Stagista) askForFacts(ctx context.Context, prompt string) (facts []game.Fact, err error) {
	var answer struct{ Facts []game.Fact }
	if err := s.Model.JSON(ctx, game.Stagista, s.Soul(), prompt, &answer); err != nil {
		return nil, err
	}
	if answer.Facts == nil {
		return nil, fmt.Errorf(`%w: it has no "facts"`, llm.ErrBadReply)
	}
	var fault error
	for _, claim := range answer.Facts {
		fact, err := checkFact(claim, s.Board.View().Catalogue)
		if fault = cmp.Or(fault, err); err == nil {
			facts = append(facts, fact)
		}
	}
	if len(facts) == 0 && fault != nil {
		return nil, fmt.Errorf("%w: %w", llm.ErrBadReply, fault)
	}
	return distinct(facts), nil
}

func checkFact(claim game.Fact, catalogue *game.Catalogue) (game.Fact, error) {
	fact := game.Fact{
		Factor:     min(max(claim.Factor, news.LeastFactor), news.MostFactor),
		Confidence: min(claim.Confidence, news.MostConfidence),
	}
	err := errors.Join(pick(&fact.Kind, claim.Kind, kinds), pick(&fact.Subject, claim.Subject, subjects))
	switch {
	case err != nil:
		return fact, err
	case claim.Confidence < 0 || claim.Confidence > 1:
		return fact, fmt.Errorf("a confidence of %g is not from 0 to 1", claim.Confidence)
	case fact.Subject == game.AboutNothing:
		fact.Factor = 1
	case claim.Factor <= 0:
		return fact, fmt.Errorf("a factor of %g is not above 0", claim.Factor)
	}
	if claim.Ingredient != "" {
		var known bool
		// Leaving the name out instead would make it a claim about every ingredient.
		if fact.Ingredient, known = catalogue.Ingredient(claim.Ingredient); !known {
			return fact, fmt.Errorf("%q is not an ingredient", llm.Clip(claim.Ingredient, 60))
		}
	}
	return fact, nil
}

// distinct keeps the first claim about each thing, so that an article
// gains no weight by repeating itself.
func distinct(claims []game.Fact) []game.Fact {
	var facts []game.Fact
	for _, claim := range claims {
		repeated := slices.ContainsFunc(facts, func(fact game.Fact) bool { return sameThing(fact, claim) })
		if !repeated && len(facts) < maxFacts {
			facts = append(facts, claim)
		}
	}
	return facts
}

func sameThing(a, b game.Fact) bool {
	return a.Subject == b.Subject && a.Ingredient == b.Ingredient && (a.Subject != game.AboutNothing || a.Kind == b.Kind)
}

// recordNews leaves bios out: hundreds of them would bury a turn's other steps.
func (s Stagista) recordNews(source game.Source, reading intel.Reading) {
	s.Decided("read_news", source, fmt.Sprintf("facts found in %q: %d", reading.Summary, len(reading.Facts)))
}
