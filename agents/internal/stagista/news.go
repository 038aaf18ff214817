package stagista

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/brigata-di-cucina/cucina/agents/internal/stagista/news"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/llm/grounding"
)

const (
	maxFacts = 8
	// vagueLimit is the most by which an article with no figure in it can move anything.
	vagueLimit = 2
)

// askModel has the model read a post. Its reading replaces that of the rules, and so can correct it.
func (s Stagista) askModel(ctx context.Context, text string) ([]game.Fact, error) {
	var answer modelAnswer
	if err := s.Model.JSON(ctx, game.Stagista, s.Soul(), "Read this NEWS into JSON.\n"+llm.Quote(text), &answer); err != nil {
		return nil, err
	}
	facts, err := answer.checked(text, s.Board.View().Catalogue)
	return orTopics(facts, text), err
}

func skimNews(text string, catalogue *game.Catalogue) []game.Fact {
	return orTopics(distinct(news.Read(text, catalogue)), text)
}

// topics is the kinds of news that move no quantity, by their keywords.
var topics = []struct {
	kind  game.FactKind
	words *regexp.Regexp
}{
	{game.Regulation, wordsPattern("decree*", "regulat*", "bans?", "decret*", "regolament*", "diviet*")},
	{game.NewsEvent, wordsPattern("festival*", "celebrat*", "fest[ae]", "sagr[ae]", "fier[ae]")},
	{game.StrategyHint, wordsPattern("advi[cs]e*", "tips?", "recommend*", "strateg*", "consigl*")},
}

// orTopics files a post that has no facts under its kinds of news.
func orTopics(facts []game.Fact, text string) []game.Fact {
	if len(facts) > 0 {
		return facts
	}
	for _, topic := range topics {
		if topic.words.MatchString(game.Fold(text)) {
			facts = append(facts, game.Fact{Kind: topic.kind, Subject: game.AboutNothing, Factor: 1, Confidence: news.VagueConfidence})
		}
	}
	return facts
}

// modelAnswer is the JSON that soul.md asks for.
type modelAnswer struct {
	Facts []claim `json:"facts"`
}

type claim struct {
	Quote      string   `json:"quote"`
	Subject    string   `json:"subject"`
	Ingredient string   `json:"ingredient"`
	Factor     float64  `json:"factor"`
	Confidence *float64 `json:"confidence"`
}

// checked drops the claims that fail their checks. It is an error if that leaves
// no fact, since the answer would then pass for one that found nothing.
func (a modelAnswer) checked(text string, catalogue *game.Catalogue) (facts []game.Fact, err error) {
	if a.Facts == nil {
		return nil, fmt.Errorf(`%w: it has no "facts"`, llm.ErrBadReply)
	}
	for _, claim := range a.Facts {
		if claim.Factor == 1 || game.Subject(game.Fold(claim.Subject)) == game.AboutNothing {
			continue
		}
		fact, fault := claim.checked(text, catalogue)
		if err = cmp.Or(err, fault); fault == nil {
			facts = append(facts, fact)
		}
	}
	if len(facts) == 0 && err != nil {
		return nil, fmt.Errorf("%w: %w", llm.ErrBadReply, err)
	}
	return distinct(facts), nil
}

func (c claim) checked(text string, catalogue *game.Catalogue) (game.Fact, error) {
	fact := game.Fact{Subject: game.Subject(game.Fold(c.Subject))}
	switch fact.Kind = news.KindOf(fact.Subject); {
	case fact.Kind == "":
		return fact, fmt.Errorf("%.60q is not a subject", c.Subject)
	case len(grounding.Words(c.Quote)) < 2 || !grounding.Quotes(text, c.Quote):
		return fact, fmt.Errorf("its quote %.60q is not in the article", c.Quote)
	case c.Factor <= 0:
		return fact, errors.New("its factor is not above 0")
	case news.HasFigure(text):
		fact.Factor, fact.Confidence = min(max(c.Factor, news.LeastFactor), news.MostFactor), news.MostConfidence
	default:
		fact.Factor, fact.Confidence = min(max(c.Factor, 1.0/vagueLimit), vagueLimit), news.VagueConfidence
	}
	if c.Confidence != nil {
		fact.Confidence = min(max(*c.Confidence, 0), fact.Confidence)
	}
	if c.Ingredient != "" && (fact.Subject == game.AboutSupply || fact.Subject == game.AboutBids) {
		var known bool
		// Leaving the name out instead would make it a claim about every ingredient.
		if fact.Ingredient, known = catalogue.Ingredient(c.Ingredient); !known {
			return fact, fmt.Errorf("%.60q is not an ingredient", c.Ingredient)
		}
	}
	return fact, nil
}

// distinct keeps the first fact about each thing, so that an article gains no
// weight by repeating itself.
func distinct(all []game.Fact) (facts []game.Fact) {
	for _, fact := range all {
		repeated := slices.ContainsFunc(facts, func(kept game.Fact) bool { return kept.Subject == fact.Subject && kept.Ingredient == fact.Ingredient })
		if !repeated && len(facts) < maxFacts {
			facts = append(facts, fact)
		}
	}
	return facts
}
