package policy

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// supervised is a strategy.Policy that never fails. It tries the named policy
// and then each stand-in, and stays with the first that has not failed.
type supervised struct {
	runner   *Runner
	name     string
	snapshot strategy.Snapshot
	deadline time.Duration
	lineup   []string
	plan     strategy.Plan

	// busy lets one call in at a time. It is a channel because a goroutine that
	// waits for a mutex stops the clock of testing/synctest.
	busy    chan struct{}
	current *Fitted // nil until the next in the lineup is fitted
	// faults has an entry for each of the lineup that has failed this turn.
	// Writing it takes both busy and runner.mu.
	faults []error
	// replaced, under runner.mu, says that a newer plan or Close may have ended
	// the process, which is then no fault to report.
	replaced bool
}

func newSupervised(r *Runner, name string, s strategy.Snapshot, deadline time.Duration) *supervised {
	others := slices.DeleteFunc(slices.Clone(standIns), func(standIn string) bool { return standIn == name })
	return &supervised{
		runner: r, name: name, snapshot: s, deadline: deadline,
		lineup: append([]string{name}, others...), busy: make(chan struct{}, 1),
	}
}

func (p *supervised) makePlan(ctx, unhurried context.Context) (interrupted bool) {
	p.plan = strategy.Plan{Policy: p.name, Limits: p.snapshot.Limits}
	if len(p.faults) == 0 && !slices.Contains(standIns, p.name) {
		var err error
		if p.current, err = p.runner.FitStrict(unhurried, p.name, p.snapshot, p.deadline); err != nil && ctx.Err() == nil {
			p.fail(err)
		}
	}
	p.try(ctx, func(f *Fitted) error {
		plan, err := f.PlanWithForecast(ctx)
		if err == nil {
			p.plan = plan
		}
		return err
	})
	for _, fault := range p.faults {
		cause, _, _ := strings.Cut(fault.Error(), "\n")
		p.plan.Warnings = append(p.plan.Warnings, fmt.Sprintf("A stand-in plays this turn, because %s.", cause))
	}
	if interrupted = p.current == nil && ctx.Err() != nil; interrupted {
		p.lineup, p.faults = standIns, nil // so that a later call starts no process
	}
	return interrupted
}

func (p *supervised) Plan() strategy.Plan { return p.plan }

func (p *supervised) Menu(stock game.Stock) (menu game.Menu) {
	p.try(context.Background(), func(f *Fitted) (err error) {
		menu, err = f.Menu(context.Background(), stock)
		return err
	})
	return menu
}

func (p *supervised) Forecast(menu game.Menu, stock game.Stock) (forecast game.Forecast) {
	p.try(context.Background(), func(f *Fitted) (err error) {
		forecast, err = f.Forecast(context.Background(), menu, stock)
		return err
	})
	return forecast
}

// try goes down the lineup until ask succeeds, ctx ends or nobody is left.
func (p *supervised) try(ctx context.Context, ask func(*Fitted) error) {
	p.busy <- struct{}{}
	defer func() { <-p.busy }()
	for len(p.faults) < len(p.lineup) {
		var err error
		if p.current == nil {
			p.current, err = p.runner.FitStrict(ctx, p.lineup[len(p.faults)], p.snapshot, p.deadline)
		}
		if err == nil {
			if err = ask(p.current); err == nil {
				return
			}
		}
		p.current = nil
		if ctx.Err() != nil {
			return
		}
		p.fail(err)
	}
}

func (p *supervised) fail(err error) {
	p.runner.mu.Lock()
	p.faults = append(p.faults, err)
	replaced := p.replaced
	p.runner.mu.Unlock()
	if replaced {
		return
	}

	fields := []zap.Field{zap.String("policy", p.lineup[len(p.faults)-1]), zap.Error(err)}
	if panicked, ok := errors.AsType[*panicError](err); ok {
		fields = append(fields, zap.ByteString("stack", panicked.stack))
	}
	if len(p.faults) == len(p.lineup) {
		p.runner.log.Error("no_plan", fields...)
		return
	}
	p.runner.log.Warn("policy_failed", append(fields, zap.String("stand_in", p.lineup[len(p.faults)]))...)
}
