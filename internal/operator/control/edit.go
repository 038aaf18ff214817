package control

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// maxTurns is the most turns that a change can be counted in.
const maxTurns = 100_000

// ErrStandby refuses what only the daemon that is playing can do.
var ErrStandby = errors.New("this daemon is standing by; ask the one that is playing")

// Edit is several changes that are made together or not at all.
type Edit struct {
	Set   map[string]string `json:"set,omitempty"`
	Unset []string          `json:"unset,omitempty"` // back to the flag, the environment, the env file or the default
	// Turns makes what is set end after so many turns of this match, counted from the
	// first whose menu can still change. The value beneath it then holds again.
	// 0 means no end.
	Turns int `json:"turns,omitempty"`
}

// Preview says what Apply would do now, and changes nothing.
func (c *Control) Preview(edit Edit) (Result, error) {
	d, err := c.draft(edit, "")
	if err != nil {
		return Result{}, err
	}
	return d.result(c.lift(d, false)), nil
}

// Apply puts an edit in force and saves it. A bad name or value is a
// *config.Error, and changes nothing.
func (c *Control) Apply(edit Edit, via Via) (Result, error) {
	d, err := c.put(edit, via)
	if err != nil {
		c.log.Info("setting_refused", zap.String("via", string(via)), zap.Error(err))
		return Result{}, err
	}
	// The edit is in force by now: neither a full disk, nor the database, nor the
	// forecast may keep the operator from pausing.
	lifted, unshared := c.lift(d, true), c.share(context.Background())
	if err := c.current().lost(); err != nil {
		d.warnings = append(d.warnings, "this will not survive a restart: "+err.Error())
	} else if unshared != nil && d.next.base.DatabaseURL != "" {
		d.warnings = append(d.warnings, "the database does not answer, so a standby with its own folder will learn of this only once it does")
	}
	return d.result(lifted), nil
}

func (c *Control) put(edit Edit, via Via) (draft, error) {
	c.editing.Lock()
	defer c.editing.Unlock()
	d, err := c.draft(edit, via)
	if err != nil {
		return draft{}, err
	}
	c.commit(d.next, via, func() {
		if edit.Turns > 0 {
			c.log.Info("setting_scheduled", zap.Strings("settings", d.set), zap.Int("first_turn", d.first.turn),
				zap.Int("turns", edit.Turns), zap.String("via", string(via)))
		}
	})
	c.save()
	return d, nil
}

func (c *Control) lift(d draft, commit bool) []string {
	if c.options.Lift == nil || len(d.unset) == 0 {
		return nil
	}
	return c.options.Lift(d.unset, commit)
}

// commit logs a state's changes, has report add to that, and puts the state in
// force. The log level is lowered meanwhile, so that no level can hide a change,
// least of all its own.
func (c *Control) commit(next state, via Via, report func()) {
	if interim := c.options.Settings.Get(); interim.LogLevel == "warn" || interim.LogLevel == "error" {
		interim.LogLevel = "info"
		c.options.Settings.Set(interim)
	}
	for _, change := range diff(c.current().inForce, next.inForce) {
		c.announce(change, via)
	}
	report()
	c.replace(next)
	c.options.Settings.Set(next.inForce.Settings)
}

// announce logs a change, and stores it with the turn for `cucina explain`.
func (c *Control) announce(change Change, via Via) {
	if via == viaRestore {
		c.log.Info("setting_restored", zap.String("setting", change.Setting), zap.String("value", change.To))
		return
	}
	c.log.Info("setting_changed", zap.String("setting", change.Setting), zap.String("from", change.From),
		zap.String("to", change.To), zap.String("source", change.Source), zap.String("via", string(via)))
	if moment := c.options.Match().Moment; moment.Match != "" && change.From != change.To {
		c.options.Journal.Add(record.Step{
			Moment: moment, At: time.Now(), Agent: game.Operator, Source: game.FromPerson, Action: record.SettingAction,
			Outcome: record.Done, Detail: fmt.Sprintf("%s: %s -> %s", change.Setting, change.From, change.To),
		})
	}
}
