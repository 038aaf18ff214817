// Package control is the one path by which a person steers a running daemon.
// The terminal, the page and confirmed proposals all change settings and write
// to rivals through a Control, and other processes reach it through a Client.
package control

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/strategy"
	"github.com/brigata-di-cucina/cucina/strategy/policy"
)

// Via is where a request came from. It is only for the log.
type Via string

// The ways in.
const (
	Terminal Via = "terminal"
	Page     Via = "page"
	Chat     Via = "chat"

	viaReload Via = "reload"
)

// Match is what a Control needs to know of the game.
type Match struct {
	game.Moment
	Catalogue   *game.Catalogue // empty until the recipes are read
	Restaurants []game.Restaurant
	Standby     bool // another daemon is playing
}

// Options is what a Control needs. Loaded, Prepare and Accepted may be nil.
type Options struct {
	Settings *config.Live   // a Control is its only writer
	Loaded   *config.Loaded // where Settings came from; without it there is nothing to reload
	Match    func() Match
	// Send makes the call through the guard, as the operator's.
	Send func(context.Context, game.SendMessage) error
	// Prepare reads the files that reloaded settings name. An error refuses the reload.
	Prepare func(config.Settings) error
	// Accepted is told of each env file that a reload accepts.
	Accepted func(*config.Loaded)
	Journal  record.Sink
	Log      *zap.Logger
}

// Control is safe for concurrent use.
type Control struct {
	options Options
	log     *zap.Logger

	// editing lets one change be made at a time. It is held across file writes,
	// so readers use mu, and never wait for a disk.
	editing sync.Mutex
	mu      sync.Mutex
	state   state
}

// state is replaced whole, never changed.
type state struct {
	base      *config.Loaded // from flags, the environment and the env file
	overrides config.Overrides
	inForce   *config.Loaded // base under overrides

	ignored []config.Problem // what could not be used of the saved overrides
	unsaved error
	refused error // the last reload's
}

// New returns a Control, with the overrides that an earlier run saved in force.
func New(o Options) *Control {
	if o.Loaded == nil {
		o.Loaded = config.Fixed(o.Settings.Get(), CheckStrategy)
	}
	c := &Control{options: o, log: o.Log.Named("service"), state: state{base: o.Loaded, inForce: o.Loaded}}
	c.Restore()
	return c
}

// Restore puts the saved overrides in force. A standby calls it when it takes
// over, since the daemon that was playing may have changed them.
func (c *Control) Restore() {
	c.editing.Lock()
	defer c.editing.Unlock()
	before := c.current()
	next := before
	next.overrides, next.ignored = next.base.SavedOverrides()
	if len(next.overrides)+len(before.overrides) > 0 {
		inForce, err := next.base.With(next.overrides)
		if err != nil {
			c.log.Error("settings_not_restored", zap.Error(err))
			return
		}
		next.inForce = inForce
		c.options.Settings.Set(inForce.Settings)
	}
	c.replace(next)
	for _, change := range diff(before, next, "") {
		c.log.Info("setting_restored", zap.String("setting", change.Setting), zap.String("value", change.To))
	}
	LogProblems(c.log, "setting_doubtful", next.ignored)
}

func (c *Control) current() state {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.state
}

func (c *Control) replace(next state) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.state = next
}

// Setting is one that Apply takes.
type Setting struct {
	Name       string `json:"name"`
	Value      string `json:"value"`
	Source     string `json:"source"` // set, default, environment, a flag, or a file and line
	Help       string `json:"help"`
	Overridden bool   `json:"overridden"` // by Apply, so that unsetting it means something
}

// Settings lists the settings that Apply takes, in the order of the manual.
func (c *Control) Settings() []Setting {
	var settings []Setting
	for _, value := range c.current().inForce.Values() {
		if help := config.Help(value.Name); help != "" {
			settings = append(settings, Setting{value.Name, value.Value, value.Origin, help, value.Origin == config.FromSet})
		}
	}
	return settings
}

// Fault says how the settings in force differ from what the operator asked
// for. It is nil when they do not.
func (c *Control) Fault() error {
	s := c.current()
	var faults []string
	if s.refused != nil {
		faults = append(faults, "running on the last good settings, as the env file was refused: "+oneLine(s.refused))
	}
	if s.unsaved != nil {
		faults = append(faults, "what was set will not survive a restart: "+oneLine(s.unsaved))
	}
	for _, problem := range s.ignored {
		faults = append(faults, "a saved override is ignored: "+problem.String())
	}
	for _, problem := range unknownNames(s.inForce.Bounds, game.Limits{}, c.options.Match().Catalogue) {
		faults = append(faults, problem.String())
	}
	if len(faults) == 0 {
		return nil
	}
	return errors.New(strings.Join(faults, "; "))
}

func oneLine(err error) string { return strings.Join(strings.Fields(err.Error()), " ") }

// LogProblems writes a warning for each problem.
func LogProblems(log *zap.Logger, event string, problems []config.Problem) {
	for _, p := range problems {
		log.Warn(event, zap.String("setting", p.Setting), zap.String("origin", p.Origin), zap.String("problem", p.Text))
	}
}

// CheckStrategy is the config.Source.Strategy of a process that plays.
func CheckStrategy(text string) (string, error) {
	if strings.Contains(text, ":") {
		return text, policy.Check(text)
	}
	name, err := config.ParseChoice(strategy.Names()...)(text)
	if err != nil {
		return "", fmt.Errorf("%w, or exec:COMMAND in the env file", err)
	}
	return name, nil
}
