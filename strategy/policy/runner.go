// Package policy is the one way to call a policy, whoever wrote it. Each call
// has a deadline and survives a panic, and each answer is brought inside the
// limits. A policy is a name that package strategy knows, or exec:COMMAND for a
// program that speaks the protocol in docs/policy.md.
package policy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/strategy"
)

// Default plays when another policy fails, and forecasts for one that does not.
const Default = "adaptive"

// Deadline is how long a policy has for each answer at the real game's speed.
// It is half of the shortest phase ever seen, which leaves the rest to a stand-in.
const Deadline = 8 * time.Second

// standIns take over from a policy that has failed, in this order.
var standIns = []string{Default, "classic"}

// Check reports whether name is a policy that could be started.
func Check(name string) error {
	if strings.HasPrefix(name, execPrefix) {
		_, err := parseCommand(name)
		return err
	}
	if !slices.Contains(strategy.Names(), canonical(name)) {
		return fmt.Errorf("there is no policy named %q: write one of %s, or exec:COMMAND", name, strings.Join(strategy.Names(), ", "))
	}
	return nil
}

// Runner calls one restaurant's policy, turn after turn. It is safe for
// concurrent use.
type Runner struct {
	log         *zap.Logger
	printStderr func(line string)

	mu      sync.Mutex
	latest  *supervised
	process *process
	hurry   context.CancelCauseFunc // of the latest Fit
}

// NewRunner returns a Runner that logs faults, dropped rows and a program's
// standard error.
func NewRunner(log *zap.Logger) *Runner {
	return &Runner{log: log, printStderr: func(line string) { log.Info("policy_stderr", zap.String("text", line)) }}
}

// NewPrintingRunner returns a Runner for a command that has no log. It prints a
// program's standard error to w.
func NewPrintingRunner(w io.Writer) *Runner {
	return &Runner{log: zap.NewNop(), printStderr: func(line string) { fmt.Fprintln(w, line) }}
}

// Fit prepares the named policy for the turn that s describes. The result
// always answers: if the policy fails in this call or a later one, a stand-in
// plays the rest of the turn, and the policy is tried again in the next.
//
// Each call into a policy has the deadline, so a hang costs that long once a
// turn. If ctx ends first the plan is empty; ctx does not bound later calls.
func (r *Runner) Fit(ctx context.Context, name string, s strategy.Snapshot, deadline time.Duration) strategy.Policy {
	name = canonical(name)
	policy := newSupervised(r, name, s, deadline)
	unhurried, hurry := context.WithCancelCause(ctx)
	defer hurry(nil)
	r.mu.Lock()
	r.hurry = hurry
	if last := r.latest; last != nil && last.name == name && last.snapshot.Turn == s.Turn && s.Turn != 0 {
		policy.faults = slices.Clone(last.faults)
	}
	r.mu.Unlock()

	if interrupted := policy.makePlan(ctx, unhurried); !interrupted {
		r.setLatest(policy)
		r.stopProcessUnless(name)
	}
	return policy
}

// Hurry ends the deadline of a Fit that is under way, so that a stand-in plans.
// It does nothing to the built-in policies, which are the stand-ins.
func (r *Runner) Hurry() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.hurry != nil {
		r.hurry(errors.New("it had given no answer when the auction was under way"))
	}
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
	r.setLatest(nil)
	r.stopProcessUnless("")
}

func (r *Runner) setLatest(policy *supervised) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.latest != nil {
		r.latest.replaced = true
	}
	r.latest = policy
}

// author starts the named policy's program, unless it is running or has none.
func (r *Runner) author(name string, warnf func(string, ...any)) (_ author, err error) {
	if !strings.HasPrefix(name, execPrefix) {
		return &registered{name: name}, nil
	}
	r.stopProcessUnless(name)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.process == nil {
		if r.process, err = startProcess(name, r.printStderr); err != nil {
			return nil, err
		}
	}
	return &program{runner: r, process: r.process, warnf: warnf}, nil
}

func (r *Runner) stopProcessUnless(name string) {
	r.mu.Lock()
	running := r.process
	r.mu.Unlock()
	if running != nil && running.name != name {
		r.forget(running)
		running.stop(exitGrace)
	}
}

// forget makes the next plan start a new process in place of p.
func (r *Runner) forget(p *process) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.process == p {
		r.process = nil
	}
}

// canonical folds the letter case of a name that is not a command.
func canonical(name string) string {
	if strings.HasPrefix(name, execPrefix) {
		return name
	}
	return strings.ToLower(name)
}
