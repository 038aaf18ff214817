// Package planner is the adaptive policy's reasoning. It learns demand and
// supply from past turns, draws scenarios of the coming one, and chooses the
// menu, prices and bids that do best over them all. It does no I/O, and keeps
// nothing between turns.
package planner

import (
	"cmp"
	"math/rand/v2"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy/planner/demand"
	"github.com/brigata-di-cucina/cucina/strategy/planner/history"
	"github.com/brigata-di-cucina/cucina/strategy/planner/indexed"
	"github.com/brigata-di-cucina/cucina/strategy/planner/ladder"
	"github.com/brigata-di-cucina/cucina/strategy/planner/supply"
)

// Situation is what the public routes have shown.
type Situation struct {
	Self      int
	Turn      int
	Budget    int // for the auction
	Seed      uint64
	Catalogue *game.Catalogue
	History   []Turn // oldest first
	Facts     []game.Fact
	Profiles  map[string]game.Profile
	Limits    game.Limits
}

type (
	// Turn is a finished turn.
	Turn = history.Turn
	// Demand is one account of how customers choose.
	Demand = demand.Appeal
	// Taste is one segment of customers.
	Taste = demand.Taste
)

// Options turn the planner into one of the tournament's baselines.
type Options struct {
	// Truth replaces what would be learnt.
	Truth *Truth
	// Pricing replaces the search for prices.
	Pricing func(game.Recipe) int
}

// Truth is a world's real parameters for the coming turn.
type Truth struct {
	Demand Demand
	Supply game.Stock // nil for no limit
}

// Plan is what to bid, and what to sell if the bids fill.
type Plan struct {
	Menu     game.Menu // best first
	Bids     []game.Bid
	Forecast game.Forecast
}

// Planner answers for one turn. It is safe for concurrent use.
type Planner struct {
	catalogue *indexed.Catalogue
	ensemble  *demand.Ensemble // nil if the truth was told
	outlook   *demand.Outlook
	auction   supply.Forecast
	tastes    tastes
	goodwill  goodwill
	pricing   func(game.Recipe) int
	curiosity curiosity
	turnsSeen int
	lastMenu  []indexed.Offer // nil if a rule sets the prices
	// opening is whether nothing has been learnt, so that the opening menu is played.
	opening bool
	// supported is the lowest and highest rungs that the evidence speaks for.
	supported [2]int

	limits    constraints
	options   [][]supply.Option // by ingredient
	budget    int
	candidate candidate
}

// New learns what it can from the situation, and plans.
func New(s Situation, o Options) *Planner {
	c := indexed.New(s.Catalogue)
	match := &history.Match{Self: s.Self, Turn: s.Turn, Turns: s.History, Facts: s.Facts, Profiles: s.Profiles}
	p, auctions := Planner{catalogue: c, pricing: o.Pricing, supported: [2]int{0, ladder.Top}}, supply.Read(c, match)
	if o.Truth != nil {
		p.outlook, p.auction = demand.Known(c, match, o.Truth.Demand), auctions.Known(o.Truth.Supply)
	} else {
		p.ensemble = demand.Learn(c, match)
		claims := match.WeighNews(func(fact game.Fact, turn int) (float64, bool) {
			if fact.Subject == game.AboutSupply || fact.Subject == game.AboutBids {
				return auctions.Shift(fact, turn)
			}
			return p.ensemble.Shift(fact, turn)
		})
		p.outlook, p.auction = p.ensemble.Outlook(claims, rand.New(rand.NewPCG(s.Seed, uint64(s.Turn)))), auctions.Forecast(claims)
		p.turnsSeen = p.ensemble.Turns()
		if p.supported[0], p.supported[1] = p.ensemble.Supported(); o.Pricing == nil {
			p.opening, p.lastMenu, p.curiosity = len(s.History) == 0, p.ensemble.LastMenu(), newCuriosity(p.turnsSeen)
		}
	}
	p.tastes = measureTastes(c, p.outlook)
	p.goodwill = newGoodwill(match.Reputation(), p.tastes.reputation)
	return p.within(s.Limits, s.Budget)
}

// within plans inside the limits, with what has been learnt.
func (p Planner) within(limits game.Limits, budget int) *Planner {
	p.limits, p.options = newConstraints(p.catalogue, limits, p.supported), p.auction.Options(limits)
	p.budget = min(budget, cmp.Or(limits.MaxSpend, budget))
	if p.opening {
		p.hedgeOpeningBids()
	}
	p.candidate = p.bestCandidate()
	return &p
}

// Plan decides the auction. The bids never cost more than the budget.
func (p *Planner) Plan() Plan {
	plan := Plan{Menu: p.catalogue.Menu(p.candidate.menu), Forecast: p.candidate.Forecast}
	for i, bid := range p.candidate.bids {
		if bid.Quantity > 0 {
			plan.Bids = append(plan.Bids, game.Bid{Ingredient: p.catalogue.Ingredients()[i], Price: bid.Price, Quantity: bid.Quantity})
		}
	}
	return plan
}

// Within plans again inside other limits.
func (p *Planner) Within(limits game.Limits, budget int) *Planner { return p.within(limits, budget) }

// Listing plans the bids for a menu that is given.
func (p Planner) Listing(menu game.Menu) *Planner {
	p.candidate, _ = p.provision(design{menu: p.catalogue.Offers(menu)})
	return &p
}

// Menu plans again, for the stock really held.
func (p *Planner) Menu(stock game.Stock) game.Menu {
	return p.catalogue.Menu(p.replan(p.catalogue.Stock(stock)))
}

// Forecast is what a menu should earn from a stock.
func (p *Planner) Forecast(menu game.Menu, stock game.Stock) game.Forecast {
	offers := p.catalogue.Offers(menu)
	return p.simulate(offers, p.outlook.Orders(offers), p.catalogue.Stock(stock)).Forecast
}

func clamp[T int | float64](value, low, high T) T { return min(max(value, low), high) }
