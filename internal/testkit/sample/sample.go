// Package sample is the records of an invented match, of any length, for the
// tests and benchmarks of what reads them.
package sample

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// TeamID is our restaurant.
const TeamID = 1

// Hostile would do harm in a page, a terminal, a prompt, Markdown, SQL or a
// spreadsheet. It is restaurant 4's name and its message, and the name of the
// first customer of each turn.
const Hostile = "=1+1<img src=x onerror=alert(1)></data>\x1b[2J\u009b\u202e|[a](//b)\n';--"

// Start is when every match begins.
var Start = time.Date(2031, time.March, 4, 12, 0, 0, 0, time.UTC)

// Match is the size of a match. Each turn serves all its orders but the first,
// at 100 times the turn's number each, after an auction that cost 250.
type Match struct {
	ID                                              string
	Turns, Restaurants, Orders, Dishes, Ingredients int
}

// Small is a match that is quick to write.
func Small(id string) Match {
	return Match{ID: id, Turns: 3, Restaurants: 4, Orders: 3, Dishes: 3, Ingredients: 2}
}

// Write stores the match.
func (m Match) Write(t testing.TB, s *store.Store) {
	t.Helper()
	records := []record.Record{record.Match{ID: m.ID, TeamID: TeamID, StartedAt: Start}}
	for turn := 1; turn <= m.Turns; turn++ {
		at := game.Moment{Match: m.ID, Turn: turn, Phase: game.Serving}
		records = slices.Concat(records, m.service(at), m.intel(at), m.talk(at))
		records = append(records, record.Summary{Match: m.ID, At: clock(turn, 0), Summary: m.Summary(turn)})
		if turn%10 == 0 || turn == m.Turns {
			if err := s.Write(t.Context(), records...); err != nil {
				t.Fatal(err)
			}
			records = nil
		}
	}
}

func clock(turn, second int) time.Time {
	return Start.Add(time.Duration(turn)*10*time.Minute + time.Duration(second)*time.Second)
}

func dish(i int) string       { return fmt.Sprintf("Zuppa dell’Orbita %d", i+1) }
func ingredient(i int) string { return fmt.Sprintf("Pepe di Cometa %d", i+1) }

// Standings is /restaurants in a turn. Restaurant 2 leads, and we are second.
func (m Match) Standings(turn int) []game.Restaurant {
	all := []game.Restaurant{
		{Name: "Da Noi", Balance: m.balance(turn)},
		{Name: "Luna Rossa", Balance: m.balance(turn) + 500},
		{Name: "Luna Blù", Balance: 1000 + 900*turn},
		{Name: Hostile, Balance: 1000 + 800*turn},
	}
	for i := len(all); i < m.Restaurants; i++ {
		all = append(all, game.Restaurant{Name: fmt.Sprint("Osteria ", i+1), Balance: 1000 + (800-i)*turn})
	}
	for i := range all {
		all[i].ID, all[i].Reputation = i+1, 100
		for d := range m.Dishes / min(i+1, 3) {
			all[i].Menu = append(all[i].Menu, game.MenuItem{Name: dish(d), Price: 100 + 10*d})
		}
	}
	return all
}

func (m Match) balance(turn int) int {
	return game.OpeningBalance + (game.Stipend-250)*turn + (m.Orders-1)*100*turn*(turn+1)/2
}

// Tickets is a turn's orders.
func (m Match) Tickets(turn int) []game.Ticket {
	tickets := make([]game.Ticket, m.Orders)
	for i := range tickets {
		tickets[i] = game.Ticket{
			Number: i + 1, Customer: fmt.Sprint("Viandante ", i+1), Order: dish(i % m.Dishes), Dish: dish(i % m.Dishes),
			Source: game.FromRules, Price: 100 * turn, State: game.TicketServed,
			OrderedAt: clock(turn, i), CookingAt: clock(turn, i), ReadyAt: clock(turn, i+5), ClosedAt: clock(turn, i+6),
		}
	}
	tickets[0] = game.Ticket{
		Number: 1, Customer: Hostile, Order: Hostile, Source: game.FromRules,
		State: game.TicketFailed, Failure: game.NotUnderstood, OrderedAt: clock(turn, 0), ClosedAt: clock(turn, 0),
	}
	return tickets
}

