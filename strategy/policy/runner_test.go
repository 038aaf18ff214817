package policy_test

import (
	"context"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/brigata-di-cucina/cucina/strategy"
	"github.com/brigata-di-cucina/cucina/strategy/policy"
)

const deadline = 10 * time.Second

var (
	catalogue = strategy.NewCatalogue([]strategy.Recipe{
		{Name: "Soup", Ingredients: strategy.Stock{"Salt": 1, "Leek": 1}, Prestige: 50, PreparationTimeMs: 3000},
		{Name: "Tiramisù", Ingredients: strategy.Stock{"Egg": 1, "Caffè": 1}, Prestige: 80, PreparationTimeMs: 3000},
	})
	soupStock = strategy.Stock{"Salt": 3, "Leek": 3}
	soupMenu  = strategy.Menu{{Name: "Soup", Price: 77}}
)

func turn(n int) strategy.Snapshot {
	return strategy.Snapshot{Self: 1, Turn: n, Balance: 2000, MaxAuctionShare: 0.2, Seed: 1, Catalogue: catalogue}
}

func newRunner(t *testing.T) (*policy.Runner, *observer.ObservedLogs) {
	core, logs := observer.New(zap.InfoLevel)
	runner := policy.NewRunner(zap.New(core))
	t.Cleanup(runner.Close)
	return runner, logs
}

// scripted sells soup, and calls its hook on entering each method.
type scripted struct {
	hook     func(method string, turn int)
	turn     int
	plan     strategy.Plan
	forecast strategy.Forecast
}

func (s scripted) Plan() strategy.Plan { s.hook("Plan", s.turn); return s.plan }

func (s scripted) Menu(stock strategy.Stock) strategy.Menu {
	s.hook("Menu", s.turn)
	clear(stock)
	return s.plan.RecipePool
}

func (s scripted) Forecast(strategy.Menu, strategy.Stock) strategy.Forecast {
	s.hook("Forecast", s.turn)
	return s.forecast
}

// script is what the policy named "scripted" does. Tests that set it are not parallel.
var script scripted

func init() {
	strategy.Register("scripted", func(s strategy.Snapshot) strategy.Policy {
		fitted := script
		fitted.turn = s.Turn
		fitted.hook("Fit", s.Turn)
		return fitted
	})
}

func sellSoup(hook func(method string, turn int)) {
	forecast := strategy.Forecast{Customers: 3, Served: 3, Revenue: 231}
	script = scripted{hook: hook, forecast: forecast, plan: strategy.Plan{
		RecipePool: soupMenu, IngredientNeeds: soupStock, BidPrices: map[string]int{"Salt": 2, "Leek": 2}, Forecast: forecast,
	}}
}

func TestAFaultCostsOneWarningAndTheDefaultPlaysThatTurnOnly(t *testing.T) {
	faults := map[string]func(){
		"it panicked: burnt":           func() { panic("burnt") },
		"it gave no answer within 10s": func() { time.Sleep(7 * time.Minute) },
		"it ended its goroutine":       runtime.Goexit,
	}
	for _, method := range []string{"Fit", "Plan", "Menu", "Forecast"} {
		for cause, fault := range faults {
			t.Run(method+"/"+cause, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					sellSoup(func(called string, turn int) {
						if called == method && turn == 1 {
							fault()
						}
					})
					runner, logs := newRunner(t)
					checkStandIn(t, runner, cause, method == "Fit" || method == "Plan")
					if n := logs.FilterMessage("policy_failed").Len(); n != 1 {
						t.Errorf("%d warnings, want 1", n)
					}

					next := runner.Fit(t.Context(), "scripted", turn(2), deadline)
					if next.Plan().Policy != "scripted" || !slices.Equal(next.Menu(soupStock), soupMenu) || runner.Fault() != nil {
						t.Errorf("the next turn is played by %s, with the fault %v", next.Plan().Policy, runner.Fault())
					}
					time.Sleep(time.Hour)
				})
			})
		}
	}
}

// checkStandIn plans turn 1 twice, and asks each plan for menus and forecasts from many goroutines.
func checkStandIn(t *testing.T, runner *policy.Runner, cause string, whilePlanning bool) {
	start := time.Now()
	for attempt := range 2 {
		fitted := runner.Fit(t.Context(), "scripted", turn(1), deadline)
		plan := fitted.Plan()
		if len(plan.Bids()) == 0 {
			t.Error("no bids")
		}
		if (whilePlanning || attempt > 0) && (plan.Policy != "adaptive" || !strings.Contains(strings.Join(plan.Warnings, " "), cause)) {
			t.Errorf("planned by %s, with the warnings %q", plan.Policy, plan.Warnings)
		}
		var callers sync.WaitGroup
		for range 3 {
			callers.Go(func() {
				if menu := fitted.Menu(soupStock); len(menu) != 1 || fitted.Forecast(menu, soupStock).Revenue <= 0 {
					t.Errorf("the menu %v earns nothing", menu)
				}
			})
		}
		callers.Wait()
	}
	if took := time.Since(start); took > deadline {
		t.Errorf("the fault cost %v", took)
	}
	if err := runner.Fault(); err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("Fault() = %v", err)
	}
}

func TestHurryHasAStandInPlanAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sellSoup(func(string, int) { time.Sleep(time.Minute) })
		runner, _ := newRunner(t)
		time.AfterFunc(time.Second, runner.Hurry)
		start := time.Now()
		plan := runner.Fit(t.Context(), "scripted", turn(1), deadline).Plan()
		if took := time.Since(start); took != time.Second || plan.Policy != "adaptive" || runner.Fault() == nil {
			t.Errorf("%s planned after %v, with the fault %v", plan.Policy, took, runner.Fault())
		}
		time.Sleep(time.Hour)
	})
}

