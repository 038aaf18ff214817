package evaluator

import (
	"flag"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/play/tally"
)

var update = flag.Bool("update", false, "rewrite testdata/turn.md")

const (
	soup, tart, stew = "Comet Soup", "Kelp Tart", "Moon Stew"
	closing          = 2000 + 2*300 + 40 - 22 - 15 - 4
)

// turn has a little of everything: two soups sold, a tart declined, an order
// that we never saw, a lost bid, a buy, and two entries of which one was taken.
func turn() evidence {
	cooking := time.Unix(1, 0)
	posted := func(id, price int, status game.EntryStatus) game.MarketEntry {
		return game.MarketEntry{ID: id, RestaurantID: 1, Side: game.Sell, Ingredient: "Kelp", Quantity: 1, Price: price, Status: status}
	}
	view := state.View{
		Position: state.Position{Moment: game.Moment{Turn: 4}},
		Server: state.Server{
			Me: game.Restaurant{ID: 1, Balance: 1959},
			Catalogue: game.NewCatalogue([]game.Recipe{
				{Name: soup, Ingredients: game.Stock{"Salt": 1, "Kelp": 1}},
				{Name: tart, Ingredients: game.Stock{"Kelp": 1, "Flour": 1}},
				{Name: stew, Ingredients: game.Stock{"Salt": 1, "Ash": 1}},
			}),
			Restaurants: []game.Restaurant{{ID: 1, Balance: 1959}, {ID: 2, Balance: 2100}},
		},
		Tally: state.Tally{
			Planning: state.Planning{Opening: new(2000)},
			Choices: state.Choices{
				Edits:    []game.Edit{{Description: "prices up 5%", Before: game.Forecast{Revenue: 790, Spend: 28}, After: game.Forecast{Revenue: 810, Spend: 28}}},
				Won:      game.Stock{"Kelp": 5, "Salt": 3},
				Forecast: game.Forecast{Customers: 5.2, Served: 3.6, Revenue: 810, Spend: 28, Waste: 2},
			},
			Accepted: state.Accepted{
				Bids: []game.Bid{
					{Ingredient: "Ash", Price: 1, Quantity: 2}, {Ingredient: "Kelp", Price: 2, Quantity: 5}, {Ingredient: "Salt", Price: 4, Quantity: 4},
				},
				Menu: game.Menu{{Name: soup, Price: 300}, {Name: tart, Price: 200}, {Name: stew, Price: 90}},
				Trades: []game.Trade{
					{EntryID: 7, Side: game.Buy, Ingredient: "Flour", Quantity: 1, Price: 15},
					posted(0, 40, "").Terms(), posted(0, 55, "").Terms(),
				},
			},
		},
	}
	e := evidence{View: view, Closing: &reading{Balance: closing}, Restaurants: []game.Restaurant{{ID: 1, Balance: closing}, {ID: 2, Balance: 9000}}}
	e.Turn = tally.FromBoard(view, []game.Ticket{
		{Number: 1, MealID: 11, Customer: "Ada", Order: soup, Dish: soup, State: game.TicketServed, CookingAt: cooking},
		{Number: 2, Customer: "Bo", Order: "I want to eat Kelp Tart. I'm intolerant to Flour", Dish: tart, State: game.TicketFailed, Failure: game.Intolerant},
		{Number: 3, MealID: 13, Customer: "Ada", Order: soup, Dish: soup, State: game.TicketServed, CookingAt: cooking},
	})
	e.Profile = func(name string) (game.Profile, bool) {
		profile, ok := map[string]game.Profile{"Ada": {Archetype: game.Sage}}[name]
		return profile, ok
	}
	e.Meals = []game.Meal{
		{ID: 11, Customer: "Ada", Request: soup, Status: game.MealServed, ServedDishID: 1},
		{ID: 12, Customer: "Bo", Request: "I want to eat Kelp Tart. I'm intolerant to Flour", Status: game.MealCancelled},
		{ID: 13, Customer: "Ada", Request: soup, Status: game.MealServed, ServedDishID: 1},
		{ID: 14, Customer: "Cy", Request: tart, Status: game.MealCancelled},
	}
	e.History = []game.BidRecord{
		{RestaurantID: 1, Ingredient: "Kelp", Price: 9, Quantity: 9, Status: game.BidSuperseded},
		{RestaurantID: 1, Ingredient: "Kelp", Price: 2, Quantity: 5, Status: game.BidBought},
		{RestaurantID: 1, Ingredient: "Salt", Price: 4, Quantity: 3, Status: game.BidBought},
		{RestaurantID: 2, Ingredient: "Ash", Price: 5, Quantity: 8, Status: game.BidBought},
	}
	// Entry 3 is an earlier turn's, on the same terms as entry 9.
	e.Market = []game.MarketEntry{posted(3, 55, game.EntryTraded), posted(8, 40, game.EntryTraded), posted(9, 55, game.EntryExpired)}
	return e
}

