package tournament

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// pairs draws profits as matches give them: a skewed luck of the seed that both
// players share, and a little noise of each one's own.
func pairs(random *rand.Rand, matches int, difference float64) (baseline, policy []float64) {
	for range matches {
		luck := 100_000 * math.Exp(0.4*random.NormFloat64())
		baseline = append(baseline, luck*(1+0.05*random.NormFloat64())+difference)
		policy = append(policy, luck*(1+0.05*random.NormFloat64()))
	}
	return baseline, policy
}

func TestTheIntervalCoversAKnownDifferenceNineteenTimesInTwenty(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	const difference, trials = 3000, 2000
	for _, matches := range []int{3, 20} {
		covered := 0.0
		for range trials {
			if c := compare(pairs(random, matches, difference)); math.Abs(c.Difference-difference) <= c.DifferenceInterval {
				covered++
			}
		}
		if share := covered / trials; share < 0.935 || share > 0.97 {
			t.Errorf("with %d matches the interval covers it %.3f of the time", matches, share)
		}
	}
}

func TestVerdicts(t *testing.T) {
	policy := []float64{100, 500, 900}
	for _, c := range []struct {
		baseline []float64
		want     Verdict
		sentence string
	}{
		{[]float64{110, 511, 912}, Better, "b is better than p: +11 ± 2 a match."},
		{[]float64{90, 489, 888}, Worse, "b is worse than p: -11 ± 2 a match."},
		// A mean of half a standard deviation takes 34 pairs, by any table of power.
		{[]float64{95, 505, 915}, CannotTell, "We cannot tell b from p: +5 ± 25 a match. About 31 more matches would tell."},
		{[]float64{0, 500, 1001}, CannotTell, "Even 10,000 matches would hardly tell them apart."},
		{policy, CannotTell, "They made the same profit in every match."},
		{[]float64{110}, CannotTell, "+10. It takes at least two matches."},
	} {
		got := compare(c.baseline, policy[:len(c.baseline)])
		sentence := Result{Policy: "p", Matches: len(c.baseline)}.verdict(Standing{Name: "b", Comparison: got})
		if got.Verdict != c.want || !strings.Contains(sentence, c.sentence) {
			t.Errorf("%v: %s: %s", c.baseline, got.Verdict, sentence)
		}
	}
}

// quick is a tournament of fixed rules in a small field.
func quick(name string) Config {
	c := small(name)
	c.Policy, c.Turns, c.Rivals = "fixed-20-flat-300", 2, []string{"champion", "premium"}
	return c
}

func TestPairingShowsADifferenceThatTheSeedsHide(t *testing.T) {
	t.Parallel()
	c := quick("contest")
	c.Matches, c.Baselines = 6, []string{"fixed-20-flat-310", c.Policy}

	r := run(t, c)

	dearer, same := r.Baselines[0], r.Baselines[1]
	if dearer.Verdict != Better || dearer.Difference > dearer.Interval || same.Difference != 0 || same.DifferenceInterval != 0 {
		t.Errorf("unpaired ± %.0f, paired %+v; against itself %+v", dearer.Interval, dearer.Comparison, same.Comparison)
	}
	sum := 0
	for i, match := range r.PerMatch[6:12] {
		if ours := r.PerMatch[i]; ours.Seed == match.Seed && ours.Name == c.Policy && match.Name == dearer.Name {
			sum += match.Profit - ours.Profit
		}
	}
	if math.Abs(float64(sum)/6-dearer.Difference) > 1e-6 {
		t.Errorf("per_match gives %d over 6, and the difference is %v", sum, dearer.Difference)
	}
}

func TestBestFixedFindsTheOnlyPriceThatSells(t *testing.T) {
	t.Parallel()
	c := quick("mine")
	c.Spec = &world.Spec{Customers: 20, Tastes: []world.Taste{{Share: 1, Patience: 90e9, Rule: world.Power, Budget: 700, MinDishes: 21}}}
	c.Recipes, c.Rivals, c.Turns, c.Policy = world.Recipes(1, 22), []string{"idle"}, 1, bestFixed
	played := 0
	c.Workers, c.Progress = 1, func() { played++ }

	if got := run(t, c).ours(); got.Name != bestFixed || got.Rule != "fixed-80-flat-700" || played != c.Size() {
		t.Errorf("%s picked %s in %d of %d matches", got.Name, got.Rule, played, c.Size())
	}
}

