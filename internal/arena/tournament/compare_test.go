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
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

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

// The manual lets a user look after every match, in several worlds, and stop at the first verdict.
func TestEqualPoliciesRarelyGetAVerdictHoweverOftenOneLooks(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	const trials, most = 1000, 150
	for _, worlds := range []int{1, 8} {
		sure, wrong := make([]float64, most+1), 0.0
		for n := 2; n <= most; n++ {
			sure[n] = smallestSureEffect(n, falseVerdicts/float64(worlds))
		}
		for range trials {
			verdicts := 0
			for range worlds {
				baseline, policy := pairs(random, most, 0)
				floats.Sub(baseline, policy)
				for n := 2; n <= most; n++ {
					if mean, deviation := stat.PopMeanStdDev(baseline[:n], nil); math.Abs(mean) > sure[n]*deviation {
						verdicts++
					}
				}
			}
			wrong += float64(min(verdicts, 1))
		}
		t.Logf("in %d worlds: %.1f%% false verdicts", worlds, 100*wrong/trials)
		if wrong/trials > falseVerdicts {
			t.Errorf("in %d worlds, equal policies got a verdict %.3f of the time", worlds, wrong/trials)
		}
	}
}

func TestTheIntervalCoversAKnownDifferenceAndEnoughMatchesShowIt(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	const difference, trials = 5000, 400
	for matches, leastShown := range map[int]float64{3: 0, 20: 0.15, 80: 0.95} {
		var covered, shown float64
		for range trials {
			c := test{}.compare(pairs(random, matches, difference))
			if math.Abs(c.Difference-difference) <= c.DifferenceInterval {
				covered++
			}
			if c.Verdict == Better {
				shown++
			}
		}
		if covered/trials < 0.95 || shown/trials < leastShown {
			t.Errorf("with %d matches the interval covers it %.3f of the time, and shows it %.3f", matches, covered/trials, shown/trials)
		}
	}
}

func TestVerdicts(t *testing.T) {
	policy := []float64{1000, 5000, 9000, 5000}
	for _, c := range []struct {
		baseline []float64
		test     test
		want     Verdict
		sentence string
	}{
		{[]float64{1010, 5011, 9012, 5011}, test{}, Better, "b is better than p: +11 ± "},
		{[]float64{990, 4989, 8988, 4989}, test{}, Worse, "b is worse than p: -11 ± "},
		{[]float64{1010, 5011, 9012, 5011}, test{comparisons: 8}, CannotTell, "We cannot tell b from p: +11 ± "},
		{[]float64{1001, 4999, 9002, 5000}, test{}, CannotTell, "Raise --matches"},
		{[]float64{1001, 4999, 9002, 5000}, test{margin: 0.02}, Equal, "b is equal to p, within a margin of 2%"},
		{[]float64{1100, 4900, 9200, 5000}, test{margin: 0.02}, CannotTell, "It takes more matches."},
		{policy, test{}, CannotTell, "They made the same profit in every match."},
		{[]float64{1010}, test{}, CannotTell, "+10. It takes at least two matches."},
	} {
		got := c.test.compare(c.baseline, policy[:len(c.baseline)])
		sentence := Result{Policy: "p", Matches: len(c.baseline), margin: c.test.margin}.verdict(Standing{Name: "b", Comparison: got})
		if got.Verdict != c.want || !strings.Contains(sentence, c.sentence) {
			t.Errorf("%v: %s: %s", c.baseline, got.Verdict, sentence)
		}
	}
}

func TestUntilSureStopsAtTheSameSeedOnAnyNumberOfCores(t *testing.T) {
	t.Parallel()
	c := quick("contest")
	c.Turns, c.Matches, c.Margin, c.Workers = 1, MaxMatches, 0.02, 1
	c.Baselines = []string{"twin=" + c.Policy, "fixed-21-flat-320"}
	alone := run(t, c)
	c.Workers = 16

	if diff := cmp.Diff(alone, run(t, c), figuresOnly); diff != "" {
		t.Error(diff)
	}
	if twin, other := alone.Baselines[0], alone.Baselines[1]; twin.Name != "twin" || twin.Verdict != Equal || other.Verdict == CannotTell || alone.Interrupted {
		t.Errorf("after %d matches: %+v and %+v", alone.Matches, twin.Comparison, other.Comparison)
	}
}

func TestAPolicyAmongItsCopiesDoesNotLead(t *testing.T) {
	t.Parallel()
	for seed := range uint64(6) {
		c := quick("contest")
		c.Seed, c.Turns, c.Matches, c.Policy, c.Rivals = 100*seed, 1, 4, "classic", []string{"copy=classic"}
		if r := run(t, c); r.Leads || r.Lead.Over != "copy" {
			t.Errorf("from seed %d: %+v", c.Seed, r.Lead)
		}
	}
}

func TestAWarningThatRepeatsWithOtherFiguresIsKeptOnce(t *testing.T) {
	got := addWarnings(nil, []string{`They cost 1,200 instead of 400.`, `The dish "A" was left out.`, `They cost 90 instead of 7.`, `The dish "B" was left out.`})
	if len(got) != 2 {
		t.Errorf("got %q", got)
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
	c.Matches, c.Baselines = 10, []string{"fixed-20-flat-310", c.Policy}

	r := run(t, c)

	dearer, same := r.Baselines[0], r.Baselines[1]
	if dearer.Verdict != Better || dearer.Difference > dearer.Interval || same.Difference != 0 || same.DifferenceInterval != 0 {
		t.Errorf("unpaired ± %.0f, paired %+v; against itself %+v", dearer.Interval, dearer.Comparison, same.Comparison)
	}
	sum := 0
	for i, match := range r.PerMatch[10:20] {
		if ours := r.PerMatch[i]; ours.Seed == match.Seed && ours.Name == c.Policy && match.Name == dearer.Name {
			sum += match.Profit - ours.Profit
		}
	}
	if math.Abs(float64(sum)/10-dearer.Difference) > 1e-6 {
		t.Errorf("per_match gives %d over 10, and the difference is %v", sum, dearer.Difference)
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

	want := Group{Name: "g", Worlds: []string{"x", "y", "z"}, Leads: 1, Ratios: []Ratio{{"b", 2, 2, math.Sqrt(0.55), 0.5, 0.5, "y"}}}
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
