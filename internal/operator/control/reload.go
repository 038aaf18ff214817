package control

import (
	"fmt"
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
	next, reload, err := c.reread(before)
	if err != nil {
		c.log.Error("reload_refused", zap.Error(err))
		if c.options.Loaded.Reloadable() {
			before.refused = err
			c.replace(before)
		}
		return Result{}, err
	}
	if c.options.Accepted != nil {
		c.options.Accepted(next.base)
	}

	masked := slices.Concat(reload.Masked, maskedByOverrides(reload.Applied, next.overrides))
	result := newResult(diff(before, next, c.options.Match().Phase), nil)
	result.NeedRestart = append(result.NeedRestart, reload.NeedRestart...)
	for _, problem := range slices.Concat(masked, next.base.Warnings) {
		result.Warnings = append(result.Warnings, problem.String())
	}
	c.commit(next, func() {
		c.announce(result.Changes, viaReload)
		for _, change := range reload.NeedRestart {
			c.log.Warn("setting_needs_restart", zap.String("setting", change.Setting), zap.String("from", change.From), zap.String("to", change.To))
		}
		LogProblems(c.log, "setting_masked", masked)
		LogProblems(c.log, "setting_doubtful", next.base.Warnings)
		c.log.Info("reloaded", zap.Int("changed", len(result.Changes)))
	})
	return result, nil
}

func (c *Control) reread(before state) (next state, reload config.Reload, err error) {
	if reload, err = before.base.Reload(); err != nil {
		return next, reload, err
	}
	next = before
	next.base, next.refused = reload.Next, nil
	if next.inForce, err = next.base.With(next.overrides); err != nil {
		return next, reload, err
	}
	if unknown := unknownNames(next.base.Bounds, before.base.Bounds, c.options.Match().Catalogue); len(unknown) > 0 {
		return next, reload, &config.Error{Problems: unknown}
	}
	if c.options.Prepare != nil {
		if err := c.options.Prepare(next.inForce.Settings); err != nil {
			return next, reload, &config.Error{Problems: []config.Problem{{Text: err.Error()}}}
		}
	}
	return next, reload, nil
}

func maskedByOverrides(edits []config.Change, overrides config.Overrides) (masked []config.Problem) {
	for _, edit := range edits {
		if value, set := overrides[edit.Setting]; set {
			masked = append(masked, config.Problem{Setting: edit.Setting, Origin: config.FromSet,
				Text: fmt.Sprintf("it stays %s, and the env file's %s holds only after `cucina unset %s`", value, edit.To, edit.Setting)})
		}
	}
	return masked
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