func TestAnInterruptedSeriesKeepsItsWholePairs(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var configs []Config
	played := 0
	for _, name := range []string{world.Tuning[0], world.HeldOut[0], "contest"} {
		c := quick(name)
		c.Matches, c.Turns, c.Baselines, c.Workers = 2, 1, []string{"fixed-20-flat-100"}, 1
		c.Progress = func() {
			if played++; played == 7 {
				cancel()
			}
		}
		configs = append(configs, c)
	}

	series, err := RunSeries(ctx, configs)

	if !errors.Is(err, context.Canceled) || len(series.Worlds) != 2 || series.Worlds[1].Matches != 1 || len(series.Worlds[1].PerMatch) != 2 {
		t.Fatalf("%v: %+v", err, series)
	}
	var table strings.Builder
	_ = series.WriteTable(&table)
	for _, want := range []string{"\ntuning worlds ", "\nheld-out worlds ", "Interrupted: " + world.HeldOut[0] + " has 1 match,"} {
		if !strings.Contains(table.String(), want) {
			t.Errorf("no %q in\n%s", want, &table)
		}
	}
}

func TestAGroupSumsUpTheWorldsWhereTheBaselineMadeAProfit(t *testing.T) {
	result := func(name string, ours, theirs float64) Result {
		return Result{World: name, Leads: ours > 100, Players: []Standing{{Ours: true, MeanProfit: ours}}, Baselines: []Standing{{Name: "b", MeanProfit: theirs}}}
	}

	got := sumUp("g", []Result{result("x", 800, 100), result("y", 50, 100), result("z", 50, -5)})

	want := Group{Name: "g", Worlds: []string{"x", "y", "z"}, Leads: 1, Ratios: []Ratio{{"b", 2, 2, 0.5, "y"}}}
	if diff := cmp.Diff(want, got, cmp.Comparer(func(a, b float64) bool { return math.Abs(a-b) < 1e-9 })); diff != "" {
		t.Error(diff)
	}
}

// stubborn plays classic, always expects 30 customers, and panics in turn 9.
type stubborn struct{ strategy.Policy }

func (stubborn) Forecast(strategy.Menu, strategy.Stock) strategy.Forecast {
	return strategy.Forecast{Customers: 30}
}

func init() {
	strategy.Register("stubborn", func(s strategy.Snapshot) strategy.Policy {
		if s.Turn == 9 {
			panic("out of ideas")
		}
		classic, _ := strategy.Fit("classic", s)
		return stubborn{classic}
	})
}

func TestARegisteredPolicyIsScoredOnItsForecastsAndItsFaultIsAnError(t *testing.T) {
	t.Parallel()
	c := quick("mine")
	c.Spec = &world.Spec{Customers: 10, Tastes: []world.Taste{{Share: 1, Patience: 90e9, Rule: world.Power, MinDishes: 1000}}}
	c.Policy, c.Turns, c.Rivals = "stubborn", 8, []string{"stubborn", "stubborn"}

	r := run(t, c)
	c.Turns, c.Policy = 9, "classic"
	_, err := Run(t.Context(), c)

	// Nobody comes, and an error is measured against at least one customer a turn.
	if miss := r.ours().ForecastError; miss == nil || *miss != 30 || !slices.ContainsFunc(r.Players, func(s Standing) bool { return s.Name == "stubborn #2" }) {
		t.Errorf("error %v, players %+v", miss, r.Players)
	}
	if err == nil || !strings.Contains(err.Error(), `world mine, seed 7, turn 9: the policy "stubborn" failed to plan: it panicked: out of ideas`) {
		t.Errorf("err = %v", err)
	}
}
