package policy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// Fitted is a policy fitted to one turn, with no stand-in: a fault is an error,
// after which it must not be used. It is not safe for concurrent use.
type Fitted struct {
	runner   *Runner
	name     string
	author   author
	deadline time.Duration
	cleaner  *cleaner
	plan     strategy.Plan
	lender   *Fitted // makes the forecasts of a policy that has none
}

// FitStrict is Fit for the tournament and the backtest, whose results a
// stand-in would falsify.
func (r *Runner) FitStrict(ctx context.Context, name string, s strategy.Snapshot, deadline time.Duration) (*Fitted, error) {
	if s.Catalogue == nil {
		return nil, errors.New("cannot plan before the recipes are known")
	}
	s.History = s.History[max(0, len(s.History)-strategy.Window):]
	name = canonical(name)
	f := &Fitted{runner: r, name: name, deadline: deadline, cleaner: &cleaner{snapshot: s, policy: name, log: r.log}}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	var err error
	if f.author, err = r.author(name, f.cleaner.warnf); err != nil {
		return nil, fmt.Errorf("the policy %q failed to start: %w", name, err)
	}
	plan, err := call(ctx, f, "plan", func() (strategy.Plan, error) {
		plan, err := f.author.plan(s)
		if err != nil {
			return plan, err
		}
		plan = f.cleaner.plan(plan)
		if plan.Forecast == (game.Forecast{}) {
			plan.Forecast = f.author.forecast(slices.Clone(plan.RecipePool), plan.IngredientNeeds.Clone())
		}
		if plan.Forecast == (game.Forecast{}) && !slices.Contains(standIns, plan.Policy) {
			plan.ForecastBy = Default
		}
		if plan.Forecast.Spend == 0 {
			plan.Forecast.Spend = float64(game.BidCost(plan.Bids()))
		}
		return plan, storable(plan)
	})
	if err != nil {
		return nil, err
	}
	f.plan = plan
	return f, nil
}

// Plan is the policy's decision. If ForecastBy is set, its forecast holds only
// the spend: the rest costs more than most policies do, and a tournament does
// not need it.
func (f *Fitted) Plan() strategy.Plan { return f.plan }

// PlanWithForecast is Plan with a whole forecast, whoever makes it.
func (f *Fitted) PlanWithForecast(ctx context.Context) (plan strategy.Plan, err error) {
	if plan = f.plan; plan.ForecastBy == Default {
		plan.Forecast, err = f.Forecast(ctx, plan.RecipePool, plan.IngredientNeeds)
		plan.Forecast.Spend = f.plan.Forecast.Spend
	}
	return plan, err
}

// Warnings says which of the policy's rows were left out or changed so far.
func (f *Fitted) Warnings() []string { return f.cleaner.warnings }

// Menu is the dishes that the policy lists for the stock, less those that the
// stock cannot make, unless the limits ask for a longer menu.
func (f *Fitted) Menu(ctx context.Context, stock game.Stock) (game.Menu, error) {
	own := stock.Clone()
	menu, err := call(ctx, f, "choose a menu", func() (game.Menu, error) { return f.author.menu(own) })
	if err != nil {
		return nil, err
	}
	menu = f.cleaner.menu(menu, func(recipe game.Recipe) bool { return stock.Covers(recipe.Ingredients) })
	return f.cleaner.snapshot.Limits.PadMenu(menu, f.cleaner.snapshot.Catalogue, stock), nil
}

// Forecast is what a menu should earn from a stock, by the policy or by the one
// that the plan's ForecastBy names.
func (f *Fitted) Forecast(ctx context.Context, menu game.Menu, stock game.Stock) (_ game.Forecast, err error) {
	if f.plan.ForecastBy == Default && f.name != Default {
		if f.lender == nil {
			if f.lender, err = f.runner.FitStrict(ctx, Default, f.cleaner.snapshot, f.deadline); err != nil {
				return game.Forecast{}, err
			}
		}
		return f.lender.Forecast(ctx, menu, stock)
	}
	menu, stock = slices.Clone(menu), stock.Clone()
	return call(ctx, f, "forecast", func() (game.Forecast, error) {
		forecast := f.author.forecast(menu, stock)
		return forecast, storable(forecast)
	})
}

// storable fails for an answer that holds NaN or an infinity, which would spoil
// every comparison and could not be saved.
func storable[T any](answer T) error {
	if _, err := json.Marshal(answer); err != nil {
		return fmt.Errorf("its answer holds a figure that is not a number: %w", err)
	}
	return nil
}

type panicError struct {
	value string
	stack []byte
}

func (e *panicError) Error() string { return "it panicked: " + e.value }

// call runs a policy's code on a goroutine of its own. Go cannot stop one that
// overruns the deadline, so it is left to finish and its answer is dropped.
func call[T any](ctx context.Context, f *Fitted, task string, do func() (T, error)) (T, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, f.deadline, fmt.Errorf("it gave no answer within %v", f.deadline))
	defer cancel()
	var none T
	if ctx.Err() != nil {
		return none, context.Cause(ctx)
	}
	var answer T
	done := make(chan error, 1)
	go func() {
		err := errors.New("it ended its goroutine")
		defer func() {
			if value := recover(); value != nil {
				err = &panicError{fmt.Sprint(value), debug.Stack()}
			}
			done <- err
		}()
		answer, err = do()
	}()
	var err error
	select {
	case err = <-done:
		if err == nil {
			return answer, nil
		}
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	return none, fmt.Errorf("the policy %q failed to %s: %w", f.name, task, f.author.abandon(err))
}