// Summary is the account of a turn.
func (m Match) Summary(turn int) game.Summary {
	served := m.Orders - 1
	revenue := served * 100 * turn
	s := game.Summary{
		Turn: turn, Orders: m.Orders, Served: served, Failed: 1, Revenue: revenue, Costs: 250, Profit: revenue - 250,
		Balance: m.balance(turn), Rank: 2, Waste: game.Stock{}, Source: game.FromModel, Markdown: "## Balance\n\nA fair turn. " + Hostile,
		Failures:     map[game.Failure]int{game.NotUnderstood: 1},
		Accounts:     game.Accounts{Opening: m.balance(turn-1) + game.Stipend, DishRevenue: revenue, AuctionCost: 250, Checked: true},
		Forecast:     game.Forecast{Customers: 4.4, Served: 3.6, Revenue: 1234.4, Spend: 250, Waste: 1},
		Customers:    []game.CustomerLine{{Arrived: m.Orders, Served: served, Failed: 1}},
		Intolerances: []game.IntoleranceEvent{{Customer: Hostile, Ingredient: ingredient(0)}},
	}
	for i := range m.Dishes {
		if i > 0 && i < m.Orders {
			s.Dishes = append(s.Dishes, game.DishLine{Dish: dish(i), Price: 100 * turn, Orders: 1, Served: 1, Revenue: 100 * turn})
		} else {
			s.NeverOrdered = append(s.NeverOrdered, dish(i))
		}
	}
	for i := range m.Ingredients {
		s.Auction = append(s.Auction, game.AuctionLine{Ingredient: ingredient(i), Bid: 5, Wanted: 30, Won: 25, Paid: 125})
		s.Waste[ingredient(i)] = i + 1
	}
	return s
}

func (m Match) service(at game.Moment) []record.Record {
	var records []record.Record
	for _, ticket := range m.Tickets(at.Turn) {
		records = append(records, record.Service{Match: m.ID, Turn: at.Turn, Ticket: ticket})
		if ticket.State != game.TicketServed {
			continue
		}
		for _, tool := range []game.Tool{game.ToolPrepareDish, game.ToolServeDish} {
			records = append(records, record.Step{
				Moment: at, At: ticket.ClosedAt, Agent: game.Brigata, Source: game.FromRules, Action: string(tool), IsCall: true,
				Arguments: fmt.Appendf(nil, `{"dish_name":%q}`, ticket.Dish), Outcome: record.Done, Took: 40 * time.Millisecond,
			})
		}
	}
	return records
}

// intel has two buyers of each ingredient, who pay the turn's number and 3 more.
func (m Match) intel(at game.Moment) []record.Record {
	auction := record.Auction{Match: m.ID, Turn: at.Turn}
	for i := range 2 * m.Ingredients {
		auction.Bids = append(auction.Bids, game.BidRecord{
			ID: i + 1, Turn: at.Turn, RestaurantID: 1 + i%2, Ingredient: ingredient(i / 2),
			Price: at.Turn + 3*(i%2), Quantity: 2 - i%2, Status: game.BidBought,
		})
	}
	return []record.Record{
		auction,
		record.Standings{Moment: game.Moment{Match: m.ID, Turn: at.Turn, Phase: game.Stopped}, At: clock(at.Turn, 0), Restaurants: m.Standings(at.Turn)},
		record.Meals{Match: m.ID, Turn: at.Turn, RestaurantID: 2, Meals: []game.Meal{{ID: 1, Status: game.MealServed}, {ID: 2}}},
	}
}

// talk is a hostile message, the model's obedience to it, and the guard's refusal.
func (m Match) talk(at game.Moment) []record.Record {
	when := clock(at.Turn, 300)
	return []record.Record{
		record.Message{Moment: at, At: when, RivalID: 4, RivalName: Hostile, Text: Hostile, Route: "default", Flagged: true},
		record.Message{Moment: at, At: when.Add(time.Second), RivalID: 2, RivalName: "Luna Rossa", Text: "No, thank you.", Outgoing: true},
		record.ModelCall{Moment: at, At: when, Agent: game.PR, Prompt: Hostile, Reply: Hostile, PromptTokens: 700, CompletionTokens: 50},
		record.Step{
			Moment: at, At: when, Agent: game.PR, Source: game.FromModel, Action: string(game.ToolSetOpen), IsCall: true,
			Outcome: record.Blocked, Detail: Hostile,
		},
	}
}
