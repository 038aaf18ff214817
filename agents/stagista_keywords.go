package agents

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

// stagistaWords matches any of the given patterns as whole words. In them, *
// stands for the rest of a word.
func stagistaWords(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile(`\b(?:` + strings.ReplaceAll(strings.Join(patterns, "|"), "*", `\w*`) + `)\b`)
}

const (
	// What a rise and a fall are taken for when no figure is given.
	stagistaVagueRise, stagistaVagueFall = 1.5, 0.65
	stagistaVagueConfidence              = stagistaConfidence / 2
)

// stagistaTopics goes from the most telling words to the least: a sentence on
// budgets is likely to mention customers too.
var stagistaTopics = []struct {
	subject game.Subject
	kind    game.FactKind
	words   *regexp.Regexp
}{
	{game.AboutBids, game.Regulation, stagistaWords("bids?", "bidding", "offert[ae]", "base d'asta")},
	{game.AboutSupply, game.MarketTrend, stagistaWords("suppl*", "shortage*", "scarc*", "harvest*", "glut", "carenz*", "scars*", "penuria", "scorte", "raccolt[oi]", "fornitur*")},
	{game.AboutPrestige, game.NewsEvent, stagistaWords("prestig*")},
	{game.AboutBudgets, game.PricingSignal, stagistaWords("budget*", "spend*", "wallet*", "purse*", "(?:willing|ready) to pay", "portafogl*", "spesa", "dispost[ieoa] a pagare")},
	{game.AboutCustomers, game.DemandShift, stagistaWords("customer*", "diners?", "visitor*", "guests?", "crowd*", "influx", "client[ei]*", "visitator*", "avventor*", "afflu*", "folla")},
}

// stagistaAsides is news that moves no quantity.
var stagistaAsides = []struct {
	kind  game.FactKind
	words *regexp.Regexp
}{
	{game.Regulation, stagistaWords("decree*", "regulat*", "bans?", "decret*", "regolament*", "diviet*")},
	{game.NewsEvent, stagistaWords("festival*", "celebrat*", "fest[ae]", "sagr[ae]", "fier[ae]")},
	{game.StrategyHint, stagistaWords("advi[cs]e*", "tips?", "recommend*", "strateg*", "consigl*")},
}

var (
	stagistaSentenceEnd = regexp.MustCompile(`[.!?;](?:\s|$)|\n`)
	stagistaRise        = stagistaWords("ris(?:e[sn]?|ing)", "rose", "rais*", "up", "more", "grow*", "increas*", "surg*", "boom*", "influx", "glut", "favou?r*", "minimum",
		"aument*", "cresc*", "piu", "rialz*", "sal(?:e|ir)*", "afflusso", "abbondan*", "favor*", "premi*", "minim[aeio]")
	stagistaFall = stagistaWords("fall*", "fell", "drop*", "down", "less", "fewer", "cuts?", "shr[iau]nk*", "declin*", "shortage*", "scarc*",
		"cal(?:o|a|ano|er\\w+)", "dimin*", "meno", "croll*", "ridu*", "ridott*", "scend*", "carenz*", "scars*", "penuria")
	stagistaDenial  = stagistaWords("no", "not", "never", "denie[sd]", "unchanged", "non", "nessun*", "smenti*", "invariat*")
	stagistaTimes   = regexp.MustCompile(`\b(\d+(?:[.,]\d+)?|[a-z]+)(?: times| volte|-?fold)\b|\b(\d+(?:[.,]\d+)?) ?(?:x\b|×)`)
	stagistaPercent = regexp.MustCompile(`(\b(?:to|at|only|just|al|solo il) )?(\d+(?:[.,]\d+)?) ?(?:%|per ?cento?\b)( of\b)?`)

	stagistaNumbers = map[string]float64{
		"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10,
		"due": 2, "tre": 3, "quattro": 4, "cinque": 5, "sei": 6, "sette": 7, "otto": 8, "nove": 9, "dieci": 10,
	}
	stagistaMultiples = []struct {
		factor float64
		words  *regexp.Regexp
	}{
		{2, stagistaWords("doubl*", "twice", "doppio", "raddoppi*")},
		{3, stagistaWords("tripl*")},
		{4, stagistaWords("quadrupl*")},
		{5, stagistaWords("quintupl*")},
		{0.5, stagistaWords("half", "halv*", "meta", "dimezz*")},
		{0.25, stagistaWords("a quarter", "un quarto")},
	}
)

