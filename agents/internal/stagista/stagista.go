// Package stagista reads the blog's articles: news by rules and then with a model,
// and biographies by rules alone. The model has no tools, and only what passes
// the checks here travels on.
package stagista

import (
	"context"
	_ "embed"
	"errors"
	"fmt"

	"github.com/brigata-di-cucina/cucina/agents/internal/agent"
	"github.com/brigata-di-cucina/cucina/intel"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// Soul is the built-in system prompt.
//
//go:embed soul.md
var Soul string

const summaryBytes = 240

// Stagista is an intel.Extractor. The blog reader calls it, so it has no mailbox.
type Stagista struct {
	agent.Base
	Model *llm.Client
	Soul  func() string
}

// HasModel reports whether Read can be called.
func (s Stagista) HasModel() bool { return s.Model.EnabledFor(game.Stagista) }

// Skim reads an article by rules.
func (s Stagista) Skim(article intel.Article) intel.Reading {
	if article.Kind == record.BlogBio {
		return intel.Reading{Summary: llm.Clip(article.Title, summaryBytes), Profile: readBio(article.Text)}
	}
	return s.newsReading(article, skimNews(wholeText(article), s.Board.View().Catalogue), game.FromRules)
}

// Read has the model read news. Biographies are not worth its tokens: there are
// hundreds of them, and no profile has been seen to change what a turn earns.
func (s Stagista) Read(ctx context.Context, article intel.Article) (intel.Reading, error) {
	if article.Kind == record.BlogBio {
		return s.Skim(article), nil
	}
	facts, err := s.askModel(ctx, wholeText(article))
	switch {
	case errors.Is(err, llm.ErrBudget) || errors.Is(err, llm.ErrUnavailable) || errors.Is(err, llm.ErrOff):
		return intel.Reading{}, fmt.Errorf("%w: %w", intel.ErrReadLater, err)
	case err == nil:
		return s.newsReading(article, facts, game.FromModel), nil
	case ctx.Err() == nil:
		s.Decided("read_news", game.FromFallback, "the rules' reading stands: "+llm.Clip(err.Error(), summaryBytes))
	}
	if errors.Is(err, llm.ErrBadReply) {
		err = fmt.Errorf("%w: %w", intel.ErrUnreadable, err)
	}
	return intel.Reading{}, err
}

// newsReading also records the step. Biographies get none, since hundreds of
// them would bury a turn's other steps.
func (s Stagista) newsReading(article intel.Article, facts []game.Fact, source game.Source) intel.Reading {
	reading := intel.Reading{Summary: llm.Clip(article.Title, summaryBytes), Facts: facts}
	s.Decided("read_news", source, fmt.Sprintf("facts found in %q: %d", reading.Summary, len(facts)))
	return reading
}

func wholeText(article intel.Article) string { return article.Title + "\n" + article.Text }
