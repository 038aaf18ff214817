package agents

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/brigata-di-cucina/cucina/intel"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

const (
	stagistaMaxFacts     = 8
	stagistaSummaryBytes = 240
	stagistaLeastFactor  = 0.1
	stagistaMostFactor   = 10
	// stagistaConfidence is the most that a claim gets. However sure an article
	// sounds, or makes the model sound, it may be false.
	stagistaConfidence = 0.6
)

var (
	stagistaKinds = []game.FactKind{
		game.MarketTrend, game.PricingSignal, game.DemandShift, game.NewsEvent, game.StrategyHint, game.Regulation,
	}
	stagistaSubjects = []game.Subject{
		game.AboutNothing, game.AboutCustomers, game.AboutBudgets, game.AboutPrestige, game.AboutSupply, game.AboutBids,
	}
	stagistaArchetypes = []game.Archetype{"", game.Explorer, game.Astrobaron, game.Sage, game.Family}
	stagistaLevels     = []game.Level{"", game.Low, game.Medium, game.High}
)

// stagista reads the blog's articles. Its model has no tools, and only what
// passes the checks here travels on.
type stagista struct{ member }

// NewStagista returns the extractor for the blog reader.
func NewStagista(kitchen *Kitchen) intel.Extractor {
	return stagista{member{Kitchen: kitchen, agent: game.Stagista}}
}

func (s stagista) HasModel() bool { return s.Model.Enabled() }

func (s stagista) Skim(article intel.Article) intel.Reading {
	reading := intel.Reading{Summary: llm.Clip(article.Title, stagistaSummaryBytes)}
	if article.Kind == store.BlogBio {
		reading.Profile = stagistaSkimBio(article.Text)
		return reading
	}
	reading.Facts = stagistaDistinct(stagistaSkimNews(article, s.Board.View().Catalogue))
	s.recordNews(game.FromRules, reading)
	return reading
}

func (s stagista) Read(ctx context.Context, article intel.Article) (reading intel.Reading, err error) {
	prompt := fmt.Sprintf("Read this %s into JSON.\n%s", strings.ToUpper(string(article.Kind)), llm.Quote(article.Title+"\n"+article.Text))
	if article.Kind == store.BlogBio {
		reading, err = s.readBio(llm.Backlog(ctx), prompt)
	} else {
		reading, err = s.readNews(ctx, prompt, article)
	}
	if errors.Is(err, llm.ErrBudget) || errors.Is(err, llm.ErrUnavailable) || errors.Is(err, llm.ErrOff) {
		return intel.Reading{}, fmt.Errorf("%w: %w", intel.ErrReadLater, err)
	}
	return reading, err
}

func (s stagista) readNews(ctx context.Context, prompt string, article intel.Article) (intel.Reading, error) {
	var answer struct{ Facts []game.Fact }
	if err := s.Model.JSON(ctx, game.Stagista, s.Souls.Get(game.Stagista), prompt, &answer); err != nil {
		return intel.Reading{}, err
	}
	if answer.Facts == nil {
		return intel.Reading{}, fmt.Errorf(`%w: it has no "facts"`, llm.ErrBadReply)
	}
	var facts []game.Fact
	var fault error
	for _, claim := range answer.Facts {
		fact, err := stagistaCheckFact(claim, s.Board.View().Catalogue)
		if fault = cmp.Or(fault, err); err == nil {
			facts = append(facts, fact)
		}
	}
	if len(facts) == 0 && fault != nil {
		return intel.Reading{}, fmt.Errorf("%w: %w", llm.ErrBadReply, fault)
	}
	reading := intel.Reading{Summary: llm.Clip(article.Title, stagistaSummaryBytes)}
	for _, fact := range stagistaDistinct(facts) {
		reading.Facts = append(reading.Facts, stagistaGround(fact, article))
	}
	s.recordNews(game.FromModel, reading)
	return reading, nil
}

func stagistaCheckFact(claim game.Fact, catalogue *game.Catalogue) (game.Fact, error) {
	fact := game.Fact{
		Factor:     min(max(claim.Factor, stagistaLeastFactor), stagistaMostFactor),
		Confidence: min(claim.Confidence, stagistaConfidence),
	}
	err := errors.Join(stagistaPick(&fact.Kind, claim.Kind, stagistaKinds), stagistaPick(&fact.Subject, claim.Subject, stagistaSubjects))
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

// stagistaDistinct keeps the first claim about each thing, so that an article
// gains no weight by repeating itself.
func stagistaDistinct(claims []game.Fact) []game.Fact {
	var facts []game.Fact
	for _, claim := range claims {
		repeated := slices.ContainsFunc(facts, func(fact game.Fact) bool {
			return fact.Subject == claim.Subject && fact.Ingredient == claim.Ingredient && (fact.Subject != game.AboutNothing || fact.Kind == claim.Kind)
		})
		if !repeated && len(facts) < stagistaMaxFacts {
			facts = append(facts, claim)
		}
	}
	return facts
}

func (s stagista) readBio(ctx context.Context, prompt string) (intel.Reading, error) {
	var answer struct {
		game.Profile
		Summary string `json:"summary"`
	}
	if err := s.Model.JSON(ctx, game.Stagista, s.Souls.Get(game.Stagista), prompt, &answer); err != nil {
		return intel.Reading{}, err
	}
	var profile game.Profile
	err := errors.Join(
		stagistaPick(&profile.Archetype, answer.Archetype, stagistaArchetypes),
		stagistaPick(&profile.SpeedPreference, answer.SpeedPreference, stagistaLevels),
		stagistaPick(&profile.PriceSensitivity, answer.PriceSensitivity, stagistaLevels),
		stagistaPick(&profile.QualityExpectation, answer.QualityExpectation, stagistaLevels),
		stagistaPick(&profile.RarityPreference, answer.RarityPreference, stagistaLevels),
		stagistaPick(&profile.CulturalDepth, answer.CulturalDepth, stagistaLevels),
	)
	if err == nil && profile == (game.Profile{}) {
		err = errors.New("it has no profile")
	}
	if err != nil {
		return intel.Reading{}, fmt.Errorf("%w: %w", llm.ErrBadReply, err)
	}
	return intel.Reading{Profile: profile, Summary: llm.Clip(answer.Summary, stagistaSummaryBytes)}, nil
}

// stagistaPick stores the allowed value that the model meant, in our spelling.
func stagistaPick[T ~string](into *T, said T, allowed []T) error {
	for _, value := range allowed {
		if game.Fold(string(value)) == game.Fold(string(said)) {
			*into = value
			return nil
		}
	}
	return fmt.Errorf("%q is not one of %q", llm.Clip(string(said), 60), allowed)
}

// recordNews leaves bios out: hundreds of them would bury a turn's other steps.
func (s stagista) recordNews(source game.Source, reading intel.Reading) {
	s.decided("read_news", source, fmt.Sprintf("facts found in %q: %d", reading.Summary, len(reading.Facts)))
}
