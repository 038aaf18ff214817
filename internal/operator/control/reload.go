package control

import (
	"slices"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

// Reload reads the env file and the prompts again. One bad line refuses the
// whole edit, and Fault says so until a reload succeeds.
func (c *Control) Reload() (Result, error) {
	c.editing.Lock()
	defer c.editing.Unlock()
	before := c.current()
	next, needRestart, err := c.reread(before)
	if err != nil {
		c.log.Error("reload_refused", zap.Error(err))
		if config.Problems(err) != nil {
			before.refused = err
			c.replace(before)
		}
		return Result{}, err
	}
	if c.options.Accepted != nil {
		c.options.Accepted(next.base)
	}

	masked := next.inForce.Masked(before.base)
	result := newResult(diff(before.inForce, next.inForce), nil)
	for i, change := range result.Changes {
		result.Changes[i].When = takesHold(change.Change, c.options.Match().Phase)
	}
	result.NeedRestart = append(result.NeedRestart, needRestart...)
	result.PolicyRestarted = c.options.RestartPolicy != nil && c.options.RestartPolicy()
	for _, problem := range slices.Concat(masked, next.base.Warnings) {
		result.Warnings = append(result.Warnings, problem.String())
	}
	c.commit(next, viaReload, func() {
		for _, change := range needRestart {
			c.log.Warn("setting_needs_restart", zap.String("setting", change.Setting), zap.String("from", change.From), zap.String("to", change.To))
		}
		LogProblems(c.log, "setting_masked", masked)
		LogProblems(c.log, "setting_doubtful", next.base.Warnings)
		c.log.Info("reloaded", zap.Int("changed", len(result.Changes)), zap.Bool("policy_restarted", result.PolicyRestarted))
	})
	return result, nil
}

func (c *Control) reread(before state) (next state, needRestart []config.Change, err error) {
	next = before
	if next.base, needRestart, err = before.base.Reload(); err != nil {
		return next, nil, err
	}
	next.refused = nil
	next.inForce, next.ignored = next.base.WithUsable(next.overrides)
	problems := unknownNames(next.base.Bounds, before.base.Bounds, c.options.Match().Catalogue)
	if len(next.ignored) > len(before.ignored) { // the file contradicts what was set
		problems = append(problems, next.ignored...)
	}
	if len(problems) == 0 && c.options.Prepare != nil {
		if err := c.options.Prepare(next.inForce.Settings); err != nil {
			problems = []config.Problem{{Text: err.Error()}}
		}
	}
	if len(problems) > 0 {
		return next, nil, &config.Error{Problems: problems}
	}
	return next, needRestart, nil
}

// RunningOnLastGood notes that the daemon was started on the last good
// settings, because the env file was refused for this reason.
func (c *Control) RunningOnLastGood(reason error) {
	c.editing.Lock()
	defer c.editing.Unlock()
	next := c.current()
	next.refused = reason
	c.replace(next)
	c.log.Error("last_good_settings", zap.Error(reason), zap.String("fix", "mend the env file, and reload"))
}

// Refused reports whether the env file, as last read, was refused.
func (c *Control) Refused() bool { return c.current().refused != nil }