func TestPlanningAgainAfterARestartKeepsThePolicy(t *testing.T) {
	plans := 0
	sellSoup(func(method string, _ int) {
		if method == "Plan" {
			plans++
		}
	})
	runner, logs := newRunner(t)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	runner.Fit(ended, "scripted", turn(1), deadline)
	fitted := runner.Fit(t.Context(), "scripted", turn(1), deadline)
	if fitted.Plan().Policy != "scripted" || fitted.Plan().ForecastBy != "" || plans != 1 || runner.Fault() != nil || logs.Len() > 0 {
		t.Errorf("plan %+v after %d calls, fault %v, log %v", fitted.Plan(), plans, runner.Fault(), logs.All())
	}
}

func TestAnswersAreBroughtInsideTheCatalogueAndTheLimits(t *testing.T) {
	script = scripted{hook: func(string, int) {}, plan: strategy.Plan{
		RecipePool:      strategy.Menu{{Name: "Stew", Price: 9}, {Name: "tiramisu", Price: 5000}, {Name: "Soup", Price: 3}, {Name: "Soup", Price: 99}},
		IngredientNeeds: strategy.Stock{"salt": 100, "Leek": 100, "Gold": 1},
		BidPrices:       map[string]int{"salt": 50, "Leek": 4, "Gold": 1},
	}}
	s := turn(1)
	s.Limits = strategy.Limits{MinPrice: 10, MaxBid: 4}
	runner, _ := newRunner(t)
	fitted := runner.Fit(t.Context(), "scripted", s, deadline)
	plan := fitted.Plan()

	if diff := cmp.Diff([]strategy.Bid{{Ingredient: "Leek", Price: 4, Quantity: 50}, {Ingredient: "Salt", Price: 4, Quantity: 50}}, plan.Bids()); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(strategy.Menu{{Name: "Tiramisù", Price: 1000}, {Name: "Soup", Price: 10}}, plan.RecipePool); diff != "" {
		t.Error(diff)
	}
	stock := soupStock.Clone()
	if menu := fitted.Menu(stock); !slices.Equal(menu, strategy.Menu{{Name: "Soup", Price: 10}}) || stock.Units() != 6 {
		t.Errorf("the menu is %v, and the caller's stock %v", menu, stock)
	}
	for _, want := range []string{`"Stew"`, `"Gold"`, "budget of 400"} {
		if !strings.Contains(strings.Join(plan.Warnings, " "), want) {
			t.Errorf("no warning has %s: %q", want, plan.Warnings)
		}
	}
	if plan.Limits.MaxBid != 4 || plan.MaxAuctionBudget != 400 || runner.Fault() != nil {
		t.Errorf("plan %+v, fault %v", plan, runner.Fault())
	}
	if plan.ForecastBy != "adaptive" || plan.Forecast.Revenue <= 0 || plan.Forecast.Spend != 400 || fitted.Forecast(soupMenu, stock).Revenue <= 0 {
		t.Errorf("the forecast is %+v, by %q", plan.Forecast, plan.ForecastBy)
	}
}

func TestBidsOfOneUnitThatAreOverTheBudgetStillBuyWhatItAllows(t *testing.T) {
	sellSoup(func(string, int) {})
	script.plan.IngredientNeeds = strategy.Stock{"Leek": 1, "Salt": 1, "Egg": 1}
	script.plan.BidPrices = map[string]int{"Leek": 150, "Salt": 150, "Egg": 150}
	runner, _ := newRunner(t)
	if bids := runner.Fit(t.Context(), "scripted", turn(1), deadline).Plan().Bids(); len(bids) != 2 {
		t.Errorf("a budget of 400 buys %v", bids)
	}
}

func TestTheStrictFormReturnsAFault(t *testing.T) {
	sellSoup(func(string, int) {})
	script.plan.Forecast.Revenue = math.NaN()
	runner, _ := newRunner(t)
	if _, err := runner.FitStrict(t.Context(), "scripted", turn(1), deadline); err == nil || !strings.Contains(err.Error(), "Revenue:NaN") {
		t.Errorf("got %v", err)
	}
}

func TestTheBuiltInPoliciesPassUnchanged(t *testing.T) {
	for _, name := range []string{"adaptive", "classic"} {
		runner, logs := newRunner(t)
		direct, err := strategy.Fit(name, turn(1))
		if err != nil {
			t.Fatal(err)
		}
		fitted := runner.Fit(t.Context(), name, turn(1), time.Minute)
		if diff := cmp.Diff(direct.Plan(), fitted.Plan()) + cmp.Diff(direct.Menu(soupStock), fitted.Menu(soupStock)); diff != "" || logs.Len() > 0 {
			t.Error(name, diff, logs.All())
		}
	}
}

func TestLimitsThatLeaveRoomForFewBidsKeepWholeDishes(t *testing.T) {
	for _, limits := range []strategy.Limits{{MaxBidRows: 3}, {LotSize: 10}} {
		sellSoup(func(string, int) {})
		script.plan.IngredientNeeds = strategy.Stock{"Leek": 1, "Salt": 2, "Egg": 3, "Caffè": 3}
		script.plan.BidPrices = map[string]int{"Leek": 12, "Salt": 12, "Egg": 12, "Caffè": 12}
		snapshot := turn(1)
		snapshot.Limits = limits
		runner, _ := newRunner(t)
		lot := max(limits.LotSize, 1)
		want := strategy.Stock{"Leek": lot, "Salt": max(lot, 2)}
		if got := runner.Fit(t.Context(), "scripted", snapshot, deadline).Plan().IngredientNeeds; !cmp.Equal(got, want) {
			t.Errorf("within %v it bids for %v", limits.Describe(), got)
		}
	}
}
