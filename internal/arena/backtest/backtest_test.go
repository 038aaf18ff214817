package backtest_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/arena/backtest"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
	"github.com/brigata-di-cucina/cucina/strategy"
	"github.com/brigata-di-cucina/cucina/strategy/policy"
)

var (
	start   = time.Date(2031, time.March, 4, 12, 0, 0, 0, time.UTC)
	recipes = []game.Recipe{{Name: "Soup", Ingredients: game.Stock{"Salt": 1}}, {Name: "Cake", Ingredients: game.Stock{"Egg": 1}}}
)

// telltale lists cake, and notes in told what each snapshot held.
type telltale struct{ strategy.Snapshot }

var told []string

func init() {
	strategy.Register("telltale", func(s strategy.Snapshot) strategy.Policy {
		var turns []int
		for _, turn := range s.History {
			turns = append(turns, turn.Turn)
		}
		told = append(told, fmt.Sprintf("turn %d: budget %d, max price %d, history %v, %d facts, %d profiles",
			s.Turn, s.Budget(), s.Limits.MaxPrice, turns, len(s.Facts), len(s.Profiles)))
		return telltale{s}
	})
}

func (telltale) Plan() strategy.Plan {
	return strategy.Plan{IngredientNeeds: game.Stock{"Egg": 4}, BidPrices: map[string]int{"Egg": 2}, Forecast: game.Forecast{Customers: 999}}
}

func (telltale) Menu(game.Stock) game.Menu { return game.Menu{{Name: "Cake", Price: 70}} }

// Forecast expects to sell all the salt as soup.
func (telltale) Forecast(menu game.Menu, stock game.Stock) game.Forecast {
	n := float64(stock["Salt"])
	return game.Forecast{Customers: n, Served: n, Revenue: n * float64(menu.Price("Soup"))}
}

func at(turn, minute int) time.Time { return start.Add(time.Duration(10*turn+minute) * time.Minute) }

func step[T any](turn int, phase game.Phase, action string, arguments T, outcome record.Outcome) record.Step {
	text, _ := json.Marshal(arguments)
	return record.Step{Moment: game.Moment{Match: "m", Turn: turn, Phase: phase}, At: at(turn, 1), Action: action, Arguments: text, Outcome: outcome}
}

// soupTurn wins 5 of 6 units of salt, lists soup at 100, and has some orders.
func soupTurn(turn, orders int, open bool) []record.Record {
	menu := func(price int) game.SaveMenu { return game.SaveMenu{Items: game.Menu{{Name: "Soup", Price: price}}} }
	return []record.Record{
		step(turn, game.Speaking, record.PlanAction, strategy.Plan{MaxAuctionBudget: 100 * turn, Limits: game.Limits{MaxPrice: 500}}, record.Done),
		step(turn, game.ClosedBid, record.PlanAction, strategy.Plan{Limits: game.Limits{MaxPrice: 100}}, record.Done),
		step(turn, game.ClosedBid, "save_menu", menu(90), record.Done),
		step(turn, game.Waiting, "save_menu", menu(100), record.Done),
		step(turn, game.Waiting, "save_menu", menu(900), record.Refused),
		step(turn, game.Waiting, string(game.ToolSetOpen), game.SetOpen{Open: open}, record.Done),
		record.Offer{Match: "m", Turn: turn, Bids: []game.Bid{{Ingredient: "Salt", Price: 1, Quantity: 6}}},
		record.Summary{Match: "m", Summary: game.Summary{
			Turn: turn, Orders: orders, Served: min(orders, 5), Auction: []game.AuctionLine{{Ingredient: "Salt", Wanted: 6, Won: 5}},
			Accounts: game.Accounts{Opening: 2000, DishRevenue: 100 * min(orders, 5)},
		}},
	}
}

