// Package stagista reads the blog's articles. Its model has no tools, and only
// what passes the checks here travels on.
package stagista

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/brigata-di-cucina/cucina/agents/internal/agent"
	"github.com/brigata-di-cucina/cucina/intel"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/news"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

// Soul is the built-in system prompt.
//
//go:embed soul.md
var Soul string

const (
	maxFacts     = 8
	summaryBytes = 240
)

var (
	kinds = []game.FactKind{
		game.MarketTrend, game.PricingSignal, game.DemandShift, game.NewsEvent, game.StrategyHint, game.Regulation,
	}
	subjects = []game.Subject{
		game.AboutNothing, game.AboutCustomers, game.AboutBudgets, game.AboutPrestige, game.AboutSupply, game.AboutBids,
	}
	archetypes = []game.Archetype{"", game.Explorer, game.Astrobaron, game.Sage, game.Family}
	levels     = []game.Level{"", game.Low, game.Medium, game.High}
)

// Stagista is an intel.Extractor. The blog reader calls it, so it has no mailbox.
type Stagista struct {
	agent.Base
	Model *llm.Client
	Soul  func() string
}

func (s Stagista) HasModel() bool { return s.Model.Enabled() }

func (s Stagista) Skim(article intel.Article) intel.Reading {
	reading := intel.Reading{Summary: llm.Clip(article.Title, summaryBytes)}
	if article.Kind == store.BlogBio {
		reading.Profile = skimBio(article.Text)
		return reading
	}
	reading.Facts = distinct(skimNews(article, s.Board.View().Catalogue))
	s.recordNews(game.FromRules, reading)
	return reading
}

func (s Stagista) Read(ctx context.Context, article intel.Article) (reading intel.Reading, err error) {
	prompt := fmt.Sprintf("Read this %s into JSON.\n%s", strings.ToUpper(string(article.Kind)), llm.Quote(wholeText(article)))
	if article.Kind == store.BlogBio {
		reading, err = s.readBio(llm.Backlog(ctx), prompt)
	} else {
		reading, err = s.readNews(ctx, prompt, article)
	}
	if errors.Is(err, llm.ErrBudget) || errors.Is(err, llm.ErrUnavailable) || errors.Is(err, llm.ErrOff) {
		return intel.Reading{}, fmt.Errorf("%w: %w", intel.ErrReadLater, err)
	}
	if err != nil && article.Kind == store.BlogNews && ctx.Err() == nil {
		s.Decided("read_news", game.FromFallback, "the rules' reading stands: "+llm.Clip(err.Error(), summaryBytes))
	}
	return reading, err
}

func (s Stagista) readNews(ctx context.Context, prompt string, article intel.Article) (intel.Reading, error) {
	var answer struct{ Facts []game.Fact }
	if err := s.Model.JSON(ctx, game.Stagista, s.Soul(), prompt, &answer); err != nil {
		return intel.Reading{}, err
	}
	if answer.Facts == nil {
		return intel.Reading{}, fmt.Errorf(`%w: it has no "facts"`, llm.ErrBadReply)
	}
	var facts []game.Fact
	var fault error
	for _, claim := range answer.Facts {
		fact, err := checkFact(claim, s.Board.View().Catalogue)
		if fault = cmp.Or(fault, err); err == nil {
			facts = append(facts, fact)
		}
	}
	if len(facts) == 0 && fault != nil {
		return intel.Reading{}, fmt.Errorf("%w: %w", llm.ErrBadReply, fault)
	}
	reading := intel.Reading{Summary: llm.Clip(article.Title, summaryBytes)}
	for _, fact := range distinct(facts) {
		reading.Facts = append(reading.Facts, news.Ground(fact, wholeText(article), s.Board.View().Catalogue))
	}
	s.recordNews(game.FromModel, reading)
	return reading, nil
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
		repeated := slices.ContainsFunc(facts, func(fact game.Fact) bool {
			return fact.Subject == claim.Subject && fact.Ingredient == claim.Ingredient && (fact.Subject != game.AboutNothing || fact.Kind == claim.Kind)
		})
		if !repeated && len(facts) < maxFacts {
			facts = append(facts, claim)
		}
	}
	return facts
}

func (s Stagista) readBio(ctx context.Context, prompt string) (intel.Reading, error) {
	var answer struct {
		game.Profile
		Summary string `json:"summary"`
	}
	if err := s.Model.JSON(ctx, game.Stagista, s.Soul(), prompt, &answer); err != nil {
		return intel.Reading{}, err
	}
	var profile game.Profile
	err := errors.Join(
		pick(&profile.Archetype, answer.Archetype, archetypes),
		pick(&profile.SpeedPreference, answer.SpeedPreference, levels),
		pick(&profile.PriceSensitivity, answer.PriceSensitivity, levels),
		pick(&profile.QualityExpectation, answer.QualityExpectation, levels),
		pick(&profile.RarityPreference, answer.RarityPreference, levels),
		pick(&profile.CulturalDepth, answer.CulturalDepth, levels),
	)
	if err == nil && profile == (game.Profile{}) {
		err = errors.New("it has no profile")
	}
	if err != nil {
		return intel.Reading{}, fmt.Errorf("%w: %w", llm.ErrBadReply, err)
	}
	return intel.Reading{Profile: profile, Summary: llm.Clip(answer.Summary, summaryBytes)}, nil
}

// pick stores the allowed value that the model meant, in our spelling.
func pick[T ~string](into *T, said T, allowed []T) error {
	for _, value := range allowed {
		if game.Fold(string(value)) == game.Fold(string(said)) {
			*into = value
			return nil
		}
	}
	return fmt.Errorf("%q is not one of %q", llm.Clip(string(said), 60), allowed)
}

// recordNews leaves bios out: hundreds of them would bury a turn's other steps.
func (s Stagista) recordNews(source game.Source, reading intel.Reading) {
	s.Decided("read_news", source, fmt.Sprintf("facts found in %q: %d", reading.Summary, len(reading.Facts)))
}
