package store_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// One small turn, with something for every table.
var (
	noon = time.Date(2026, 3, 1, 12, 0, 0, 123456000, time.UTC)

	ticket = game.Ticket{
		Number: 1, Customer: "Ada Quill", CustomerID: 41, MealID: 900, Order: "Zuppa d’Orbita", Dish: "Zuppa d’Orbita",
		Intolerance: "Sale Lunare", Source: game.FromRules, Price: 320, State: game.TicketServed,
		OrderedAt: noon, CookingAt: noon.Add(time.Millisecond), ClosedAt: noon.Add(4 * time.Second),
	}
	summary = game.Summary{
		Turn: 3, Orders: 2, Served: 1, Failed: 1, Revenue: 320, Costs: 20, Profit: 300, Balance: 4300, Rank: 1,
		Waste: game.Stock{"Sale Lunare": 2}, Forecast: game.Forecast{Revenue: 310.5}, Markdown: "## Bilancio\n", Source: game.FromRules,
	}
	turnThree = strategy.TurnRecord{
		Turn: 3,
		Restaurants: []game.Restaurant{
			{ID: 5, Name: "Noi", Balance: 4300, Reputation: 99, Open: true, Inventory: game.Stock{"Sale Lunare": 2},
				Kitchen: []game.Preparation{{ID: "p1", Dish: "Pane di Cometa", Ready: true}},
				Menu:    game.Menu{{Name: "Zuppa d’Orbita", Price: 320}, {Name: "Pane di Cometa", Price: 100}}},
			{ID: 6, Name: `Robert'); DROP TABLE matches;-- "<b>"`, Balance: 4000, Reputation: 100},
		},
		Bids: []game.BidRecord{
			{ID: 70, Turn: 3, RestaurantID: 5, Ingredient: "Sale Lunare", Price: 2, Quantity: 10, Status: game.BidBought},
			{ID: 71, Turn: 3, RestaurantID: 6, Ingredient: "Sale Lunare", Price: 90, Quantity: 1, Status: game.BidSuperseded},
			{ID: 72, Turn: 3, RestaurantID: 6, Ingredient: "Sale Lunare", Price: 4, Quantity: 30, Status: game.BidBought},
		},
		Meals: map[int][]game.Meal{
			5: {{ID: 900, Turn: 3, RestaurantID: 5, CustomerID: 41, Customer: "Ada Quill", Request: "Zuppa d’Orbita", StartedAt: noon, Status: game.MealServed, ServedDishID: 7}},
			6: {},
		},
		Offered: []game.Bid{{Ingredient: "Sale Lunare", Price: 2, Quantity: 10}, {Ingredient: "Pepe Nano", Price: 1, Quantity: 4}},
	}
)

func serving(match string) game.Moment {
	return game.Moment{Match: match, Turn: 3, Phase: game.Serving}
}

func intolerance(match string) record.Intolerance {
	return record.Intolerance{Match: match, Turn: 3, Customer: "Ada Quill", Ingredient: "Sale Lunare"}
}

func note(match string) record.Note {
	return record.Note{Match: match, Agent: game.Chef, Key: "prices", Text: "dear dishes sold", LastTurn: 5}
}

func message(match, text string) record.Message {
	return record.Message{Moment: serving(match), At: noon, RivalID: 6, RivalName: "Loro", Text: text, Route: "default", Flagged: true}
}

func step(match, detail string) record.Step {
	return record.Step{Moment: serving(match), At: noon, Agent: game.Brigata, Source: game.FromRules, Action: "prepare_dish", IsCall: true,
		Arguments: json.RawMessage(`{"dish_name":"Zuppa d’Orbita"}`), Outcome: record.Done, Detail: detail, Took: time.Millisecond}
}

func fact(match string) record.Fact {
	return record.Fact{Match: match, Slug: "salt-is-short", Number: 1, Summary: "Salt is short.", Source: "keywords",
		Fact: game.Fact{Turn: 3, Kind: game.MarketTrend, Subject: game.AboutSupply, Ingredient: "Sale Lunare", Factor: 0.3, Confidence: 0.6}}
}

func profile(match string) record.Profile {
	return record.Profile{Match: match, Slug: "ada-quill", Customer: "Ada Quill", Summary: "Never hurries.", Source: "model",
		Profile: game.Profile{Archetype: game.Sage, SpeedPreference: game.Low, PriceSensitivity: game.Medium, QualityExpectation: game.High}}
}

func checkpoint(match, state string) record.Checkpoint {
	return record.Checkpoint{TeamID: 5, Match: match, At: noon, State: json.RawMessage(state)}
}

func wholeMatch(match string) []record.Record {
	return []record.Record{
		record.Match{ID: match, TeamID: 5, StartedAt: noon},
		checkpoint(match, `{"turn":3}`),
		record.Service{Match: match, Turn: 3, Ticket: ticket},
		record.Summary{Match: match, At: noon, Summary: summary},
		intolerance(match), note(match), message(match, "ciao\n\"amici\""), step(match, "ok"), fact(match), profile(match),
		record.ModelCall{Moment: serving(match), At: noon, Agent: game.Chef, Prompt: "plan", Reply: "fine", PromptTokens: 9, CompletionTokens: 1},
		record.Standings{Moment: game.Moment{Match: match, Turn: 3, Phase: game.Stopped}, At: noon, Restaurants: turnThree.Restaurants},
		record.Auction{Match: match, Turn: 3, Bids: turnThree.Bids},
		record.Offer{Match: match, Turn: 3, Bids: turnThree.Offered},
		record.Meals{Match: match, Turn: 3, RestaurantID: 5, Meals: turnThree.Meals[5]},
		record.Meals{Match: match, Turn: 3, RestaurantID: 6},
		record.Market{Match: match, Turn: 3, At: noon, Entries: []game.MarketEntry{
			{ID: 12, RestaurantID: 6, Side: game.Sell, Ingredient: "Pepe Nano", Quantity: 2, Price: 500, Status: game.EntryExpired, InsertedAt: noon},
		}},
	}
}

// checkWholeMatch reads back the rows that wholeMatch gave a match.
func checkWholeMatch(t *testing.T, s *store.Store, match string) {
	t.Helper()
	ctx := t.Context()
	got(s.Tickets(ctx, match, 3)).is(t, []game.Ticket{ticket})
	got(s.Summary(ctx, match, 3)).is(t, summary)
	got(s.Intolerances(ctx, match)).is(t, []record.Intolerance{intolerance(match)})
	got(s.Notes(ctx, match, 3)).is(t, []record.Note{note(match)})
	got(s.Messages(ctx, match, 6, 1)).is(t, []record.Message{message(match, "ciao\n\"amici\"")})
	got(s.Facts(ctx, match)).is(t, []record.Fact{fact(match)})
	got(s.History(ctx, match, 5)).is(t, []strategy.TurnRecord{turnThree})
	got(s.EntryIDs(ctx, match, game.EntryExpired)).is(t, []int{12})
}

// result is what a read returned.
type result[T any] struct {
	value T
	err   error
}

func got[T any](value T, err error) result[T] { return result[T]{value, err} }

func (r result[T]) ok(t testing.TB) T {
	t.Helper()
	must(t, r.err)
	return r.value
}

func (r result[T]) is(t testing.TB, want T) {
	t.Helper()
	if diff := cmp.Diff(want, r.ok(t)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
