package stagista

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/brigata-di-cucina/cucina/intel"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// The keyword reading works on folded text, in English and Italian.

// wordsPattern matches any of the given patterns as whole words. In them, *
// stands for the rest of a word.
func wordsPattern(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile(`\b(?:` + strings.ReplaceAll(strings.Join(patterns, "|"), "*", `\w*`) + `)\b`)
}

const (
	// What a rise and a fall are taken for when no figure is given.
	vagueRise, vagueFall = 1.5, 0.65
	vagueConfidence      = maxConfidence / 2
)

// topics goes from the most telling words to the least: a sentence on
// budgets is likely to mention customers too.
var topics = []struct {
	subject game.Subject
	kind    game.FactKind
	words   *regexp.Regexp
}{
	{game.AboutBids, game.Regulation, wordsPattern("bids?", "bidding", "offert[ae]", "base d'asta")},
	{game.AboutSupply, game.MarketTrend, wordsPattern("suppl*", "shortage*", "scarc*", "harvest*", "glut", "carenz*", "scars*", "penuria", "scorte", "raccolt[oi]", "fornitur*")},
	{game.AboutPrestige, game.NewsEvent, wordsPattern("prestig*")},
	{game.AboutBudgets, game.PricingSignal, wordsPattern("budget*", "spend*", "wallet*", "purse*", "(?:willing|ready) to pay", "portafogl*", "spesa", "dispost[ieoa] a pagare")},
	{game.AboutCustomers, game.DemandShift, wordsPattern("customer*", "diners?", "visitor*", "guests?", "crowd*", "influx", "client[ei]*", "visitator*", "avventor*", "afflu*", "folla")},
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

var (
	sentenceEnd = regexp.MustCompile(`[.!?;](?:\s|$)|\n`)
	riseWords   = wordsPattern("ris(?:e[sn]?|ing)", "rose", "rais*", "up", "more", "grow*", "increas*", "surg*", "boom*", "influx", "glut", "favou?r*", "minimum",
		"aument*", "cresc*", "piu", "rialz*", "sal(?:e|ir)*", "afflusso", "abbondan*", "favor*", "premi*", "minim[aeio]")
	fallWords = wordsPattern("fall*", "fell", "drop*", "down", "less", "fewer", "cuts?", "shr[iau]nk*", "declin*", "shortage*", "scarc*",
		"cal(?:o|a|ano|er\\w+)", "dimin*", "meno", "croll*", "ridu*", "ridott*", "scend*", "carenz*", "scars*", "penuria")
	denial         = wordsPattern("no", "not", "never", "denie[sd]", "unchanged", "non", "nessun*", "smenti*", "invariat*")
	timesPattern   = regexp.MustCompile(`\b(\d+(?:[.,]\d+)?|[a-z]+)(?: times| volte|-?fold)\b|\b(\d+(?:[.,]\d+)?) ?(?:x\b|×)`)
	percentPattern = regexp.MustCompile(`(\b(?:to|at|only|just|al|solo il) )?(\d+(?:[.,]\d+)?) ?(?:%|per ?cento?\b)( of\b)?`)

	numbers = map[string]float64{
		"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10,
		"due": 2, "tre": 3, "quattro": 4, "cinque": 5, "sei": 6, "sette": 7, "otto": 8, "nove": 9, "dieci": 10,
	}
	multiplesOf = []struct {
		factor float64
		words  *regexp.Regexp
	}{
		{2, wordsPattern("doubl*", "twice", "doppio", "raddoppi*")},
		{3, wordsPattern("tripl*")},
		{4, wordsPattern("quadrupl*")},
		{5, wordsPattern("quintupl*")},
		{0.5, wordsPattern("half", "halv*", "meta", "dimezz*")},
		{0.25, wordsPattern("a quarter", "un quarto")},
	}
)

// skimNews makes a claim of each sentence that names a quantity and
// says which way it moves. Claims with a figure come first.
func skimNews(article intel.Article, catalogue *game.Catalogue) []game.Fact {
	var facts []game.Fact
	for _, sentence := range sentencesOf(article) {
		if fact, ok := skimSentence(sentence, catalogue); ok {
			facts = append(facts, fact)
		}
	}
	slices.SortStableFunc(facts, func(a, b game.Fact) int { return cmp.Compare(b.Confidence, a.Confidence) })
	if len(facts) > 0 {
		// "Shortage!" over a story about one ingredient is not about all of them.
		return slices.DeleteFunc(slices.Clone(facts), func(headline game.Fact) bool {
			return headline.Ingredient == "" && headline.Confidence == vagueConfidence &&
				slices.ContainsFunc(facts, func(fact game.Fact) bool { return fact.Subject == headline.Subject && fact.Ingredient != "" })
		})
	}
	for _, aside := range asides {
		if aside.words.MatchString(game.Fold(article.Title + " " + article.Text)) {
			facts = append(facts, game.Fact{Kind: aside.kind, Subject: game.AboutNothing, Factor: 1, Confidence: vagueConfidence})
		}
	}
	return facts
}

func sentencesOf(article intel.Article) []string {
	sentences := sentenceEnd.Split(article.Title+"\n"+article.Text, -1)
	for i, sentence := range sentences {
		sentences[i] = game.Fold(sentence)
	}
	return sentences
}

func skimSentence(sentence string, catalogue *game.Catalogue) (game.Fact, bool) {
	ingredient := ""
	for _, name := range catalogue.Ingredients() {
		if len(name) > len(ingredient) && strings.Contains(sentence, game.Fold(name)) {
			ingredient = name
		}
	}
	if ingredient != "" {
		sentence = strings.ReplaceAll(sentence, game.Fold(ingredient), "it") // its name may hold a keyword
	}
	factor, confidence := readFactor(sentence)
	if factor == 0 || denial.MatchString(sentence) {
		return game.Fact{}, false
	}
	for _, topic := range topics {
		if topic.words.MatchString(sentence) {
			fact := game.Fact{Kind: topic.kind, Subject: topic.subject, Factor: min(max(factor, leastFactor), mostFactor), Confidence: confidence}
			if topic.subject == game.AboutSupply || topic.subject == game.AboutBids {
				fact.Ingredient = ingredient
			}
			return fact, true
		}
	}
	return game.Fact{}, false
}

// readFactor is the change that a sentence speaks of, or 0 if there is none.
func readFactor(sentence string) (factor, confidence float64) {
	falls := fallWords.MatchString(sentence)
	if factor := readFigure(sentence, falls); factor > 0 {
		return factor, maxConfidence
	}
	switch {
	case falls:
		return vagueFall, vagueConfidence
	case riseWords.MatchString(sentence):
		return vagueRise, vagueConfidence
	}
	return 0, 0
}

func readFigure(sentence string, falls bool) float64 {
	if match := percentPattern.FindStringSubmatch(sentence); match != nil {
		switch percent := readNumber(match[2]); {
		case match[1] != "" || match[3] != "": // "to 40%" and "40% of" name a level, not a change
			return max(percent/100, leastFactor)
		case falls:
			return max((100-percent)/100, leastFactor)
		default:
			return (100 + percent) / 100
		}
	}
	if match := timesPattern.FindStringSubmatch(sentence); match != nil {
		if times := readNumber(match[1] + match[2]); times > 1 && falls {
			return 1 / times
		} else if times > 0 {
			return times
		}
	}
	for _, multiple := range multiplesOf {
		if multiple.words.MatchString(sentence) {
			return multiple.factor
		}
	}
	return 0
}

func readNumber(text string) float64 {
	if number, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64); err == nil && text[0] <= '9' {
		return number
	}
	return numbers[text]
}