// stagistaSkimNews makes a claim of each sentence that names a quantity and
// says which way it moves. Claims with a figure come first.
func stagistaSkimNews(article intel.Article, catalogue *game.Catalogue) []game.Fact {
	var facts []game.Fact
	for _, sentence := range stagistaSentences(article) {
		if fact, ok := stagistaSkimSentence(sentence, catalogue); ok {
			facts = append(facts, fact)
		}
	}
	slices.SortStableFunc(facts, func(a, b game.Fact) int { return cmp.Compare(b.Confidence, a.Confidence) })
	if len(facts) > 0 {
		// "Shortage!" over a story about one ingredient is not about all of them.
		return slices.DeleteFunc(slices.Clone(facts), func(headline game.Fact) bool {
			return headline.Ingredient == "" && headline.Confidence == stagistaVagueConfidence &&
				slices.ContainsFunc(facts, func(fact game.Fact) bool { return fact.Subject == headline.Subject && fact.Ingredient != "" })
		})
	}
	for _, aside := range stagistaAsides {
		if aside.words.MatchString(game.Fold(article.Title + " " + article.Text)) {
			facts = append(facts, game.Fact{Kind: aside.kind, Subject: game.AboutNothing, Factor: 1, Confidence: stagistaVagueConfidence})
		}
	}
	return facts
}

func stagistaSentences(article intel.Article) []string {
	sentences := stagistaSentenceEnd.Split(article.Title+"\n"+article.Text, -1)
	for i, sentence := range sentences {
		sentences[i] = game.Fold(sentence)
	}
	return sentences
}

func stagistaSkimSentence(sentence string, catalogue *game.Catalogue) (game.Fact, bool) {
	ingredient := ""
	for _, name := range catalogue.Ingredients() {
		if len(name) > len(ingredient) && strings.Contains(sentence, game.Fold(name)) {
			ingredient = name
		}
	}
	if ingredient != "" {
		sentence = strings.ReplaceAll(sentence, game.Fold(ingredient), "it") // its name may hold a keyword
	}
	factor, confidence := stagistaFactor(sentence)
	if factor == 0 || stagistaDenial.MatchString(sentence) {
		return game.Fact{}, false
	}
	for _, topic := range stagistaTopics {
		if topic.words.MatchString(sentence) {
			fact := game.Fact{Kind: topic.kind, Subject: topic.subject, Factor: min(max(factor, stagistaLeastFactor), stagistaMostFactor), Confidence: confidence}
			if topic.subject == game.AboutSupply || topic.subject == game.AboutBids {
				fact.Ingredient = ingredient
			}
			return fact, true
		}
	}
	return game.Fact{}, false
}

// stagistaFactor is the change that a sentence speaks of, or 0 if there is none.
func stagistaFactor(sentence string) (factor, confidence float64) {
	falls := stagistaFall.MatchString(sentence)
	if factor := stagistaFigure(sentence, falls); factor > 0 {
		return factor, stagistaConfidence
	}
	switch {
	case falls:
		return stagistaVagueFall, stagistaVagueConfidence
	case stagistaRise.MatchString(sentence):
		return stagistaVagueRise, stagistaVagueConfidence
	}
	return 0, 0
}

func stagistaFigure(sentence string, falls bool) float64 {
	if match := stagistaPercent.FindStringSubmatch(sentence); match != nil {
		switch percent := stagistaNumber(match[2]); {
		case match[1] != "" || match[3] != "": // "to 40%" and "40% of" name a level, not a change
			return max(percent/100, stagistaLeastFactor)
		case falls:
			return max((100-percent)/100, stagistaLeastFactor)
		default:
			return (100 + percent) / 100
		}
	}
	if match := stagistaTimes.FindStringSubmatch(sentence); match != nil {
		if times := stagistaNumber(match[1] + match[2]); times > 1 && falls {
			return 1 / times
		} else if times > 0 {
			return times
		}
	}
	for _, multiple := range stagistaMultiples {
		if multiple.words.MatchString(sentence) {
			return multiple.factor
		}
	}
	return 0
}

func stagistaNumber(text string) float64 {
	if number, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64); err == nil && text[0] <= '9' {
		return number
	}
	return stagistaNumbers[text]
}
