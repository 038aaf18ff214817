package tournament

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/arena/players"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/planner"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// seat is our restaurant's id.
const seat = 1

// entrant builds the player for one match. Only the oracle asks for the truth.
type entrant func(seed uint64, truth func() world.Conditions) players.Player

// Entrants lists what can take our seat. N stands for a number.
func Entrants() []string {
	return append(strategy.Names(), "ceiling", "champion", "oracle", "flat-N", "prestige-N")
}

func findEntrant(name string) (entrant, error) {
	rule, figure, _ := strings.Cut(name, "-")
	n, err := strconv.ParseFloat(figure, 64)
	priced := err == nil && n > 0 && n <= game.MaxPrice
	switch {
	case slices.Contains(strategy.Names(), name):
		return func(uint64, func() world.Conditions) players.Player { return &policyPlayer{name: name} }, nil
	case name == "ceiling":
		return func(seed uint64, _ func() world.Conditions) players.Player { return players.Ceiling(seed) }, nil
	case name == "champion":
		return func(seed uint64, _ func() world.Conditions) players.Player { return players.Champion(seed) }, nil
	case name == "oracle":
		return oracle, nil
	case rule == "flat" && priced:
		return fixedPricing(func(game.Recipe) float64 { return n }), nil
	case rule == "prestige" && priced:
		return fixedPricing(func(r game.Recipe) float64 { return n * float64(r.Prestige+1) }), nil
	}
	return nil, fmt.Errorf("there is no player named %q: choose from %s, with N above 0 and up to %d",
		name, strings.Join(Entrants(), ", "), game.MaxPrice)
}

// policyPlayer plays a policy as the daemon does.
type policyPlayer struct {
	name   string
	policy strategy.Policy
}

func (p *policyPlayer) Bids(s strategy.Snapshot) []game.Bid {
	s.Seed = uint64(s.Self) // the daemon does not know the match's seed
	policy, err := strategy.Fit(p.name, s)
	if err != nil {
		panic(err) // findEntrant checked the name, and a match always has a catalogue
	}
	p.policy = policy
	return policy.Plan().Bids()
}

func (p *policyPlayer) Menu(stock game.Stock) game.Menu { return p.policy.Menu(stock) }

// plannerPlayer is adaptive's planner, with a part of its work done for it.
type plannerPlayer struct {
	options func() planner.Options
	*planner.Planner
}

func (p *plannerPlayer) Bids(s strategy.Snapshot) []game.Bid {
	situation := planner.Situation{
		Self: s.Self, Turn: s.Turn, Seed: uint64(s.Self), Catalogue: s.Catalogue, Facts: s.Facts,
		Budget: int(float64(s.Balance) * s.MaxAuctionShare),
	}
	for _, turn := range s.History {
		situation.History = append(situation.History, planner.Turn(turn))
	}
	p.Planner = planner.New(situation, p.options())
	return p.Plan().Bids
}

// fixedPricing learns, chooses dishes and bids as adaptive does, but prices by a rule.
func fixedPricing(rule func(game.Recipe) float64) entrant {
	options := planner.Options{Pricing: func(r game.Recipe) int { return int(math.Round(rule(r))) }}
	return func(uint64, func() world.Conditions) players.Player {
		return &plannerPlayer{options: func() planner.Options { return options }}
	}
}

func oracle(_ uint64, truth func() world.Conditions) players.Player {
	return &plannerPlayer{options: func() planner.Options {
		c := truth()
		return planner.Options{Truth: &planner.Truth{Demand: trueDemand(c), Supply: c.Supply}}
	}}
}

func trueDemand(c world.Conditions) planner.Demand {
	d := planner.Demand{Customers: c.Customers, Size: c.SizeExponent, Fame: c.ReputationExponent}
	if c.Picky {
		d.Picky = 1
	}
	for _, t := range c.Tastes {
		d.Tastes = append(d.Tastes, planner.Taste{
			Share: t.Share, Price: t.PriceExponent, Prestige: t.PrestigeExponent, Haste: t.HasteExponent,
			Affords: func(logPrice float64) float64 {
				if t.Budget == 0 {
					return 1
				}
				return min(max(0.5+(1-math.Exp(logPrice)/t.Budget)/(2*c.BudgetSpread), 0), 1)
			},
		})
	}
	return d
}
