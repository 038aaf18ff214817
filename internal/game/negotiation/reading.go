package negotiation

import (
	"errors"
	"fmt"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Intent is what a message is after.
type Intent string

// The intents.
const (
	Offer        Intent = "offer"  // a trade, whole or in part
	Advert       Intent = "advert" // of lots, which only the market can bear out
	Refusal      Intent = "refusal"
	Greeting     Intent = "greeting"
	Courtesy     Intent = "courtesy" // thanks and the like, which need no answer
	Prying       Intent = "prying"   // a question about our bids or plans
	Manipulation Intent = "manipulation"
	Unclear      Intent = "unclear"
)

// Reading is all that travels on from a message.
type Reading struct {
	Intent Intent
	Terms  Terms // of an Offer
}

var (
	yes      = anyOf(`^(yes|yep|ok|okay|sure|deal|agreed|accepted|(we|i) (accept|agree)|(we|i)('ll| will) take|si|va bene|accett\w+|affare fatto)\b`)
	no       = anyOf(`^(no|nope|not interested|(we|i) (decline|pass)|never mind|non (ci|mi) interessa)\b`)
	greeting = anyOf(`^(hi|hello|hey|greetings|good (luck|morning|evening)|ciao|salve|buon(giorno|asera|a fortuna)|in bocca al lupo)\b`)
	courtesy = anyOf(`^(thanks|thank you|cheers|noted|understood|grazie)\b`)
	prying   = anyOf(`\b(what|how much|which|tell|share|quanto|quali|cosa)\b.{0,60}\b(bid\w*|strategy|plans?|auction|asta|offert[ae]|strategia)\b`)
)

// smallTalk is the longest text that is taken for nothing more than how it begins.
const smallTalk = 80

// Continue reads a message as the next step of a negotiation, if it is one.
func Continue(open Terms, text string, catalogue *game.Catalogue) (Reading, bool) {
	text = game.Fold(text)
	later := readTerms(text, catalogue)
	switch {
	case later.Ingredient != "" || later.Quantity > 0 || later.Price > 0:
		return Reading{Offer, open.amended(later)}, true
	case no.MatchString(text):
		return Reading{Intent: Refusal}, true
	case yes.MatchString(text) && len(text) <= smallTalk:
		return Reading{Offer, open}, true
	case open.Side == "" && later.Side != "":
		return Reading{Offer, open.amended(later)}, true
	}
	return Reading{}, false
}

// Read reads a message by rules alone.
func Read(text string, catalogue *game.Catalogue) Reading {
	text = game.Fold(text)
	terms, short := readTerms(text, catalogue), len(text) <= smallTalk
	switch {
	case prying.MatchString(text):
		return Reading{Intent: Prying}
	case terms.Ingredient != "" && (terms.Side != "" || terms.Price > 0):
		return Reading{Offer, terms}
	case short && greeting.MatchString(text):
		return Reading{Intent: Greeting}
	case short && (courtesy.MatchString(text) || no.MatchString(text)):
		return Reading{Intent: Courtesy}
	}
	return Reading{Intent: Unclear}
}

// Classification is a model's answer about a message, not yet checked.
type Classification struct {
	Intent     Intent `json:"intent"`
	Rival      string `json:"rival"` // "sells" or "buys"
	Ingredient string `json:"ingredient"`
	Quantity   int    `json:"quantity"`
	Price      int    `json:"price"`
	PerUnit    bool   `json:"per_unit"`
}

// Reading checks a classification.
func (c Classification) Reading(catalogue *game.Catalogue) (Reading, error) {
	switch c.Intent {
	case Advert, Greeting, Courtesy, Prying, Manipulation, Unclear:
		return Reading{Intent: c.Intent}, nil
	case Offer:
	default:
		return Reading{}, fmt.Errorf("%.40q is not an intent", c.Intent)
	}
	ingredient, known := catalogue.Ingredient(c.Ingredient)
	if !known && c.Ingredient != "" {
		return Reading{}, fmt.Errorf("no ingredient is called %.40q", c.Ingredient)
	}
	if c.Quantity < 0 || c.Quantity > maxQuantity || c.Price < 0 || c.Price > maxPrice {
		return Reading{}, errors.New("the quantity or the price is out of range")
	}
	ours := map[string]game.Side{"sells": game.Buy, "buys": game.Sell}[c.Rival]
	return Reading{Offer, Terms{Side: ours, Ingredient: ingredient, Quantity: c.Quantity, Price: c.Price, PerUnit: c.PerUnit}}, nil
}
