package stagista

import (
	"math"
	"strings"

	"github.com/brigata-di-cucina/cucina/intel"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// ground holds a model's fact to the article's own words. Facts move
// the plan, so a model that an article has talked into inventing one would
// cost real money. The model may connect a subject with a figure from another
// sentence. A fact that the text does not bear out is kept at a confidence of
// 0, which the engine ignores.
func ground(fact game.Fact, article intel.Article) game.Fact {
	if fact.Subject == game.AboutNothing {
		return fact
	}
	sentences, grounded := sentencesOf(article), fact
	grounded.Confidence = 0
	if !mentions(strings.Join(sentences, "\n"), fact) {
		return grounded
	}
	claimed, nearest := math.Log(fact.Factor), math.Inf(1)
	for _, sentence := range sentences {
		factor, confidence := readFactor(sentence)
		// Nearly any text has a "more" or a "less" in it somewhere.
		if confidence < maxConfidence && !mentions(sentence, fact) {
			continue
		}
		factor = min(max(factor, leastFactor), mostFactor)
		if said := math.Log(factor); confidence > 0 && said*claimed > 0 && math.Abs(said-claimed) < nearest {
			nearest, grounded.Factor, grounded.Confidence = math.Abs(said-claimed), factor, min(fact.Confidence, confidence)
		}
	}
	return grounded
}

func mentions(folded string, fact game.Fact) bool {
	if fact.Ingredient != "" {
		return strings.Contains(folded, game.Fold(fact.Ingredient))
	}
	for _, topic := range topics {
		if topic.subject == fact.Subject {
			return topic.words.MatchString(folded)
		}
	}
	return false
}
