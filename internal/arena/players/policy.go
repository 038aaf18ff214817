package players

import (
	"context"
	"os"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy"
	"github.com/brigata-di-cucina/cucina/strategy/policy"
)

// A program gets as long to answer as in the daemon. A policy in this process
// gets longer, so that a busy machine does not end a tournament.
const (
	programDeadline = policy.Deadline
	builtInDeadline = time.Minute
)

// Policy plays a policy as the daemon does, but with no stand-in: after a
// fault it sits out the rest of the turn.
type Policy struct {
	name     string
	runner   *policy.Runner
	fitted   *policy.Fitted
	err      error
	warnings []string

	menu  game.Menu
	stock game.Stock
}

// NewPolicy returns a player for a name that policy.Check accepts.
func NewPolicy(name string) *Policy {
	return &Policy{name: name, runner: policy.NewPrintingRunner(os.Stderr)}
}

// Bids fits the policy to the turn.
func (p *Policy) Bids(s strategy.Snapshot) []game.Bid {
	s.Seed = uint64(s.Self) // the daemon does not know the match's seed
	deadline := builtInDeadline
	if policy.IsProgram(p.name) {
		deadline = programDeadline
	}
	p.warnings = nil
	if p.fitted, p.err = p.runner.FitStrict(context.Background(), p.name, s, deadline); p.err != nil {
		return nil
	}
	p.warnings = p.fitted.Plan().Warnings
	return p.fitted.Plan().Bids()
}

// Menu asks the policy what to list.
func (p *Policy) Menu(stock game.Stock) game.Menu {
	if p.err != nil {
		return nil
	}
	p.stock = stock
	p.menu = p.fitted.Menu(stock)
	p.err = p.fitted.Err()
	p.warnings = append(p.warnings, p.fitted.Warnings()...)
	return p.menu
}

// ExpectedCustomers is the policy's forecast for the menu of this turn, if it makes one of its own.
func (p *Policy) ExpectedCustomers() (customers float64, ok bool) {
	if p.err != nil || p.fitted.Plan().ForecastBy != "" {
		return 0, false
	}
	forecast := p.fitted.Forecast(p.menu, p.stock)
	p.err = p.fitted.Err()
	return forecast.Customers, p.err == nil
}

// Warnings is what the plan of this turn warned of, such as rows that were left out.
func (p *Policy) Warnings() []string { return p.warnings }

// Err is the policy's fault in this turn, if any.
func (p *Policy) Err() error { return p.err }

// Close stops the policy's process, if it has one.
func (p *Policy) Close() { p.runner.Close() }
