package control

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// ErrStandby refuses what only the daemon that is playing can do.
var ErrStandby = errors.New("this daemon is standing by; ask the one that is playing")

// Edit is several changes that are made together or not at all.
type Edit struct {
	Set   map[string]string `json:"set,omitempty"`
	Unset []string          `json:"unset,omitempty"` // back to the flag, the environment, the env file or the default
}

// Preview says what Apply would do now, and changes nothing.
func (c *Control) Preview(edit Edit) (Result, error) {
	_, result, err := c.plan(edit)
	return result, err
}

// Apply puts an edit in force and saves it. A bad name or value is a
// *config.Error, and changes nothing.
func (c *Control) Apply(edit Edit, via Via) (Result, error) {
	c.editing.Lock()
	defer c.editing.Unlock()
	next, result, err := c.plan(edit)
	if err != nil {
		c.log.Info("setting_refused", zap.String("via", string(via)), zap.Error(err))
		return Result{}, err
	}
	// A full disk must not keep the operator from pausing.
	next.ignored, next.unsaved = nil, next.base.SaveOverrides(next.overrides)
	if next.unsaved != nil {
		result.Warnings = append(result.Warnings, "this will not survive a restart: "+next.unsaved.Error())
	}
	c.commit(next, func() {
		c.announce(result.Changes, via)
		if next.unsaved != nil {
			c.log.Warn("setting_not_saved", zap.Error(next.unsaved))
		}
	})
	return result, nil
}

func (c *Control) plan(edit Edit) (state, Result, error) {
	before, match := c.current(), c.options.Match()
	if match.Standby {
		return state{}, Result{}, ErrStandby
	}
	next := before
	overrides, warnings, err := edit.over(before.overrides)
	if err != nil {
		return state{}, Result{}, err
	}
	if next.inForce, err = next.base.With(overrides); err != nil {
		return state{}, Result{}, err
	}
	if unknown := unknownNames(next.inForce.Bounds, before.inForce.Bounds, match.Catalogue); len(unknown) > 0 {
		return state{}, Result{}, &config.Error{Problems: unknown}
	}
	next.overrides = respell(overrides, next.inForce.Bounds, match.Catalogue)
	if next.inForce, err = next.base.With(next.overrides); err != nil {
		return state{}, Result{}, err
	}
	warnings = append(warnings, banWarnings(next.inForce.Bounds, before.inForce.Bounds, match.Catalogue)...)
	return next, newResult(diff(before, next, match.Phase), warnings), nil
}

// over returns the overrides after the edit, with its names checked.
func (e Edit) over(before config.Overrides) (after config.Overrides, warnings []string, err error) {
	after = config.Overrides{}
	maps.Copy(after, before)
	var problems []config.Problem
	named := map[string]bool{}
	resolve := func(written string) (string, bool) {
		name, err := config.Steerable(written)
		if invalid, bad := errors.AsType[*config.Error](err); bad {
			problems = append(problems, invalid.Problems...)
		} else if named[name] {
			problems = append(problems, config.Problem{Setting: name, Text: "it is named twice"})
		}
		named[name] = true
		return name, err == nil
	}
	for _, written := range slices.Sorted(maps.Keys(e.Set)) {
		if name, ok := resolve(written); ok {
			after[name] = e.Set[written]
		}
	}
	for _, written := range e.Unset {
		name, ok := resolve(written)
		if _, wasSet := before[name]; ok && !wasSet {
			warnings = append(warnings, name+" was not changed by `set`, so there is nothing to undo; set it, or edit the env file")
		}
		delete(after, name)
	}
	if len(named) == 0 {
		problems = append(problems, config.Problem{Text: "name a setting to set or unset"})
	}
	if len(problems) > 0 {
		return nil, nil, &config.Error{Problems: problems}
	}
	return after, warnings, nil
}

// commit puts a state in force, after report has logged it. The log level is
// lowered meanwhile, so that no level can hide a change, least of all its own.
func (c *Control) commit(next state, report func()) {
	if interim := c.options.Settings.Get(); interim.LogLevel == "warn" || interim.LogLevel == "error" {
		interim.LogLevel = "info"
		c.options.Settings.Set(interim)
	}
	report()
	c.replace(next)
	c.options.Settings.Set(next.inForce.Settings)
}

// announce logs the changes, and stores them with the turn for `cucina explain`.
func (c *Control) announce(changes []Change, via Via) {
	moment := c.options.Match().Moment
	for _, change := range changes {
		c.log.Info("setting_changed", zap.String("setting", change.Setting), zap.String("from", change.From),
			zap.String("to", change.To), zap.String("source", change.Source), zap.String("via", string(via)))
		if moment.Match != "" && change.From != change.To {
			c.options.Journal.Add(record.Step{
				Moment: moment, At: time.Now(), Agent: game.Operator, Source: game.FromPerson, Action: record.SettingAction,
				Outcome: record.Done, Detail: fmt.Sprintf("%s: %s -> %s", change.Setting, change.From, change.To),
			})
		}
	}
}
