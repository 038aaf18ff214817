package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/arena/dice"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// maxAmount bounds a price or a quantity, so that no cost can overflow.
const maxAmount = 10_000_000

func inRange(amount int) bool { return amount > 0 && amount <= maxAmount }

func (g *Game) placeBids(r *restaurant, bids []game.Bid) error {
	for _, bid := range bids {
		if !g.catalogue.HasIngredient(bid.Ingredient) {
			return errIngredient
		}
		if !inRange(bid.Price) || !inRange(bid.Quantity) {
			return errOutOfRange
		}
	}
	for _, old := range r.bids {
		g.recordBid(r, old, game.BidSuperseded)
	}
	r.bids, r.tally.Offered = slices.Clone(bids), game.BidCost(bids)
	return nil
}

func (g *Game) recordBid(r *restaurant, bid game.Bid, status game.BidStatus) {
	log := g.archive[g.turn]
	log.bids = append(log.bids, game.BidRecord{
		ID: next(&g.lastID.Bid), Turn: g.turn, RestaurantID: r.ID,
		Ingredient: bid.Ingredient, Price: bid.Price, Quantity: bid.Quantity, Status: status,
	})
}

type tender struct {
	game.Bid
	bidder *restaurant
}

// settleAuction sells ingredient by ingredient, highest price first. Equal
// prices go by lot, never by who called first.
func (g *Game) settleAuction() {
	tenders := map[string][]tender{}
	for _, r := range g.restaurants {
		for _, bid := range r.bids {
			tenders[bid.Ingredient] = append(tenders[bid.Ingredient], tender{bid, r})
		}
	}
	supply := g.setup.World.Conditions(g.round).Supply
	var results []string
	for i, ingredient := range g.catalogue.Ingredients() {
		queue := tenders[ingredient]
		queue = dice.Sample(dice.For(g.setup.World.Seed, "ties", g.round, i), queue, len(queue))
		slices.SortStableFunc(queue, func(a, b tender) int { return cmp.Compare(b.Price, a.Price) })
		for _, t := range queue {
			if won := g.fill(t, supply); won > 0 && g.hasListeners {
				results = append(results, t.result(won))
			}
		}
	}
	if len(results) > 0 {
		g.broadcast(strings.Join(results, "\n"))
	}
	g.broadcast("Bid phase closed, check your inventory to know your ingredients.")
}

// fill sells what it can of a tender out of supply, which is nil for no limit.
func (g *Game) fill(t tender, supply game.Stock) (won int) {
	r := t.bidder
	if t.Price*t.Quantity > r.balance {
		return 0
	}
	if supply != nil {
		t.Quantity = min(t.Quantity, supply[t.Ingredient])
		supply[t.Ingredient] -= t.Quantity
	}
	if t.Quantity == 0 {
		return 0
	}
	r.balance -= t.Price * t.Quantity
	r.stock[t.Ingredient] += t.Quantity
	r.tally.Spend += t.Price * t.Quantity
	r.tally.Bought += t.Quantity
	g.recordBid(r, t.Bid, game.BidBought)
	return t.Quantity
}

func (t tender) result(won int) string {
	return fmt.Sprintf("Restaurant %d try to buy:%d %s at single price of: %d result:Bought %d %s for %d",
		t.bidder.ID, t.Quantity, t.Ingredient, t.Price, won, t.Ingredient, won*t.Price)
}
