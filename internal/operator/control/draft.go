package control

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

// draft is an edit that has been checked, and what would follow from it.
type draft struct {
	match        Match
	before, next state
	set, unset   []string // the settings' own names
	turns        int
	first        place          // the first turn that it can change
	without      *config.Loaded // the settings of that turn without the edit
	with         *config.Loaded
	warnings     []string
}

func (c *Control) draft(edit Edit, via Via) (d draft, err error) {
	d = draft{match: c.options.Match(), before: c.current(), turns: edit.Turns}
	if d.match.Standby {
		return d, ErrStandby
	}
	values, unset, problems := edit.names()
	d.set, d.unset, d.first = slices.Sorted(maps.Keys(values)), unset, d.match.firstOpen()
	if len(problems) > 0 {
		return d, &config.Error{Problems: problems}
	}
	if edit.Turns == 0 || d.first == (place{}) {
		d.first = placeOf(d.match.Moment)
	}
	d.without, _ = d.before.base.WithUsable(d.before.schedule.at(d.first))

	d.schedule(values, via)
	if err := d.check(); err != nil {
		return d, err
	}
	d.schedule(respell(values, d.with.Bounds, d.match.Catalogue), via)
	d.warnings = banWarnings(d.with.Bounds, d.without.Bounds, d.match.Catalogue)
	return d, nil
}

// schedule works out the state after the edit.
func (d *draft) schedule(values config.Overrides, via Via) {
	now, s := placeOf(d.match.Moment), d.before.schedule
	for _, name := range d.unset {
		s = s.with(name, nil)
	}
	for name, value := range values {
		var beneath []override
		o := override{Value: value, Via: via, Turns: d.turns}
		if o.countFrom(d.match.firstOpen()); d.turns > 0 {
			beneath = s.remaining(name, now)
		}
		s = s.with(name, append(beneath, o))
	}
	d.next = d.before
	d.next.schedule, d.next.overrides, d.next.unread = s, s.at(now), nil
	d.next.inForce, d.next.ignored = d.next.base.WithUsable(d.next.overrides)
	d.with, _ = d.next.base.WithUsable(s.at(d.first))
}

// check refuses an edit that leaves the settings bad in any turn to come. An
// older override that was unusable already does not stand in its way.
func (d *draft) check() error {
	base, now := d.before.base, placeOf(d.match.Moment)
	for _, turn := range d.next.schedule.turningPoints(now) {
		was, is := d.before.schedule.at(turn), d.next.schedule.at(turn)
		usable, _ := base.WithUsable(was)
		maps.DeleteFunc(is, func(name, value string) bool {
			return !slices.Contains(d.set, name) && was[name] == value && !usable.IsSet(name)
		})
		if _, err := base.With(is); err != nil {
			return err
		}
	}
	if unknown := unknownNames(d.with.Bounds, d.without.Bounds, d.match.Catalogue); len(unknown) > 0 {
		return &config.Error{Problems: unknown}
	}
	return nil
}

// names returns the edit under the settings' own names, and what is wrong with its form.
func (e Edit) names() (set config.Overrides, unset []string, problems []config.Problem) {
	set, named := config.Overrides{}, map[string]bool{}
	resolve := func(written string) string {
		name, bad := config.Steerable(written)
		if problems = append(problems, bad...); bad == nil && named[name] {
			problems = append(problems, config.Problem{Setting: name, Text: "it is named twice"})
		}
		named[name] = true
		return name
	}
	for _, written := range slices.Sorted(maps.Keys(e.Set)) {
		set[resolve(written)] = e.Set[written]
	}
	for _, written := range e.Unset {
		// The organisers can announce a few limits that have no setting.
		if limit := strings.ToLower(strings.TrimSpace(written)); slices.Contains(game.RuleLimits(), limit) && config.Help(strings.ToUpper(limit)) == "" {
			unset, named[limit] = append(unset, strings.ToUpper(limit)), true
		} else {
			unset = append(unset, resolve(written))
		}
	}
	switch {
	case len(named) == 0:
		problems = append(problems, config.Problem{Text: "name a setting to set or unset"})
	case e.Turns < 0 || e.Turns > maxTurns:
		problems = append(problems, config.Problem{Text: fmt.Sprintf("the number of turns must be from 1 to %d", maxTurns)})
	case e.Turns > 0 && len(unset) > 0:
		problems = append(problems, config.Problem{Text: "only a value that is set can be counted in turns; what is unset stays so"})
	}
	return set, unset, problems
}
