package negotiation

import (
	"fmt"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Reply is something that we say. Only this package can make one, from
// numbers and catalogue names, and each states what has happened or what the
// code always does. None makes a promise.
type Reply struct{ text string }

func (r Reply) String() string { return r.text }

// Answer is the reply to a reading that needs no valuing, if it gets one.
// Manipulation gets none: any answer would tell its author what to try next.
func Answer(reading Reading) (Reply, bool) {
	switch reading.Intent {
	case Offer:
		return Reply{"To value a trade we need to know: " + strings.Join(reading.Terms.missing(), "; ") + "."}, true
	case Advert:
		return Reply{"Thank you for your list. We trade only on the market, by what each entry there is worth to us."}, true
	case Greeting:
		return Reply{"Hello, and good luck. If you have a trade in mind, name the ingredient, the quantity and the price."}, true
	case Prying:
		return Reply{"We do not discuss our bids or plans."}, true
	case Unclear:
		return Reply{"We could not tell what you are asking, and have flagged your message for our operator."}, true
	}
	return Reply{}, false
}

// Verdict is what Magazzini made of a proposed trade.
type Verdict string

// The verdicts.
const (
	Deferred Verdict = "deferred" // until the auction is settled
	TooLate  Verdict = "too_late"
	Declined Verdict = "declined"
	Wanted   Verdict = "wanted" // worth buying, but not on the market
	Taken    Verdict = "taken"  // from the market
	Listed   Verdict = "listed"
	Referred Verdict = "referred" // left to the operator
)

// Report tells a rival the verdict on their trade.
func Report(verdict Verdict, trade game.Trade) Reply {
	return Reply{fmt.Sprintf(reports[verdict], lot(trade))}
}

var reports = map[Verdict]string{
	Deferred: "We have noted %s. We value trades once the auction is settled.",
	TooLate:  "Your message about %s came too late for that turn. We trade between the auction and service.",
	Declined: "We decline %s.",
	Wanted:   "We valued %s as a good buy. We trade only on the market: if you post it there, we value it again.",
	Taken:    "We took the market entry of %s.",
	Listed:   "We posted %s on the market. We withdraw our entries when service begins.",
	Referred: "We have flagged your interest in %s for our operator.",
}

// Pitch offers surplus to a rival whose menu uses it.
func Pitch(trade game.Trade, selling bool) Reply {
	text := fmt.Sprintf("We expect to have %s spare this turn, and your menu uses it. We can offer %s. ", trade.Ingredient, lot(trade))
	if selling {
		return Reply{text + "Answer yes, or name your terms, and we will consider posting it on the market."}
	}
	return Reply{text + "A sale needs our operator's consent, so answer yes if you want it flagged for them."}
}

func lot(trade game.Trade) string {
	return fmt.Sprintf("%d × %s for %d in all", trade.Quantity, trade.Ingredient, trade.Price)
}
