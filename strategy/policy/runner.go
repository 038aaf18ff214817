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

// Default plays when another policy fails, advises a program, and forecasts for
// a policy that does not.
const Default = "adaptive"

const (
	// Deadline is how long a policy has for each answer at the real game's speed.
	// It is half of the shortest phase ever seen, which leaves the rest to a stand-in.
	Deadline = 8 * time.Second
	// loadTime is what a program has besides, from its start, for its first answer.
	loadTime = 30 * time.Second
)

// standIns take over from a policy that has failed, in this order.
var standIns = []string{Default, "classic"}

// IsProgram reports whether name is a policy in another process.
func IsProgram(name string) bool { return strings.HasPrefix(name, execPrefix) }

// Check reports whether name is a policy that could be started.
func Check(name string) error {
	if IsProgram(name) {
		_, err := parseCommand(name)
		return err
	}
	if !slices.Contains(strategy.Names(), canonical(name)) {
		return fmt.Errorf("there is no policy named %q: write one of %s, or exec:COMMAND", name, strings.Join(strategy.Names(), ", "))
	}
	return nil
}

// canonical folds the letter case of a name that is not a command.
func canonical(name string) string {
	if IsProgram(name) {
		return name
	}
	return strings.ToLower(name)
}

// Runner calls one restaurant's policy, turn after turn. It is safe for
// concurrent use.
type Runner struct {
	log         *zap.Logger
	printStderr func(line string)
	loadTime    time.Duration

	mu     sync.Mutex
	next   *process // makes the next plan, if that is a program's
	latest *Fitted
	hurry  context.CancelCauseFunc // of the latest Fit
}

// NewRunner returns a Runner that logs faults, dropped rows and a program's
// standard error.
func NewRunner(log *zap.Logger) *Runner {
	return &Runner{log: log, loadTime: loadTime, printStderr: func(line string) { log.Info("policy_stderr", zap.String("text", line)) }}
}

// NewPrintingRunner returns a Runner for a command that has no log. It prints a
// program's standard error to w.
func NewPrintingRunner(w io.Writer) *Runner {
	return &Runner{log: zap.NewNop(), loadTime: loadTime, printStderr: func(line string) { fmt.Fprintln(w, line) }}
}

// Fit prepares the named policy for the turn that s describes. The result
// always answers: if the policy fails in this call or a later one, a stand-in
// plays the rest of the turn, and the policy is tried again in the next.
//
// Each call into a policy has the deadline, so a hang costs that long once a
// turn. If ctx ends first the plan is empty; ctx does not bound later calls.
func (r *Runner) Fit(ctx context.Context, name string, s strategy.Snapshot, deadline time.Duration) *Fitted {
	f := r.newFitted(name, s, deadline)
	f.lineup = append(f.lineup, slices.DeleteFunc(slices.Clone(standIns), func(standIn string) bool { return standIn == f.lineup[0] })...)
	unhurried, hurry := context.WithCancelCause(ctx)
	defer hurry(nil)
	r.mu.Lock()
	r.hurry = hurry
	if last := r.latest; last != nil && last.lineup[0] == f.lineup[0] && last.snapshot.Turn == s.Turn && s.Turn != 0 {
		f.faults = slices.Clone(last.faults)
	}
	r.mu.Unlock()

	if f.makePlan(ctx, unhurried); f.current == nil && ctx.Err() != nil {
		f.lineup, f.faults = standIns, nil // so that a later call starts no process
		return f
	}
	for _, fault := range f.faults {
		cause, _, _ := strings.Cut(fault.Error(), "\n")
		f.plan.Warnings = append(f.plan.Warnings, fmt.Sprintf("A stand-in plays this turn, because %s.", cause))
	}
	r.change(func() { r.latest = f })
	r.Start(name) // a program that failed can load again while the stand-in plays
	return f
}

// FitStrict is Fit for the tournament and the backtest, whose results a stand-in
// would falsify. After a later fault its answers are empty, and Err says why.
func (r *Runner) FitStrict(ctx context.Context, name string, s strategy.Snapshot, deadline time.Duration) (*Fitted, error) {
	f := r.newFitted(name, s, deadline)
	if f.makePlan(ctx, ctx); f.current == nil {
		return nil, errors.Join(f.Err(), context.Cause(ctx))
	}
	return f, nil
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
	latest := r.latest
	r.mu.Unlock()
	if latest == nil {
		return nil
	}
	return latest.Err()
}

// Start lets the named policy's program load before it is first asked for a plan.
func (r *Runner) Start(name string) {
	_, _ = r.processFor(name) // Fit tries again, and reports the error
}

// NewMatch forgets the last match's fault, and replaces a program that played in it.
func (r *Runner) NewMatch(name string) {
	r.change(func() {
		if r.latest = nil; r.next != nil && r.next.asked.Load() {
			r.next = nil
		}
	})
	r.Start(name)
}

// Reload starts the policy's program again if a file that its command names has
// changed, and reports whether it did. The new process makes the next plan.
func (r *Runner) Reload() bool {
	r.mu.Lock()
	running := r.next
	r.mu.Unlock()
	if running == nil || running.files == fileVersions(running.name) {
		return false
	}
	r.change(func() { r.next = nil })
	r.Start(running.name)
	return true
}

// Close stops the policy's process and forgets its fault. The Runner can be used again.
func (r *Runner) Close() { r.change(func() { r.latest, r.next = nil, nil }) }

// processFor returns the named policy's running program, or nil if it has none.
func (r *Runner) processFor(name string) (p *process, err error) {
	r.change(func() {
		// One that ended before it was asked is started again, since its file may have been mended.
		if r.next != nil && (r.next.name != name || !r.next.asked.Load() && r.next.hasExited()) {
			r.next = nil
		}
		if r.next == nil && IsProgram(name) {
			r.next, err = r.startProcess(name)
		}
		p = r.next
	})
	return p, err
}

// change edits the Runner under its lock, and then stops any process that neither
// the latest plan nor the next one needs.
func (r *Runner) change(edit func()) {
	needed := func() []*process {
		if r.latest == nil {
			return []*process{r.next}
		}
		return slices.Compact([]*process{r.next, r.latest.process})
	}
	r.mu.Lock()
	before, last := needed(), r.latest
	if edit(); last != nil && last != r.latest {
		last.replaced = true
	}
	after := needed()
	r.mu.Unlock()
	for _, p := range before {
		if p != nil && !slices.Contains(after, p) {
			p.stop(exitGrace)
		}
	}
}