// writeMatch stores turns 1, 2, 4 and 5. We closed early in 2 and never opened in 4, and 6 is not over.
func writeMatch(t *testing.T, s *store.Store) {
	records := []record.Record{record.Match{ID: "m", TeamID: 1, StartedAt: start}, step(1, game.Speaking, record.RecipesAction, recipes, record.Done)}
	records = append(records, soupTurn(1, 3, true)...)
	records = append(records, soupTurn(2, 9, true)...)
	records = append(records, step(2, game.Serving, string(game.ToolSetOpen), game.SetOpen{}, record.Done))
	records = append(records, soupTurn(4, 0, false)...)
	records = append(records, soupTurn(5, 9, true)...)
	records = append(records, record.Offer{Match: "m", Turn: 6})
	if err := s.Write(t.Context(), records...); err != nil {
		t.Fatal(err)
	}
	// One post of each kind is read just before turn 2 is planned, and one just after.
	var posts []record.Record
	for _, minute := range []int{0, 2} {
		page := func(kind record.BlogKind) record.BlogPage {
			return record.BlogPage{Slug: fmt.Sprint(kind, minute), Kind: kind, Match: "m", Turn: 2, FetchedAt: at(2, minute), Processed: true}
		}
		news, bio := page(record.BlogNews), page(record.BlogBio)
		posts = append(posts,
			record.BlogPost{BlogPage: news, Records: []record.Record{record.Fact{Match: "m", Slug: news.Slug, Fact: game.Fact{Turn: 2, Factor: 2}}}},
			record.BlogPost{BlogPage: bio, Records: []record.Record{record.Profile{Match: "m", Slug: bio.Slug, Customer: bio.Slug}}})
	}
	if err := s.Write(t.Context(), posts...); err != nil {
		t.Fatal(err)
	}
}

func run(t *testing.T, s *store.Store, name string, recipes []game.Recipe) (backtest.Result, error) {
	t.Helper()
	match, err := s.FindMatch(t.Context(), "")
	if err == nil && recipes == nil {
		recipes, err = s.Recipes(t.Context(), match.ID)
	}
	if err != nil {
		t.Fatal(err)
	}
	runner := policy.NewRunner(zap.NewNop())
	defer runner.Close()
	told = nil
	return backtest.Run(t.Context(), backtest.Config{Store: s, Match: match, Runner: runner, Policy: name, Recipes: recipes, AuctionShare: 0.2})
}

func TestAPolicyKnowsOnlyThePastAndIsScoredOnTheMenuPlayed(t *testing.T) {
	played, imported := storetest.New(t), storetest.New(t)
	writeMatch(t, played)
	var file bytes.Buffer
	if _, err := played.Export(t.Context(), "m", &file); err != nil {
		t.Fatal(err)
	}
	if _, err := imported.Import(t.Context(), &file); err != nil {
		t.Fatal(err)
	}
	for _, s := range []*store.Store{played, imported} {
		result, err := run(t, s, "telltale", nil)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff([]string{
			"turn 1: budget 100, max price 500, history [], 0 facts, 0 profiles",
			"turn 2: budget 200, max price 500, history [1], 1 facts, 1 profiles",
			"turn 4: budget 400, max price 500, history [1 2], 2 facts, 2 profiles",
			"turn 5: budget 500, max price 500, history [1 2 4], 2 facts, 2 profiles",
		}, told); diff != "" {
			t.Error(diff)
		}
		if diff := cmp.Diff(backtest.Turn{
			Turn: 1, Budget: 100, ForecastBy: "telltale", Warnings: []string{},
			Would:    backtest.Decision{Bids: []game.Bid{{Ingredient: "Egg", Price: 2, Quantity: 4}}, Menu: game.Menu{{Name: "Cake", Price: 70}}},
			Played:   backtest.Decision{Bids: []game.Bid{{Ingredient: "Salt", Price: 1, Quantity: 6}}, Menu: game.Menu{{Name: "Soup", Price: 100}}},
			Forecast: &backtest.Outcome{Customers: 5, Served: 5, Revenue: 500},
			Actual:   backtest.Outcome{Customers: 3, Served: 3, Revenue: 300},
		}, result.Turns[0]); diff != "" {
			t.Error(diff)
		}
		if got, want := result.Scores["customers"], (backtest.Score{Turns: 2, MeanActual: 6, MeanForecast: 5, MeanError: 3}); got != want || result.Scores["revenue"].Turns != 3 {
			t.Errorf("the scores are %+v", result.Scores)
		}
		if text := result.Text() + result.Turns[0].Text(); !strings.Contains(text, "closed early") || !strings.Contains(text, "Cake") || strings.Contains(text, "profit") {
			t.Error(text)
		}
	}
}

func TestAFaultOrTheWrongRecipesIsAnErrorThatNamesTheTurn(t *testing.T) {
	s := storetest.New(t)
	if err := s.Write(t.Context(), append(soupTurn(7, 3, true), record.Match{ID: "m", TeamID: 1, StartedAt: start})...); err != nil {
		t.Fatal(err)
	}
	if _, err := run(t, s, "exec:false", recipes); !strings.Contains(fmt.Sprint(err), `turn 7: the policy "exec:false" failed`) {
		t.Error(err)
	}
	if _, err := run(t, s, "classic", recipes[1:]); !strings.Contains(fmt.Sprint(err), "turn 7: these are not the match's recipes") {
		t.Error(err)
	}
}
