package world_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// four has dishes a to d, of prestige 25 to 100.
var four = game.NewCatalogue([]game.Recipe{
	{Name: "a", Prestige: 25, Ingredients: game.Stock{"x": 1}}, {Name: "b", Prestige: 50, Ingredients: game.Stock{"x": 1}},
	{Name: "c", Prestige: 75, Ingredients: game.Stock{"x": 1}}, {Name: "d", Prestige: 100, Ingredients: game.Stock{"x": 1}},
})

// listing offers a dish for each letter. The last price stands for the rest.
func listing(dishes string, prices ...int) world.Offer {
	o := world.Offer{Reputation: 100}
	for i, dish := range dishes {
		o.Menu = append(o.Menu, game.MenuItem{Name: string(dish), Price: prices[min(i, len(prices)-1)]})
	}
	return o
}

// town has 120 customers of one taste.
func town(t *testing.T, taste string) *world.World {
	t.Helper()
	spec, err := world.Read(strings.NewReader("{customers: 120, careless: true, tastes: [{share: 1, patience: 90s, " + taste + "}]}"))
	if err != nil {
		t.Fatal(err)
	}
	return spec.Build(1, four)
}

func TestEachWayOfChoosingGivesTheSharesWorkedOutByHand(t *testing.T) {
	t.Parallel()
	type offers = []world.Offer
	ladder := offers{listing("a", 100), listing("a", 200), listing("a", 300)}
	e := math.E
	for _, c := range []struct {
		taste  string
		offers offers
		want   []float64
	}{
		{"rule: power, price: 1", offers{listing("abc", 100, 100, 400), listing("a", 100)}, []float64{40, 80}},
		{"rule: power, price: 1, price_summary: median", offers{listing("abc", 100, 100, 400), listing("a", 100)}, []float64{60, 60}},
		{"rule: power, price: 1, price_summary: highest", offers{listing("ab", 100, 300), listing("a", 100)}, []float64{30, 90}},
		{"rule: power, price: 1, price_floor: 50", offers{listing("a", 1), listing("a", 100)}, []float64{80, 40}},
		{"rule: power, prestige: 1, reads: 1", offers{listing("ad", 100), listing("ca", 100)}, []float64{30, 90}},
		{"rule: power, size: 1, size_cap: 2", offers{listing("abcd", 100), listing("a", 100)}, []float64{80, 40}},
		{"rule: power, stay_home: 3", ladder, []float64{20, 20, 20}},
		{"rule: power, max_price: 250", ladder, []float64{60, 60, 0}},
		{"rule: power, min_dishes: 2, min_prestige: 60", offers{listing("d", 100), listing("ab", 100), listing("cd", 100)}, []float64{0, 0, 120}},
		{"rule: power, price: 1, picks: best", ladder, []float64{120, 0, 0}},
		{"rule: power, price: 1, picks: best", offers{listing("a", 100), listing("a", 100)}, []float64{60, 60}},
		{"rule: power, price: 1, picks: best, considers: 2", ladder, []float64{120 * 5.0 / 9, 120 * 3.0 / 9, 120 * 1.0 / 9}},
		{"rule: power, price: 1, picks: rank", ladder, []float64{120 * 6.0 / 11, 120 * 3.0 / 11, 120 * 2.0 / 11}},
		{"rule: power, loss_aversion: 1", ladder, []float64{45, 45, 30}},
		{"rule: power, ideal_price: 200", offers{listing("a", 100), listing("a", 400)}, []float64{60, 60}},
		{"rule: power, overload: 10", offers{listing("a", 100), listing("ab", 100)}, []float64{120 / (1 + math.Exp(-0.1)), 120 / (1 + math.Exp(0.1))}},
		{"rule: logit, price: 4, prestige: 4", offers{listing("b", 500), listing("c", 500), listing("b", 250)}, []float64{120 / (1 + 2*e), 120 * e / (1 + 2*e), 120 * e / (1 + 2*e)}},
		{"rule: surplus, markup: 4, price: 1, size: 0.5, stay_home: 1", offers{listing("abcd", 100, 200, 300, 400), listing("a", 100)}, []float64{60, 30}},
		{"rule: craving, markup: 4, price: 1", offers{listing("ab", 100, 200), listing("a", 100)}, []float64{10 + 15, 10}},
		{"rule: bargains, markup: 4, size: 1", offers{listing("abcd", 200), listing("d", 400), listing("d", 401)}, []float64{90, 30, 0}},
		{"rule: elimination", offers{listing("cd", 100), listing("a", 300)}, []float64{120, 0}},
	} {
		w := town(t, c.taste)
		if diff := cmp.Diff(c.want, w.Arrivals(w.Conditions(1), c.offers), cmpopts.EquateApprox(0, 1e-6)); diff != "" {
			t.Errorf("%s:\n%s", c.taste, diff)
		}
	}
}

