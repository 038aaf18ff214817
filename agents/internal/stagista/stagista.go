// Package stagista reads the blog's articles. Its model has no tools, and only
// what passes the checks here travels on.
package stagista

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strings"

	"github.com/brigata-di-cucina/cucina/agents/internal/agent"
	"github.com/brigata-di-cucina/cucina/intel"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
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

// Stagista is an intel.Extractor. The blog reader calls it, so it has no mailbox.
type Stagista struct {
	agent.Base
	Model *llm.Client
	Soul  func() string
}

// HasModel reports whether Read can be called.
func (s Stagista) HasModel() bool { return s.Model.EnabledFor(s.Name) }

// Skim reads an article by rules.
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

// Read has the model read an article.
func (s Stagista) Read(ctx context.Context, article intel.Article) (intel.Reading, error) {
	reading, _, err := s.read(ctx, article)
	return reading, err
}

// read also says whether the reading is the model's alone.
func (s Stagista) read(ctx context.Context, article intel.Article) (reading intel.Reading, source game.Source, err error) {
	source = game.FromModel
	prompt := fmt.Sprintf("Read this %s into JSON.\n%s", strings.ToUpper(string(article.Kind)), llm.Quote(wholeText(article)))
	if article.Kind == store.BlogBio {
		reading, err = s.readBio(ctx, prompt)
	} else {
		reading, source, err = s.readNews(ctx, prompt, article)
	}
	if errors.Is(err, llm.ErrBudget) || errors.Is(err, llm.ErrUnavailable) || errors.Is(err, llm.ErrOff) {
		return intel.Reading{}, game.FromFallback, fmt.Errorf("%w: %w", intel.ErrReadLater, err)
	}
	if err != nil && article.Kind == store.BlogNews && ctx.Err() == nil {
		s.Decided("read_news", game.FromFallback, "the rules' reading stands: "+llm.Clip(err.Error(), summaryBytes))
	}
	return reading, source, err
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
