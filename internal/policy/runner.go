// Package policy is the one way to call a policy, whoever wrote it. Each call
// has a deadline and survives a panic, and each answer is brought inside the
// limits. A policy is a name that package strategy knows, or exec:COMMAND for a
// program that speaks the protocol in docs/policy.md.
package policy

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/strategy"
)

// Default plays when another policy fails, and forecasts for one that does not.
const Default = "adaptive"

// standIns take over from a policy that has failed, in this order.
var standIns = []string{Default, "classic"}

// Check reports whether name is a policy that could be started.
func Check(name string) error {
	if !slices.Contains(strategy.Names(), strings.ToLower(name)) {
		return fmt.Errorf("there is no policy named %q: write one of %s, or exec:COMMAND", name, strings.Join(strategy.Names(), ", "))
	}
	return nil
}

// Runner calls one restaurant's policy, turn after turn. It is safe for
// concurrent use.
type Runner struct {
	log *zap.Logger

	mu     sync.Mutex
	latest *supervised
}

// NewRunner returns a Runner that logs faults, dropped rows and a program's
// standard error.
func NewRunner(log *zap.Logger) *Runner { return &Runner{log: log} }

// Fit prepares the named policy for the turn that s describes. The result
// always answers: if the policy fails in this call or a later one, a stand-in
// plays the rest of the turn, and the policy is tried again in the next.
//
// Each call into a policy has the deadline, so a hang costs that long once a
// turn. If ctx ends first the plan is empty; ctx does not bound later calls.
func (r *Runner) Fit(ctx context.Context, name string, s strategy.Snapshot, deadline time.Duration) strategy.Policy {
	policy := newSupervised(r, name, s, deadline)
	r.mu.Lock()
	if last := r.latest; last != nil && last.name == name && last.snapshot.Turn == s.Turn && s.Turn != 0 {
		policy.faults = slices.Clone(last.faults)
	}
	r.mu.Unlock()

	policy.makePlan(ctx)

	r.mu.Lock()
	defer r.mu.Unlock()
	if ctx.Err() == nil {
		r.latest = policy
	}
	return policy
}

// Fault says why a stand-in is playing the latest turn. It is nil if none is.
func (r *Runner) Fault() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.latest == nil || len(r.latest.faults) == 0 {
		return nil
	}
	return r.latest.faults[0]
}

// Close ends the match: it stops the policy's process and forgets its fault.
// The Runner can be used again.
func (r *Runner) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.latest = nil
}

// author is a policy as its author wrote it, before any check.
type author interface {
	plan(ctx context.Context, s strategy.Snapshot) (strategy.Plan, error)
	menu(ctx context.Context, stock strategy.Stock) (strategy.Menu, error)
	forecast(menu strategy.Menu, stock strategy.Stock) strategy.Forecast
}

func (r *Runner) author(name string) author {
	return &registered{name: strings.ToLower(name)}
}

// registered is a policy in this process.
type registered struct {
	name   string
	policy strategy.Policy
}

func (p *registered) plan(_ context.Context, s strategy.Snapshot) (_ strategy.Plan, err error) {
	if p.policy, err = strategy.Fit(p.name, s); err != nil {
		return strategy.Plan{}, err
	}
	return p.policy.Plan(), nil
}

func (p *registered) menu(_ context.Context, stock strategy.Stock) (strategy.Menu, error) {
	return p.policy.Menu(stock), nil
}

func (p *registered) forecast(menu strategy.Menu, stock strategy.Stock) strategy.Forecast {
	return p.policy.Forecast(menu, stock)
}
