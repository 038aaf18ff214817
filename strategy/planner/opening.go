package planner

import (
	"github.com/brigata-di-cucina/cucina/strategy/planner/indexed"
)

// The opening menu was among the best of those tried in a first turn over the tuning worlds.
const (
	openingDishes = 130
	openingMarkup = 4 // × prestige
	// humblest keeps a dish of little prestige from being given away.
	humblest = 50
)

func (p *Planner) openingMenu(ranked []int) (menu []indexed.Offer) {
	for _, dish := range ranked[:min(len(ranked), openingDishes)] {
		price := openingMarkup * max(humblest, p.catalogue.Recipes()[dish].Prestige)
		menu = append(menu, indexed.Offer{Dish: dish, Price: p.limits.price(price)})
	}
	return menu
}

// hedged is how many ingredients get the higher opening bid.
const hedged = 18

// hedgeOpeningBids pays one more for the ingredients of a few dishes. Before the
// first auction nothing says whether supply is scarce. If it is, the lowest bids
// leave holes in nearly every dish, and a turn with no sales starves the next.
func (p *Planner) hedgeOpeningBids() {
	ranked := p.rank(p.auctionResources())
	raised := map[int]bool{}
	for _, dish := range p.sharing(ranked[:min(len(ranked), openingDishes)], hedged) {
		for _, need := range p.catalogue.Dishes[dish].Needs {
			raised[need.Ingredient] = true
		}
	}
	for i := range raised {
		if cheapest := &p.options[i][0]; cheapest.Price != p.limits.MaxBid {
			cheapest.Price++
		}
	}
}
