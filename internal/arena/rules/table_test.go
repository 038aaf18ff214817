package rules_test

import (
	"slices"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

var (
	soup  = game.Recipe{Name: "Soup", PreparationTimeMs: 3000, Prestige: 50, Ingredients: game.Stock{"Leek": 1, "Salt": 1}}
	stew  = game.Recipe{Name: "Stew", PreparationTimeMs: 9000, Prestige: 50, Ingredients: game.Stock{"Beef": 1, "Salt": 1}}
	menu  = game.Menu{{Name: "Soup", Price: 40}, {Name: "Stew", Price: 60}}
	items = []string{"Beef", "Leek", "Salt"}
)

// failer is a *testing.T or a *rapid.T.
type failer interface {
	Helper()
	Fatalf(string, ...any)
}

// table is a game of three seats, of which the third has a waiter.
type table struct {
	*rules.Game
	t     failer
	world *world.World
	now   time.Time
}

func newTable(t failer, worldName string, seed uint64, customers int, script ...world.Step) *table {
	w, err := world.New(worldName, seed, game.NewCatalogue([]game.Recipe{soup, stew}))
	if err != nil {
		t.Fatalf("%v", err)
	}
	return &table{t: t, world: w, Game: rules.New(rules.Setup{
		World: w, Script: script, FirstTurn: 1, Customers: customers, Pace: rules.Pace{Speed: 1, Phases: map[game.Phase]time.Duration{game.Serving: 18 * time.Second}},
		Seats: []rules.Seat{{ID: 1, Name: "one"}, {ID: 2, Name: "two"}, {ID: 3, Name: "three", Waiter: true}},
	})}
}

func (tb *table) step() {
	tb.Begin(game.Phases[(slices.Index(game.Phases, tb.Phase())+1)%len(game.Phases)], tb.now)
}

// until plays on to the next time the phase begins, with no time passing.
func (tb *table) until(phase game.Phase) {
	for tb.step(); tb.Phase() != phase; {
		tb.step()
	}
}

func (tb *table) wait(d time.Duration) {
	tb.now = tb.now.Add(d)
	tb.Advance(tb.now)
}

func (tb *table) must(id int, calls ...game.Call) {
	tb.t.Helper()
	for _, call := range calls {
		if _, err := tb.Do(id, call, tb.now); err != nil {
			tb.t.Fatalf("%+v: %v", call, err)
		}
	}
}

func (tb *table) refused(id int, call game.Call, want string) {
	tb.t.Helper()
	if _, err := tb.Do(id, call, tb.now); err == nil || err.Error() != want {
		tb.t.Fatalf("%+v in %s: got %v, want %q", call, tb.Phase(), err, want)
	}
}

func (tb *table) seat(id int) game.Restaurant {
	r, _ := tb.Restaurant(id)
	return r
}

func (tb *table) tally(id int) rules.Tally { return tb.Tallies()[id-1] }

func bids(price, quantity int, ingredients ...string) game.PlaceBids {
	var call game.PlaceBids
	for _, name := range ingredients {
		call.Bids = append(call.Bids, game.Bid{Ingredient: name, Price: price, Quantity: quantity})
	}
	return call
}

// open plays to serving, with a seat open and holding so much of everything.
func (tb *table) open(id, units int) {
	tb.until(game.ClosedBid)
	tb.must(id, bids(1, units, items...), game.SaveMenu{Items: menu}, game.SetOpen{Open: true})
	tb.until(game.Serving)
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}
