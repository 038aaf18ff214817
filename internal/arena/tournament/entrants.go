package tournament

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/players"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy"
	"github.com/brigata-di-cucina/cucina/strategy/planner"
)

// seat is our restaurant's id.
const seat = 1

// entrant builds the player for one match. Only the oracle looks at the match.
type entrant func(seed uint64, match func() *arena.Match) players.Player

// Entrants lists what can take our seat. N and D stand for numbers.
func Entrants() []string {
	return append(players.Names(), Crew, bestFixed, "oracle", "flat-N", "prestige-N", "fixed-D-flat-N", "fixed-D-prestige-N")
}

// IsEntrant reports whether the name can take our seat.
func IsEntrant(name string) bool {
	_, name = players.SplitLabel(name)
	_, err := findEntrant(name)
	return err == nil || name == bestFixed || IsCrew(name)
}

func findEntrant(name string) (entrant, error) {
	if name == "oracle" {
		return oracle, nil
	}
	if price, ok := priceRule(name, 1); ok {
		return fixedPricing(price), nil
	}
	if dishes, price, ok := fixedRule(name); ok {
		return func(uint64, func() *arena.Match) players.Player { return players.Fixed(dishes, price) }, nil
	}
	_, err := players.New(name, 0)
	if unknown, ok := errors.AsType[*players.UnknownError](err); ok {
		unknown.Choices = Entrants()
		return nil, fmt.Errorf("%w, with N above 0 and up to %d", err, game.MaxPrice)
	}
	return func(seed uint64, _ func() *arena.Match) players.Player {
		player, _ := players.New(name, seed) // the name was checked above
		return player
	}, err
}

// priceRule reads flat-N, or prestige-N for N × (prestige + offset).
func priceRule(name string, offset int) (price func(game.Recipe) float64, ok bool) {
	rule, figure, _ := strings.Cut(name, "-")
	n, err := strconv.ParseFloat(figure, 64)
	ok = err == nil && n > 0 && n <= game.MaxPrice
	if rule == "flat" {
		return func(game.Recipe) float64 { return n }, ok
	}
	return func(r game.Recipe) float64 { return n * float64(r.Prestige+offset) }, ok && rule == "prestige"
}

// fixedRule reads fixed-D-PRICE, where D is a number of dishes or "all".
func fixedRule(name string) (dishes int, price func(game.Recipe) float64, ok bool) {
	parts := strings.SplitN(name, "-", 3)
	if len(parts) < 3 || parts[0] != "fixed" {
		return 0, nil, false
	}
	if dishes, _ = strconv.Atoi(parts[1]); parts[1] == "all" {
		dishes = math.MaxInt
	}
	price, ok = priceRule(parts[2], 0)
	return dishes, price, ok && dishes > 0
}

// plannerPlayer is adaptive's planner, with a part of its work done for it.
type plannerPlayer struct {
	options func(strategy.Snapshot) planner.Options
	*planner.Planner
}

func (p *plannerPlayer) Bids(s strategy.Snapshot) []game.Bid {
	p.Planner = planner.New(s, p.options(s))
	return p.Plan().Bids()
}

// fixedPricing learns, chooses dishes and bids as adaptive does, but prices by a rule.
func fixedPricing(rule func(game.Recipe) float64) entrant {
	options := planner.Options{Pricing: func(r game.Recipe) int { return int(math.Round(rule(r))) }}
	return func(uint64, func() *arena.Match) players.Player {
		return &plannerPlayer{options: func(strategy.Snapshot) planner.Options { return options }}
	}
}

// oracle is told how the customers choose, but must still guess the rivals' menus from the last turn.
func oracle(_ uint64, match func() *arena.Match) players.Player {
	return &plannerPlayer{options: func(s strategy.Snapshot) planner.Options {
		if len(s.History) == 0 {
			return planner.Options{}
		}
		var rivals []world.Offer
		reputation := 0
		for _, r := range s.History[len(s.History)-1].Restaurants {
			if r.ID == s.Self {
				reputation = r.Reputation
			} else if r.Open {
				rivals = append(rivals, world.Offer{Menu: r.Menu, Reputation: r.Reputation})
			}
		}
		c := match().Conditions()
		return planner.Options{Truth: &planner.Truth{Orders: match().World.Demand(c, rivals, reputation), Supply: c.Supply}}
	}}
}
