// Package planner is the adaptive policy's reasoning, and the types that every
// policy takes and returns. It learns demand and supply from past turns, draws
// scenarios of the coming one, and chooses the menu, prices and bids that do
// best over them all. It does no I/O, and keeps nothing between turns.
package planner

import (
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy/planner/demand"
)

// Options turn the planner into one of the tournament's baselines.
type Options struct {
	// Truth replaces what would be learnt.
	Truth *Truth
	// Pricing replaces the search for prices.
	Pricing func(game.Recipe) int
}

// Truth is what a world will really do in the coming turn.
type Truth struct {
	Orders func(game.Menu) []float64 // expected, for each item
	Supply game.Stock                // nil for no limit
}

// Planner answers for one turn. It is safe for concurrent use.
type Planner struct {
	snapshot  Snapshot
	baseline  Options
	catalogue *catalogue

	// What has been learnt.
	seen       observations
	since      int // the first of those turns since the customers changed
	outlook    *demand.Outlook
	favourites []float64
	supply     supply

	// What may be done in this turn, and what was decided.
	limits    game.Limits
	options   [][]option // by ingredient
	budget    int
	opening   bool // nothing has been learnt yet
	candidate candidate
}

// New learns what it can from the snapshot, and plans.
func New(s Snapshot, baseline Options) *Planner {
	c := newCatalogue(s.Catalogue)
	p := Planner{baseline: baseline, catalogue: c, seen: observe(c, &s)}
	p.opening = len(p.seen.turns) == 0 && baseline.Truth == nil && baseline.Pricing == nil
	auctions := readAuctions(c, &s)
	claims, reliable := s.weighNews(func(fact game.Fact, turn int) (float64, bool) {
		switch fact.Subject {
		case game.AboutSupply, game.AboutBids:
			return auctions.shift(fact, turn)
		case game.AboutCustomers:
			return p.seen.shift(turn)
		default:
			return 0, false
		}
	})
	if reliable {
		p.seen.discountBefore(s.Facts)
	}
	field := demand.Field{Reputation: s.reputation(), Rivals: p.seen.rivals(c)}
	for i := range demand.Scenarios {
		field.Customers[i] = newsFactor(claims, game.AboutCustomers, "", i*5, demand.Scenarios)
		field.Budgets[i] = newsFactor(claims, game.AboutBudgets, "", i*17, demand.Scenarios)
	}
	model := demand.Learn(p.seen.turns)
	p.since, p.outlook, p.supply = model.Since, model.Outlook(field), auctions.forecast(claims)
	if baseline.Truth != nil {
		p.supply = auctions.known(baseline.Truth.Supply)
	}
	p.favourites = p.findFavourites(s.Self)
	return p.Again(s)
}

// fullReputation is where every restaurant starts, and the most that it can have.
const fullReputation = 100

// reputation is ours, as last seen.
func (s *Snapshot) reputation() int {
	for _, turn := range slices.Backward(s.History) {
		for _, r := range turn.Restaurants {
			if r.ID == s.Self && !turn.Earlier {
				return clamp(r.Reputation, 0, fullReputation)
			}
		}
	}
	return fullReputation
}

// Again plans with what has been learnt, for a snapshot that differs only in its
// limits, its budget or its proposal.
func (p Planner) Again(s Snapshot) *Planner {
	p.snapshot, p.limits, p.budget, p.options = s, s.Limits, s.Budget(), p.supply.options(s.Limits)
	p.candidate = p.bestCandidate(p.design(p.auctionResources()))
	return &p
}

// Listing plans the bids for a menu that is given.
func (p Planner) Listing(menu game.Menu) *Planner {
	p.candidate, _ = p.provision(design{menu: p.catalogue.offers(menu)})
	return &p
}

// Plan decides the auction. The bids never cost more than the budget.
func (p *Planner) Plan() Plan {
	c, belief := &p.candidate, p.belief()
	plan := Plan{
		Policy: "adaptive", RecipePool: p.catalogue.menu(c.menu), NRecipes: len(c.menu), BidPrices: map[string]int{}, IngredientNeeds: game.Stock{},
		MaxAuctionBudget: p.budget, Limits: p.limits, Forecast: c.Forecast, Proposal: c.verdict, Belief: belief, Reasons: p.reasons(belief),
	}
	for i, b := range c.bids {
		if name := p.catalogue.Ingredients()[i]; b.quantity > 0 {
			plan.BidPrices[name], plan.IngredientNeeds[name] = b.price, b.quantity
		}
	}
	if plan.NRecipes > 0 {
		// Dishes share their stock, so this is only an average.
		plan.ServingsPerRecipe = max(1, int(math.Ceil(plan.Forecast.Served/float64(plan.NRecipes))))
	}
	return plan
}

// Menu plans again, for the stock really held.
func (p *Planner) Menu(held game.Stock) game.Menu {
	return p.catalogue.menu(p.replan(p.catalogue.stock(held)))
}

// Forecast is what a menu should earn from a stock.
func (p *Planner) Forecast(menu game.Menu, held game.Stock) game.Forecast {
	offers := p.catalogue.offers(menu)
	return p.simulate(offers, p.orders(offers), p.catalogue.stock(held)).Forecast
}
