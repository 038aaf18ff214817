package stagista

import (
	"regexp"
	"strings"

	"github.com/brigata-di-cucina/cucina/agents/internal/stagista/news"
	"github.com/brigata-di-cucina/cucina/intel"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// wordsPattern matches any of the given patterns as whole words. In them, *
// stands for the rest of a word.
func wordsPattern(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile(`\b(?:` + strings.ReplaceAll(strings.Join(patterns, "|"), "*", `\w*`) + `)\b`)
}

// asides is news that moves no quantity.
var asides = []struct {
	kind  game.FactKind
	words *regexp.Regexp
}{
	{game.Regulation, wordsPattern("decree*", "regulat*", "bans?", "decret*", "regolament*", "diviet*")},
	{game.NewsEvent, wordsPattern("festival*", "celebrat*", "fest[ae]", "sagr[ae]", "fier[ae]")},
	{game.StrategyHint, wordsPattern("advi[cs]e*", "tips?", "recommend*", "strateg*", "consigl*")},
}

// skimNews reads an article by rules. One that moves no quantity is filed by its kind.
func skimNews(article intel.Article, catalogue *game.Catalogue) []game.Fact {
	facts := news.Read(wholeText(article), catalogue)
	if len(facts) > 0 {
		return facts
	}
	for _, aside := range asides {
		if aside.words.MatchString(game.Fold(wholeText(article))) {
			facts = append(facts, game.Fact{Kind: aside.kind, Subject: game.AboutNothing, Factor: 1, Confidence: news.VagueConfidence})
		}
	}
	return facts
}

func wholeText(article intel.Article) string { return article.Title + "\n" + article.Text }
