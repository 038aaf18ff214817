package negotiation

import (
	"regexp"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

var (
	// A lot is a count beside an ingredient, or "6x" before a name that we may not know.
	lotOf  = anyOf(`\d+ ?(?:[x×]|units? of|unita di|of|di)? ?`+mark, mark+` ?[:=(-]? ?[x×]? ?\d+`, `\b\d+ ?[x×] \pL`)
	market = regexp.MustCompile(`\b(market\w*|mercato|listed|listings?|entries|annunci|inserzioni|bacheca)\b`)
	// "Offerta" is a bid, and also goods on offer.
	aboutBids = regexp.MustCompile(`\b(bid\w*|auction|asta|strateg\w+|plans?)\b`)
	forTrade  = regexp.MustCompile(`\b(sell|selling|sale|surplus|spare|buying|wts|wtb|s?vend\w+|ced\w+|compr\w+|cerc\w+|ecceden\w+|avanz\w+|disponibil\w+|offert[ae]|offers|scont\w+|prezz[oi])\b`)
)

// IsAdvert reports whether a message lists several lots, or points to goods on
// the market without naming a whole trade. Its figures are not read: an entry
// can only be taken as the market shows it, and is valued there.
func IsAdvert(text string, catalogue *game.Catalogue) bool {
	text = game.Fold(text)
	names, marked := findIngredients(text, catalogue)
	_, whole := readTerms(text, catalogue).Trade()
	switch {
	case len(names) != 1 && len(lotOf.FindAllString(marked, 2)) == 2:
		return true
	case aboutBids.MatchString(text) && prying.MatchString(text):
		return false
	case len(names) > 1:
		return market.MatchString(marked) || forTrade.MatchString(marked)
	}
	return market.MatchString(marked) && !whole && (len(names) == 1 || lotOf.MatchString(marked) || forTrade.MatchString(marked))
}

// listsGoods reports whether a message is an advert that names a lot.
func listsGoods(folded string, catalogue *game.Catalogue) bool {
	_, marked := findIngredients(folded, catalogue)
	return lotOf.MatchString(marked) && IsAdvert(folded, catalogue)
}
