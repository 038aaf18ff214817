package policy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// Fitted is a strategy.Policy for one turn. It asks each policy of its lineup in
// order, and stays with the first that has not failed.
type Fitted struct {
	runner   *Runner
	snapshot strategy.Snapshot
	deadline time.Duration
	lineup   []string
	adviser  func() strategy.Policy // the Default, fitted when first needed
	plan     strategy.Plan
	process  *process // nil unless the lineup starts with a program

	// busy lets one call in at a time. It is a channel because a goroutine that
	// waits for a mutex stops the clock of testing/synctest.
	busy    chan struct{}
	current *player // nil until the next in the lineup is fitted
	// faults has an entry for each of the lineup that has failed this turn.
	// Writing it takes both busy and runner.mu.
	faults []error
	// replaced, under runner.mu, says that a newer plan or Close may have ended
	// the process, which is then no fault to report.
	replaced bool
}

// player is one policy of the lineup, fitted, with its answers unchecked.
type player struct {
	strategy.Policy
	*cleaner
	plan strategy.Plan
}

func (r *Runner) newFitted(name string, s strategy.Snapshot, deadline time.Duration) *Fitted {
	name, s.History = canonical(name), strategy.Trim(s.History, s.Self)
	return &Fitted{
		runner: r, snapshot: s, deadline: deadline, lineup: []string{name}, busy: make(chan struct{}, 1),
		plan: strategy.Plan{Policy: name, Limits: s.Limits},
		adviser: sync.OnceValue(func() strategy.Policy {
			adviser, _ := strategy.Fit(Default, s) // fit has checked that there are recipes
			return adviser
		}),
	}
}

// Plan is the policy's decision.
func (f *Fitted) Plan() strategy.Plan { return f.plan }

// Menu is the dishes that the policy lists for the stock, less those that the
// stock cannot make, unless the limits ask for a longer menu.
func (f *Fitted) Menu(stock game.Stock) game.Menu {
	own := stock.Clone()
	return ask(f, "choose a menu", func(p *player) (game.Menu, error) {
		menu := p.cleanMenu(p.Menu(own.Clone()), func(recipe game.Recipe) bool { return own.Covers(recipe.Ingredients) })
		return f.snapshot.Limits.PadMenu(menu, f.snapshot.Catalogue, own), nil
	})
}

// Forecast is what a menu should earn from a stock, by the policy or by the one
// that the plan's ForecastBy names.
func (f *Fitted) Forecast(menu game.Menu, stock game.Stock) game.Forecast {
	menu, stock = slices.Clone(menu), stock.Clone()
	return ask(f, "forecast", func(p *player) (game.Forecast, error) {
		forecaster := p.Policy
		if p.plan.ForecastBy == Default {
			forecaster = f.adviser()
		}
		forecast := forecaster.Forecast(slices.Clone(menu), stock.Clone())
		return forecast, storable(forecast, forecast)
	})
}

// Warnings says which of the policy's rows were left out or changed so far.
func (f *Fitted) Warnings() []string {
	f.busy <- struct{}{}
	defer func() { <-f.busy }()
	if f.current == nil {
		return nil
	}
	return f.current.warnings
}

// Err is the fault of the policy that was asked for, if it has failed this turn.
func (f *Fitted) Err() error {
	f.runner.mu.Lock()
	defer f.runner.mu.Unlock()
	if len(f.faults) == 0 {
		return nil
	}
	return f.faults[0]
}

// makePlan fits the first of the lineup that works. Only a policy that is not
// built in can be hurried.
func (f *Fitted) makePlan(ctx, unhurried context.Context) {
	for f.current == nil && len(f.faults) < len(f.lineup) && ctx.Err() == nil {
		within := unhurried
		if slices.Contains(standIns, f.lineup[len(f.faults)]) {
			within = ctx
		}
		var err error
		if f.current, err = f.fit(within); err == nil {
			f.plan = f.current.plan
		} else if ctx.Err() == nil {
			f.fail(err)
		}
	}
}

// ask goes down the lineup until a policy answers, or nobody is left.
func ask[T any](f *Fitted, task string, question func(*player) (T, error)) (answer T) {
	f.busy <- struct{}{}
	defer func() { <-f.busy }()
	for ctx := context.Background(); len(f.faults) < len(f.lineup); {
		var err error
		if f.current == nil {
			f.current, err = f.fit(ctx)
		}
		if p := f.current; err == nil {
			if answer, err = call(ctx, f, task, func(context.Context) (T, error) { return question(p) }); err == nil {
				return answer
			}
		}
		f.current = nil
		f.fail(err)
	}
	return answer
}

// fit has the next of the lineup make its plan.
func (f *Fitted) fit(ctx context.Context) (_ *player, err error) {
	name, s := f.lineup[len(f.faults)], f.snapshot
	if s.Catalogue == nil {
		return nil, errors.New("cannot plan before the recipes are known")
	}
	if IsProgram(name) {
		if f.process, err = f.runner.processFor(name); err != nil {
			return nil, fmt.Errorf("the policy %q failed to start: %w", name, err)
		}
	}
	process := f.process
	return call(ctx, f, "plan", func(ctx context.Context) (_ *player, err error) {
		p := &player{cleaner: &cleaner{snapshot: s, policy: name, log: f.runner.log}}
		if IsProgram(name) {
			p.Policy, err = fitProgram(ctx, process, s, f.adviser(), p.warnf)
		} else {
			p.Policy, err = strategy.Fit(name, s)
		}
		if err != nil {
			return nil, err
		}
		p.plan = f.withForecast(p.cleanPlan(p.Plan()), p.Policy)
		return p, storable(p.plan, p.plan.Forecast)
	})
}

// withForecast fills in a forecast that the plan lacks: the policy's own, or else the adviser's.
func (f *Fitted) withForecast(plan strategy.Plan, own strategy.Policy) strategy.Plan {
	if plan.Forecast == (game.Forecast{}) {
		plan.Forecast = own.Forecast(slices.Clone(plan.RecipePool), plan.IngredientNeeds.Clone())
	}
	if plan.Forecast == (game.Forecast{}) && !slices.Contains(standIns, plan.Policy) {
		plan.Forecast, plan.ForecastBy = f.adviser().Forecast(plan.RecipePool, plan.IngredientNeeds), Default
	}
	if plan.Forecast.Spend == 0 {
		plan.Forecast.Spend = float64(game.BidCost(plan.Bids()))
	}
	return plan
}

// storable fails for an answer that holds NaN or an infinity, which would spoil
// every comparison and could not be saved.
func storable[T any](answer T, forecast game.Forecast) error {
	if _, err := json.Marshal(answer); err != nil {
		return fmt.Errorf("its answer holds a figure that is not a number, and its forecast is %+v: %w", forecast, err)
	}
	return nil
}

func (f *Fitted) fail(err error) {
	f.runner.mu.Lock()
	f.faults = append(f.faults, err)
	replaced := f.replaced
	f.runner.mu.Unlock()
	if replaced {
		return
	}

	fields := []zap.Field{zap.String("policy", f.lineup[len(f.faults)-1]), zap.Error(err)}
	if panicked, ok := errors.AsType[*panicError](err); ok {
		fields = append(fields, zap.ByteString("stack", panicked.stack))
	}
	if len(f.faults) == len(f.lineup) {
		f.runner.log.Error("no_plan", fields...)
		return
	}
	f.runner.log.Warn("policy_failed", append(fields, zap.String("stand_in", f.lineup[len(f.faults)]))...)
}
