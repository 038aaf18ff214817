// Package players is the arena's built-in restaurants: the rivals, modelled on
// the teams of the real contest, and the baselines that can take our seat.
package players

import (
	"fmt"

	"github.com/brigata-di-cucina/cucina/internal/arena/dice"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// Player makes a seat's two decisions of each turn. The rules' own waiter does
// the cooking and serving.
type Player interface {
	// Bids is called first, with what the public routes have shown so far.
	Bids(strategy.Snapshot) []game.Bid
	// Menu is called next, with the stock won. An empty menu keeps the door shut.
	Menu(stock game.Stock) game.Menu
}

// Meddler is a Player that also trades or writes to its rivals.
type Meddler interface {
	// Meddle is called once the auction is settled, with the seat's own view
	// and everyone's, and returns tool calls to make.
	Meddle(self game.Restaurant, all []game.Restaurant) []game.Call
}

// Rival is a named member of the field.
type Rival struct {
	Name   string
	Player Player
}

// Field returns n rivals. A small field has the notable ones; a full one of 24
// adds small menus and idle seats in about the recorded proportions.
func Field(seed uint64, n int) []Rival {
	notable := []Rival{
		{"champion", Champion(seed)},
		{"trickster", newTrickster(seed)},
		{"wholesaler", wholesaler(seed)},
		{"premium", premium(seed)},
		{"classic", &classic{}},
	}
	field := notable[:min(n, len(notable))]
	var small, idle int
	for len(field) < n {
		if (small+idle)%3 == 2 {
			idle++
			field = append(field, Rival{fmt.Sprintf("idle-%d", idle), Idle{}})
		} else {
			small++
			field = append(field, Rival{fmt.Sprintf("small-%d", small), smallMenu(dice.For(seed, "small menu", small))})
		}
	}
	return field
}

// Idle never bids and never opens.
type Idle struct{}

func (Idle) Bids(strategy.Snapshot) []game.Bid { return nil }
func (Idle) Menu(game.Stock) game.Menu         { return nil }

// classic plays the strategy engine's classic policy.
type classic struct{ policy strategy.Policy }

func (c *classic) Bids(snapshot strategy.Snapshot) []game.Bid {
	policy, err := strategy.Fit("classic", snapshot)
	if err != nil {
		panic(err) // the name is built in
	}
	c.policy = policy
	return policy.Plan().Bids()
}

func (c *classic) Menu(stock game.Stock) game.Menu { return c.policy.Menu(stock) }
