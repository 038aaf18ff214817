package agents

import (
	"math"
	"strings"

	"github.com/brigata-di-cucina/cucina/intel"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// stagistaGround holds a model's fact to the article's own words. Facts move
// the plan, so a model that an article has talked into inventing one would
// cost real money. The model may connect a subject with a figure from another
// sentence. A fact that the text does not bear out is kept at a confidence of
// 0, which the engine ignores.
func stagistaGround(fact game.Fact, article intel.Article) game.Fact {
	if fact.Subject == game.AboutNothing {
		return fact
	}
	sentences, grounded := stagistaSentences(article), fact
	grounded.Confidence = 0
	if !stagistaMentions(strings.Join(sentences, "\n"), fact) {
		return grounded
	}
	claimed, nearest := math.Log(fact.Factor), math.Inf(1)
	for _, sentence := range sentences {
		factor, confidence := stagistaFactor(sentence)
		// Nearly any text has a "more" or a "less" in it somewhere.
		if confidence < stagistaConfidence && !stagistaMentions(sentence, fact) {
			continue
		}
		factor = min(max(factor, stagistaLeastFactor), stagistaMostFactor)
		if said := math.Log(factor); confidence > 0 && said*claimed > 0 && math.Abs(said-claimed) < nearest {
			nearest, grounded.Factor, grounded.Confidence = math.Abs(said-claimed), factor, min(fact.Confidence, confidence)
		}
	}
	return grounded
}

func stagistaMentions(folded string, fact game.Fact) bool {
	if fact.Ingredient != "" {
		return strings.Contains(folded, game.Fold(fact.Ingredient))
	}
	for _, topic := range stagistaTopics {
		if topic.subject == fact.Subject {
			return topic.words.MatchString(folded)
		}
	}
	return false
}