func TestCustomersOrderAsTheirTasteSays(t *testing.T) {
	t.Parallel()
	for taste, want := range map[string]float64{ // the share that orders d
		"rule: power":                                0.5,
		"rule: power, thrift: 1":                     0.25,
		"rule: power, prestige: 1, orders: appeal":   0.8,
		"rule: power, orders: finest":                1,
		"rule: power, orders: finest, budget: 200":   0,
		"rule: bargains, markup: 3.5":                1,
		"rule: craving, orders: appeal, markup: 0.1": 0.5,
	} {
		visits := town(t, taste).Visits(1, []world.Offer{listing("ad", 100, 300)}, 2000)
		all := float64(len(visits))
		got := float64(len(slices.DeleteFunc(visits, func(v world.Visit) bool { return v.Dish.Name != "d" }))) / all
		if !(math.Abs(got-want) < 0.07) {
			t.Errorf("%s: %.2f order the finer dish, want %.2f", taste, got, want)
		}
	}
}

func TestCustomersRemember(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		taste string
		price int
		want  float64
	}{
		{"rule: power", 100, 60},
		{"rule: power, loyalty: 0.5", 100, 90},
		{"rule: power, loyalty: 0.5", 200, 60},
		{"rule: power, herding: 1", 100, 120},
	} {
		w := town(t, c.taste)
		w.Visits(1, []world.Offer{listing("a", 100), {}}, 6000) // nearly everyone comes
		if got := w.Arrivals(w.Conditions(2), []world.Offer{listing("a", c.price), listing("a", c.price)})[0]; math.Abs(got-c.want) > 0.5 {
			t.Errorf("%s: at %d, %.1f come back to the only place that was open, want %v", c.taste, c.price, got, c.want)
		}
	}
}

func TestFalseProfilesChangeTheBiographiesAndNoChoice(t *testing.T) {
	t.Parallel()
	honest, lying := build(t, "archetypes", 1), build(t, "false-profiles", 1)
	same := 0.0
	for i, customer := range lying.Customers {
		if customer.Profile == honest.Customers[i].Profile {
			same++
		}
	}
	offers := []world.Offer{offer(40, 300, 100), offer(10, 90, 70)}
	if share := same / float64(len(honest.Customers)); math.Abs(share-0.25) > 0.05 {
		t.Errorf("%.2f of the biographies are true, want a chance's share", share)
	}
	if a, b := honest.Arrivals(honest.Conditions(1), offers), lying.Arrivals(lying.Conditions(1), offers); !slices.Equal(a, b) {
		t.Errorf("arrivals differ: %v and %v", a, b)
	}
}

func TestContestDrawsWhatTheRecordingsLeaveOpen(t *testing.T) {
	t.Parallel()
	forms, size := map[string]bool{}, 0.0
	const seeds = 200
	for seed := range uint64(seeds) {
		spec, _ := world.BuiltIn("contest", seed)
		taste := spec.Tastes[0]
		forms[string(taste.Rule)+string(taste.PriceSummary)], size = true, size+taste.Size/seeds
	}
	if len(forms) != 3 || math.Abs(size-0.88) > 0.02 {
		t.Errorf("forms %v, mean size exponent %.2f", forms, size)
	}
}
