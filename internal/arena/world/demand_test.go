package world_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

var catalogue = game.NewCatalogue(world.Recipes(1, 60))

func build(t *testing.T, name string, seed uint64) *world.World {
	t.Helper()
	w, err := world.New(name, seed, catalogue)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// offer lists the first dishes of the catalogue at one price.
func offer(dishes, price, reputation int) world.Offer {
	o := world.Offer{Reputation: reputation}
	for _, r := range catalogue.Recipes()[:dishes] {
		o.Menu = append(o.Menu, game.MenuItem{Name: r.Name, Price: price})
	}
	return o
}

func TestRecordedDemandFollowsTheFittedCurve(t *testing.T) {
	t.Parallel()
	w := build(t, "recorded", 1)
	long := offer(1, 100, 100)
	long.Menu = slices.Repeat(long.Menu, 32)
	got := w.Arrivals(w.Conditions(1), []world.Offer{offer(1, 100, 100), offer(1, 400, 100), offer(1, 100, 0), long, {}})
	// Weights of 1, 1/√4, 1 whatever the reputation, 32^0.8, and nothing when closed.
	for i, weight := range []float64{1, 0.5, 1, 16, 0} {
		if want := 250 * weight / 18.5; math.Abs(got[i]-want) > 1e-6 {
			t.Errorf("offer %d draws %v, want %v", i, got[i], want)
		}
	}
}

func TestRulebookCustomersHaveBudgetsAndMindReputation(t *testing.T) {
	t.Parallel()
	w := build(t, "rulebook", 1)
	alone := func(price int) float64 { return w.Arrivals(w.Conditions(1), []world.Offer{offer(30, price, 100)})[0] }
	if cheap, dear, ceiling := alone(50), alone(400), alone(1000); math.Round(cheap) != 250 || dear > 100 || dear < 50 || ceiling != 0 {
		t.Errorf("with no rival, 50 draws %v, 400 draws %v and 1000 draws %v", cheap, dear, ceiling)
	}
	if got := w.Arrivals(w.Conditions(1), []world.Offer{offer(30, 50, 100), offer(30, 50, 45)}); math.Abs(got[0]/got[1]-2) > 1e-6 {
		t.Errorf("reputations of 100 and 45 draw %v", got)
	}
}

func TestVisitsAverageOutToTheExpectedArrivals(t *testing.T) {
	t.Parallel()
	offers := []world.Offer{offer(40, 300, 100), offer(10, 90, 70), offer(25, 500, 90), {}}
	for _, name := range world.All {
		w := build(t, name, 4)
		got, want := make([]float64, len(offers)), make([]float64, len(offers))
		for round := 1; round <= 12; round++ {
			for i, expected := range w.Arrivals(w.Conditions(round), offers) {
				want[i] += expected
			}
			for _, visit := range w.Visits(round, offers, 0) {
				got[visit.Offer]++
			}
		}
		for i := range offers {
			if math.Abs(got[i]-want[i]) > 4*math.Sqrt(want[i]) {
				t.Errorf("%s: offer %d drew %v, want about %.0f", name, i, got[i], want[i])
			}
		}
	}
}

func TestOrdersComeInTheFourFormsAndATurnNeverMixesThem(t *testing.T) {
	t.Parallel()
	w := build(t, "recorded", 1)
	type form struct{ list, intolerant bool }
	forms, repeats := map[form]int{}, 0
	for round := 1; round <= 8; round++ {
		visits, came := w.Visits(round, []world.Offer{offer(60, 100, 100)}, 0), map[int]bool{}
		isList := func(v world.Visit) bool { return strings.HasPrefix(v.Request, "I want something with ") }
		for _, v := range visits {
			if order := catalogue.ReadOrder(v.Request); order.Dish != v.Dish.Name || strings.Join(order.Intolerances, "") != v.Customer.Intolerance {
				t.Errorf("%q reads as %+v", v.Request, order)
			}
			if isList(v) != isList(visits[0]) {
				t.Errorf("round %d mixes %q and %q", round, visits[0].Request, v.Request)
			}
			if came[v.Customer.ID] {
				repeats++
			}
			came[v.Customer.ID] = true
			forms[form{isList(v), v.Customer.Intolerance != ""}]++
		}
	}
	share := float64(forms[form{true, true}]+forms[form{false, true}]) / (8 * 250)
	if len(forms) != 4 || share < 0.13 || share > 0.21 || repeats == 0 {
		t.Errorf("forms %v, %.2f intolerant, %d second visits", forms, share, repeats)
	}
}

func TestIntolerancesClashOnlyWhereTheRulesApply(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]bool{"recorded": false, "rulebook": true} {
		visits := build(t, name, 1).Visits(1, []world.Offer{offer(60, 50, 100)}, 2000)
		if got := slices.ContainsFunc(visits, func(v world.Visit) bool { return !v.Customer.Tolerates(v.Dish) }); got != want {
			t.Errorf("%s: clashes = %v", name, got)
		}
	}
}

func TestVolatileNewsIsMostlyTrueAndSometimesFalse(t *testing.T) {
	t.Parallel()
	w := build(t, "volatile", 1)
	var truths, lies, surges int
	for round := 2; round <= 200; round++ {
		change := w.Conditions(round).Customers / w.Conditions(round-1).Customers
		told := false
		for _, fact := range w.News(round) {
			switch {
			case fact.Subject != game.AboutCustomers:
			case math.Abs(math.Log(fact.Factor/change)) < 0.25:
				truths, told = truths+1, true
			default:
				lies++
			}
		}
		if change > 2 && change < 10 {
			if surges++; !told {
				t.Errorf("round %d: %.1f times the customers, unannounced", round, change)
			}
		}
	}
	if lies == 0 || truths < 2*lies || surges == 0 {
		t.Errorf("%d true stories, %d false, %d surges", truths, lies, surges)
	}
	if news := build(t, "rulebook", 1).News(5); news != nil {
		t.Errorf("a steady world has news: %v", news)
	}
}

func TestRandomWorldsSpanTheRange(t *testing.T) {
	t.Parallel()
	seen := map[string]int{}
	const draws = 60
	for seed := range uint64(draws) {
		w := build(t, "random", seed)
		c := w.Conditions(1)
		for trait, has := range map[string]bool{
			"hidden meals": w.MealsHidden, "shifts": w.Shifting, "scarcity": c.Supply != nil,
			"a nearly flat price response": c.Tastes[1].Budget == 0 && c.Tastes[1].Price < 0.3,
			"hard ceilings":                c.Tastes[1].Budget > 0 && c.Tastes[1].Spread < 0.1,
		} {
			if has {
				seen[trait]++
			}
		}
	}
	for trait, n := range seen {
		if n == draws {
			t.Errorf("every draw has %s", trait)
		}
	}
	if len(seen) != 5 {
		t.Errorf("only these were drawn: %v", seen)
	}
}
