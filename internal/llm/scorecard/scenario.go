// Package scorecard scores a model on labelled scenarios, agent by agent and
// beside the rules alone. It holds the scenarios and the arithmetic, and the
// agents' own code gives the answers.
package scorecard

import (
	"bytes"
	"embed"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

//go:embed scenarios/*.yaml
var files embed.FS

// Agents lists those whose answers can be labelled right or wrong. The Chef is
// measured in money instead, by the tournament.
var Agents = []game.Agent{game.Maitre, game.PR, game.Magazzini, game.Evaluator, game.Stagista}

// Scenario is something that an agent is asked, and the right answer. Each
// agent's file says which fields it uses.
type Scenario struct {
	Agent  game.Agent `yaml:"-"`
	Number int        `yaml:"-"` // from 1, in its agent's file
	Want   string
	Text   string

	Balance int
	Deals   []Deal
	Turn    Turn
}

// Deal is a trade that the engine values as a gain.
type Deal struct {
	game.Trade `yaml:",inline"`
	Gain       float64
}

// Stock is what we hold in a scenario: a surplus of whatever its deals sell.
func (s Scenario) Stock() game.Stock {
	stock := game.Stock{}
	for _, deal := range s.Deals {
		if deal.Side == game.Sell {
			stock[deal.Ingredient] += deal.Quantity + 20
		}
	}
	return stock
}

// Turn is a finished turn with one dish and one ingredient.
type Turn struct{ Orders, Served, Price, Units, Bid int }

// Summary is the turn as the Evaluator would have added it up.
func (s Scenario) Summary() game.Summary {
	t := s.Turn
	revenue, costs, failed := t.Served*t.Price, t.Units*t.Bid, t.Orders-t.Served
	return game.Summary{
		Turn: s.Number, Orders: t.Orders, Served: t.Served, Failed: failed,
		Revenue: revenue, Costs: costs, Profit: revenue - costs, Balance: s.Balance, Rank: s.Number,
		Accounts:  game.Accounts{Opening: s.Balance - revenue + costs, DishRevenue: revenue, AuctionCost: costs, Checked: true},
		Dishes:    []game.DishLine{{Dish: "Zuppa di Cometa", Price: t.Price, Orders: t.Orders, Served: t.Served, Failed: failed, Revenue: revenue}},
		Customers: []game.CustomerLine{{Archetype: game.Family, Arrived: t.Orders, Served: t.Served, Failed: failed}},
		Auction:   []game.AuctionLine{{Ingredient: "Sale Cosmico", Bid: t.Bid, Wanted: t.Units, Won: t.Units, Paid: costs}},
		Waste:     game.Stock{"Sale Cosmico": t.Units - 3*t.Served},
	}
}

// Scenarios returns an agent's scenarios. Each kind comes early, so the first few are a fair sample.
func Scenarios(agent game.Agent) []Scenario {
	scenarios := read[Scenario](string(agent))
	for i := range scenarios {
		scenarios[i].Agent, scenarios[i].Number = agent, i+1
	}
	return scenarios
}

// Recipes is the catalogue of the scenarios' kitchen.
func Recipes() (recipes []game.Recipe) {
	type row struct {
		Name        string
		Prestige    int
		Ingredients []string
	}
	for _, row := range read[row]("recipes") {
		recipe := game.Recipe{Name: row.Name, Prestige: row.Prestige, PreparationTimeMs: 1000, Ingredients: game.Stock{}}
		for _, ingredient := range row.Ingredients {
			recipe.Ingredients[ingredient] = 1
		}
		recipes = append(recipes, recipe)
	}
	return recipes
}

func read[T any](name string) (rows []T) {
	data, _ := files.ReadFile("scenarios/" + name + ".yaml") // a missing file fails below
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	if err := decoder.Decode(&rows); err != nil {
		panic(fmt.Sprintf("the built-in %s.yaml: %v", name, err))
	}
	return rows
}

// Label writes an answer's parts as the scenarios' labels do.
func Label(parts ...string) string {
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	if len(parts) == 0 {
		return "nothing"
	}
	slices.Sort(parts)
	return strings.Join(parts, "; ")
}