func TestATurnIsReportedInSixSections(t *testing.T) {
	s := account(turn())
	if *update {
		if err := os.WriteFile("testdata/turn.md", []byte(s.Markdown), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile("testdata/turn.md")
	if diff := cmp.Diff(string(want), s.Markdown); err != nil || diff != "" {
		t.Error(err, diff)
	}
	if s.Rank != 2 {
		t.Errorf("rank %d", s.Rank)
	}
}

func TestTheBalanceIsReconciledOrTheGapIsStated(t *testing.T) {
	type outcome struct {
		Opening, Balance, Unexplained int
		Checked                       bool
		Caveats                       int
	}
	read := func(balance int, when timing) func(*evidence) {
		return func(e *evidence) { e.Closing = &reading{Balance: balance, timing: when} }
	}
	for name, tc := range map[string]struct {
		change func(*evidence)
		want   outcome
	}{
		"a credit short":                 {read(closing-1, inTime), outcome{2000, closing - 1, -1, true, 0}},
		"a thousand over, read in time":  {read(closing+1000, inTime), outcome{2000, closing + 1000, 1000, true, 0}},
		"read in the next turn":          {read(closing+1000, withStipend), outcome{2000, closing, 0, true, 0}},
		"read two turns later":           {read(closing+2000, withStipend), outcome{2000, closing, 0, true, 0}},
		"read just before the next turn": {read(closing, maybeStipend), outcome{2000, closing, 0, true, 0}},
		"read just after it began":       {read(closing+1000, maybeStipend), outcome{2000, closing, 0, true, 0}},
		"read after the next auction":    {read(123, tooLate), outcome{2000, closing, 0, false, 1}},
		"no opening balance":             {func(e *evidence) { e.View.Opening = nil }, outcome{2000, closing, 0, false, 1}},
		"no opening balance, but last turn's close": {func(e *evidence) {
			e.View.Opening, e.View.LastSummary = nil, &game.Summary{Turn: 3, Balance: 990, Accounts: game.Accounts{Checked: true}}
		}, outcome{1990, closing, 10, true, 0}},
		"no balance at all":       {func(e *evidence) { e.View.Opening, e.Closing = nil, nil }, outcome{1360, 1959, 0, false, 1}},
		"an empty history":        {func(e *evidence) { e.History = []game.BidRecord{} }, outcome{2000, closing, 0, true, 1}},
		"no meals and no history": {func(e *evidence) { e.Meals, e.History = nil, nil }, outcome{2000, closing, 0, true, 2}},
		"no market":               {func(e *evidence) { e.Market = nil }, outcome{2000, closing, 40, true, 1}},
		"no tickets and no bids in the tally": {
			func(e *evidence) { e.Tickets, e.Bids = nil, nil }, outcome{2000, closing, 0, true, 0},
		},
	} {
		e := turn()
		tc.change(&e)
		s := account(e)
		got := outcome{s.Accounts.Opening, s.Balance, s.Accounts.Unexplained, s.Accounts.Checked, len(s.Caveats)}
		if got != tc.want {
			t.Errorf("%s: got %+v, want %+v", name, got, tc.want)
		}
		if claims := strings.Contains(s.Markdown, "to the credit"); claims != (got.Checked && got.Unexplained == 0) {
			t.Errorf("%s: the report says\n%s", name, s.Markdown)
		}
	}
}

func TestTheServerOverrulesATicket(t *testing.T) {
	for name, tc := range map[string]struct {
		change  func(*game.Ticket, *game.Meal)
		failure game.Failure
	}{
		"its reply was lost": {func(t *game.Ticket, _ *game.Meal) { t.State = game.TicketServing }, ""},
		"its row lags":       {func(_ *game.Ticket, m *game.Meal) { m.Status = game.MealWaiting }, ""},
		"the customer left":  {func(_ *game.Ticket, m *game.Meal) { m.Status = game.MealCancelled }, game.CustomerLeft},
		"a wrong dish":       {func(_ *game.Ticket, m *game.Meal) { m.ServedDishID = 3 }, game.WrongDish},
	} {
		e := turn()
		tc.change(&e.Tickets[0], &e.Meals[0])
		s := account(e)
		want := 600
		if tc.failure != "" {
			want = 300
		}
		if s.Orders != 4 || s.Accounts.DishRevenue != want || tc.failure != "" && s.Failures[tc.failure] != 1 {
			t.Errorf("%s: %d orders, revenue %d, failures %v", name, s.Orders, s.Accounts.DishRevenue, s.Failures)
		}
	}
}

func TestAPortionHandedToTheNextCustomerIsCookedOnce(t *testing.T) {
	for secondBegan, saltLeft := range map[int64]int{4: 1, 6: 2} {
		e := turn()
		e.Meals[0].Status = game.MealCancelled
		e.Tickets[0].State, e.Tickets[0].ClosedAt = game.TicketFailed, time.Unix(5, 0)
		e.Tickets[2].CookingAt = time.Unix(secondBegan, 0)
		if got := account(e).Waste["Salt"]; got != saltLeft {
			t.Errorf("the first left at 5 s and the second began at %d s: %d salt left, want %d", secondBegan, got, saltLeft)
		}
	}
}

func TestACustomersNameStaysText(t *testing.T) {
	e := turn()
	e.Meals[1].Customer = "Bo|x\n## Waste <img src=x> [a](http://b) \x1b[2J"
	want := `| Bo\|x\\u000a\#\# Waste \<img src=x\> \[a\](http\://b) \\u001b\[2J | Flour `
	s := account(e)
	if !strings.Contains(s.Markdown, want) || strings.Contains(draft(s), "Bo") {
		t.Errorf("got\n%s", s.Markdown)
	}
}

func TestAModelsWordingIsKeptOnlyIfFaithful(t *testing.T) {
	s := account(turn())
	for _, tc := range []struct{ old, new, problem string }{
		{"Revenue was 640 and", "We took in 640, while", ""},
		{"2599", "2,599", ""},
		{"## Balance", "```markdown\n# Turn 4\n## BALANCE", ""},
		{"640", "641", "figures"},
		{"of 599", "of -599", "figures"},
		{"2599", "25,99", "figures"},
		{"640 and costs were 41", "41 and costs were 640", "figures"},
		{" The balance closed at 2599.", "", "figures"},
		{"2599.", "2599, twice the leader's.", "figures"},
		{"2599.", "2599. Raise the prices.", "advice"},
		{"2599.", "2599. We should bid for more.", "advice"},
		{"## Waste", "## Leftovers", "not called Waste"},
		{"## Waste", "", "5 sections"},
		{"2599.", "2599." + strings.Repeat(" la", 300), "bytes"},
	} {
		text := strings.Replace(draft(s), tc.old, tc.new, 1)
		got, err := withWording(s, text)
		switch {
		case text == draft(s):
			t.Errorf("%q is not in the draft:\n%s", tc.old, text)
		case tc.problem == "" && (err != nil || got.Source != game.FromModel || !strings.Contains(got.Markdown, "| Comet Soup |   300 |")):
			t.Errorf("%q: %v\n%s", tc.new, err, got.Markdown)
		case tc.problem != "" && (err == nil || !strings.Contains(err.Error(), tc.problem) || got.Markdown != s.Markdown):
			t.Errorf("%q: got %v, want a complaint of %s", tc.new, err, tc.problem)
		}
	}
	if _, err := withWording(s, ""); err == nil {
		t.Error("an empty text was kept")
	}
}
