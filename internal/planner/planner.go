// Package planner is the adaptive policy's reasoning. It learns demand and
// supply from past turns, draws a dozen versions of the coming one, and chooses
// the menu, prices and bids that do best over them all. It does no I/O.
package planner

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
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
	Limits    game.Limits
}

// Turn is a finished turn. It converts from a strategy.TurnRecord.
type Turn struct {
	Turn        int
	Earlier     bool
	Restaurants []game.Restaurant
	Bids        []game.BidRecord
	Meals       map[int][]game.Meal
	Offered     []game.Bid
}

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
	catalogue *indexedCatalogue
	scenarios []scenario
	options   [][]option // by ingredient
	lots      [][]lot
	limits    constraints
	budget    int
	goodwill  goodwill
	// cheapest is the lowest rung that may be asked. It stays near the prices
	// at which orders were seen, since the curve is only a guess beyond them.
	cheapest, supported int
	pricing             func(game.Recipe) int
	probe               int // how many rungs from its price to try a dish; 0 for no trial

	candidate candidate
}

// New learns what it can from the situation.
func New(s Situation, o Options) *Planner {
	p := &Planner{catalogue: indexCatalogue(s.Catalogue), pricing: o.Pricing}
	seen, past := observedTurns(p.catalogue, &s), auctions(p.catalogue, &s)

	var demands []Demand
	var supply [][]lot
	if o.Truth != nil {
		demands, supply = slices.Repeat([]Demand{o.Truth.Demand}, scenarios), trueLots(p.catalogue, past, o.Truth.Supply)
	} else {
		f := learn(seen)
		claims := weighNews(&s, func(fact game.Fact, turn int) (float64, bool) {
			if fact.Subject == game.AboutSupply || fact.Subject == game.AboutBids {
				return auctionShift(p.catalogue, past, fact, turn)
			}
			return f.shift(fact.Subject, turn)
		})
		demands, supply = f.sampleDemand(claims, rand.New(rand.NewPCG(s.Seed, uint64(s.Turn)))), lots(p.catalogue, past, claims)
		p.supported = cheapestRung(seen)
		if o.Pricing == nil {
			p.probe = probeSteps[max(s.Turn, 0)%len(probeSteps)]
		}
	}
	for i, d := range demands {
		p.scenarios = append(p.scenarios, newScenario(p.catalogue, d, rivalMenus(seen, i)))
	}
	p.goodwill = newGoodwill(s.reputation(), demands)
	p.lots = supply
	return p.within(s.Limits, s.Budget)
}

// Unlimited is the plan that would be made with no limits but a budget.
func (p *Planner) Unlimited(budget int) Plan { return p.within(game.Limits{}, budget).Plan() }

// within plans inside the limits, with what has been learnt.
func (p Planner) within(limits game.Limits, budget int) *Planner {
	p.limits, p.budget, p.options = newConstraints(p.catalogue, limits), min(budget, cmp.Or(limits.MaxSpend, budget)), nil
	p.cheapest = clamp(p.supported, p.limits.lowest, p.limits.highest)
	for _, lots := range p.lots {
		p.options = append(p.options, options(lots, limits))
	}
	p.candidate = p.bestCandidate()
	return &p
}

// Plan decides the auction. The bids never cost more than the budget.
func (p *Planner) Plan() Plan {
	plan := Plan{Menu: p.catalogue.menu(p.candidate.menu), Forecast: p.candidate.Forecast}
	for i, buy := range p.candidate.list {
		if buy.quantity > 0 {
			plan.Bids = append(plan.Bids, game.Bid{Ingredient: p.catalogue.Ingredients()[i], Price: buy.price, Quantity: buy.quantity})
		}
	}
	return plan
}

// Menu plans again, for the stock really held.
func (p *Planner) Menu(stock game.Stock) game.Menu {
	return p.catalogue.menu(p.replan(p.catalogue.indexedStock(stock)))
}

// Forecast is what a menu should earn from a stock.
func (p *Planner) Forecast(menu game.Menu, stock game.Stock) game.Forecast {
	return p.simulate(p.catalogue.offers(menu), p.catalogue.indexedStock(stock)).Forecast
}

func (s *Situation) reputation() int {
	for _, turn := range slices.Backward(s.History) {
		for _, r := range turn.Restaurants {
			if r.ID == s.Self && !turn.Earlier {
				return r.Reputation
			}
		}
	}
	return fullReputation
}

// trueLots knows the supply, but must still guess the rivals' bids from past
// ones, so it keeps half of the usual margin.
func trueLots(p *indexedCatalogue, past []auction, supply game.Stock) [][]lot {
	all := lots(p, past, nil)
	for i, name := range p.Ingredients() {
		for v := range all[i] {
			if l := &all[i][v]; supply == nil {
				*l = lot{supply: unlimited, floor: 1}
			} else {
				l.supply = int(float64(supply[name]) * math.Sqrt(supplyFactors[v%len(supplyFactors)]))
			}
		}
	}
	return all
}
