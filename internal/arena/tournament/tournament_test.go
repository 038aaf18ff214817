package tournament

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"math"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

var figuresOnly = cmpopts.IgnoreUnexported(Result{}, Standing{})

func small(name string) Config {
	return Config{World: name, Seed: 7, Matches: 1, Turns: 4, Policy: "adaptive", Recipes: world.Recipes(1, 40)}
}

func run(t *testing.T, c Config) Result {
	t.Helper()
	result, err := Run(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestTheResultIsTheSameOnAnyNumberOfCores(t *testing.T) {
	t.Parallel()
	c := small("volatile")
	c.Matches, c.Turns, c.Workers = 3, 3, 1
	alone := run(t, c)
	var played atomic.Int32
	c.Workers, c.Progress = 8, func() { played.Add(1) }

	if diff := cmp.Diff(alone, run(t, c), figuresOnly); diff != "" || played.Load() != 3 {
		t.Errorf("after %d matches: %s", played.Load(), diff)
	}
}

func TestAdaptiveWinsInEveryWorld(t *testing.T) {
	t.Parallel()
	for _, name := range world.Names {
		c := small(name)
		c.Turns, c.Baselines = 6, []string{"classic"}

		result := run(t, c)

		if best := result.Players[0]; best.Name != "adaptive" || best.Wins != 1 || best.MeanProfit <= result.Baselines[0].MeanProfit {
			t.Errorf("%s: first is %+v; classic in our seat made %.0f", name, best, result.Baselines[0].MeanProfit)
		}
	}
}

func TestProfitIsTheBalanceLessWhatWasGiven(t *testing.T) {
	t.Parallel()
	c := small("rulebook")
	c.Policy = "classic"

	for _, s := range run(t, c).Players {
		if want := s.Balances[3] - game.OpeningBalance - 4*game.Stipend; s.MeanProfit != want {
			t.Errorf("%s: profit %.0f, want %.0f", s.Name, s.MeanProfit, want)
		}
	}
}

func TestFixedPricingBaselinesKeepToTheirRule(t *testing.T) {
	t.Parallel()
	for name, rule := range map[string]func(game.Recipe) int{
		"flat-333":   func(game.Recipe) int { return 333 },
		"prestige-4": func(r game.Recipe) int { return 4 * (r.Prestige + 1) },
	} {
		build, err := findEntrant(name)
		if err != nil {
			t.Fatal(err)
		}
		match, err := arena.NewMatch(arena.Setup{Recipes: world.Recipes(1, 40), Seats: 4}, arena.Guest{ID: seat, Player: build(1, nil)})
		if err != nil {
			t.Fatal(err)
		}
		match.PlayTurn()
		own, _ := match.Game.Restaurant(seat)
		if len(own.Menu) == 0 {
			t.Errorf("%s has no menu", name)
		}
		for _, item := range own.Menu {
			if recipe, _ := match.World.Catalogue.Recipe(item.Name); item.Price != rule(recipe) {
				t.Errorf("%s asks %d for prestige %d", name, item.Price, recipe.Prestige)
			}
		}
	}
}

// A mistaken oracle would flatter the policy that is measured against it.
func TestTheOracleExpectsWhatTheWorldSends(t *testing.T) {
	t.Parallel()
	for _, name := range world.Names {
		var match *arena.Match
		player := oracle(1, func() *arena.Match { return match }).(*plannerPlayer)
		match, err := arena.NewMatch(arena.Setup{World: name, Seed: 3, Recipes: world.Recipes(1, 40)}, arena.Guest{ID: seat, Player: player})
		if err != nil {
			t.Fatal(err)
		}
		match.PlayTurn()
		var offers []world.Offer
		for _, r := range match.Game.Restaurants() {
			offers = append(offers, world.Offer{Menu: r.Menu, Reputation: 100})
		}
		own, _ := match.Game.Restaurant(seat)
		match.PlayTurn()
		offers[seat-1] = world.Offer{Menu: player.Plan().RecipePool, Reputation: own.Reputation}

		got, want := player.Plan().Forecast.Customers, match.World.Arrivals(match.Conditions(), offers)[seat-1]
		if math.Abs(got/want-1) > 0.1 {
			t.Errorf("%s: the oracle expects %.1f customers, and the world sends %.1f", name, got, want)
		}
	}
}

func TestStandingsSumUpTheMatches(t *testing.T) {
	played := matches{
		{{name: "a", profit: 10, orders: 10, served: 9, bought: 50, waste: 5, balances: []int{10}}, {profit: 5}},
		{{name: "a", profit: 20, orders: 30, served: 21, bought: 50, waste: 15, balances: []int{20}}, {profit: 20}},
		{{name: "a", profit: 30, balances: []int{30}}, {profit: 40}},
	}

	for _, scores := range played {
		markWinner(scores)
	}

	got := standing(played.ours())

	// Student's t for two degrees of freedom is 4.303. A tie is not a win.
	want := Standing{Name: "a", MeanProfit: 20, Interval: 4.303 * 10 / math.Sqrt(3), Wins: 1, ServedShare: 0.75, WasteShare: 0.2, Balances: []float64{20}}
	if diff := cmp.Diff(want, got, figuresOnly, cmp.Comparer(func(a, b float64) bool { return math.Abs(a-b) < 0.01 })); diff != "" {
		t.Error(diff)
	}
}

func TestTheChartIsWellFormedAndKeepsNamesAsText(t *testing.T) {
	result := Result{World: "rulebook", Matches: 2, Turns: 2, Players: []Standing{
		{Name: "<b>&", Ours: true, Balances: []float64{3000, 9000}}, {Name: "close", Balances: []float64{2000, 8990}},
	}}
	var svg bytes.Buffer
	if err := result.WriteChart(&svg); err != nil {
		t.Fatal(err)
	}
	var picture struct {
		Lines []struct{} `xml:"polyline"`
		Texts []struct {
			Y    float64 `xml:"y,attr"`
			Text string  `xml:",chardata"`
		} `xml:"text"`
	}
	if err := xml.Unmarshal(svg.Bytes(), &picture); err != nil {
		t.Fatal(err)
	}
	heights := map[string]float64{}
	for _, text := range picture.Texts {
		heights[text.Text] = text.Y
	}
	ours, other := heights["<b>& * 9,000"], heights["close 8,990"]
	if len(picture.Lines) != 2 || ours == 0 || other-ours < labelHeight {
		t.Errorf("%d lines, labels at %v", len(picture.Lines), heights)
	}
}

func TestABadConfigIsNamed(t *testing.T) {
	for want, spoil := range map[string]func(*Config){
		"matches":      func(c *Config) { c.Matches = 0 },
		"turns":        func(c *Config) { c.Turns = -1 },
		"workers":      func(c *Config) { c.Workers = -1 },
		"oracle knows": func(c *Config) { c.World, c.Policy = "logit", "oracle" },
		`"mars"`:       func(c *Config) { c.World = "mars" },
		`"bold"`:       func(c *Config) { c.Policy = "bold" },
		`"flat-NaN"`:   func(c *Config) { c.Baselines = []string{"flat-NaN"} },
		`"prestige-0"`: func(c *Config) { c.Baselines = []string{"prestige-0"} },
	} {
		c := small("recorded")
		spoil(&c)
		if _, err := Run(t.Context(), c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", want, err)
		}
	}
}

func TestACancelledTournamentStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	c := small("recorded")
	c.Policy, c.Matches, c.Turns, c.Progress = "ceiling", 1000, 1, cancel

	if _, err := Run(ctx, c); !errors.Is(err, context.Canceled) {
		t.Errorf("err = %v", err)
	}
}
