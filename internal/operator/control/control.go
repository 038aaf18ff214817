// Package control is the one path by which a person steers a running daemon.
// The terminal, the page and confirmed proposals all change settings and write
// to rivals through a Control, and other processes reach it through a Client.
package control

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/dustin/go-humanize/english"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/strategy"
	"github.com/brigata-di-cucina/cucina/strategy/policy"
)

// Via is where a request came from. It is only for show.
type Via string

// The ways in.
const (
	Terminal Via = "terminal"
	Page     Via = "page"
	Chat     Via = "chat"

	viaReload   Via = "reload"
	viaSchedule Via = "schedule" // a change counted in turns began or ended
	viaRestore  Via = "restore"
)

// Match is what a Control needs to know of the game.
type Match struct {
	game.Moment
	Catalogue   *game.Catalogue // empty until the recipes are read
	Restaurants []game.Restaurant
	Standby     bool // another daemon is playing
	Sure        bool // the Moment is the game's word, and neither a guess nor the checkpoint's

	Snapshot *strategy.Snapshot // what the latest plan rested on; nil before the first
	// LimitsUnder gives the limits of a turn, with these bounds of the operator's,
	// and without the organisers' rules on the lifted settings.
	LimitsUnder func(turn int, bounds game.Limits, lifted []string) game.Limits
}

// Options is what a Control needs. Loaded, Prepare, RestartPolicy, Accepted, Lift
// and Database may be nil.
type Options struct {
	Settings *config.Live   // a Control is its only writer
	Loaded   *config.Loaded // where Settings came from; without it there is nothing to reload
	Match    func() Match
	// Send makes the call through the guard, as the operator's.
	Send func(context.Context, game.SendMessage) error
	// Prepare reads the files that reloaded settings name. An error refuses the reload.
	Prepare func(config.Settings) error
	// RestartPolicy starts the policy's program again if its file has changed, and reports whether it did.
	RestartPolicy func() bool
	// Accepted is told of each env file that a reload accepts.
	Accepted func(*config.Loaded)
	// Lift drops the organisers' rules on the settings that are being unset, or
	// without commit only looks. It returns a sentence for each.
	Lift func(names []string, commit bool) []string
	// Retest sets the learnt limits aside, and returns them.
	Retest   func() game.Limits
	Database *store.Store
	Journal  record.Sink
	Log      *zap.Logger
	DryRun   bool
}

// Control is safe for concurrent use.
type Control struct {
	options Options
	log     *zap.Logger

	// editing lets one change be made at a time. It is held across file writes,
	// so readers do without it, and never wait for a disk.
	editing sync.Mutex
	state   atomic.Pointer[state]

	matchUnknown atomic.Bool // play began with no checkpoint, and the game has not been heard since
}

// state is replaced whole, never changed.
type state struct {
	base      *config.Loaded // from flags, the environment and the env file
	schedule  schedule
	overrides config.Overrides // what the schedule has for this turn
	inForce   *config.Loaded   // base under overrides

	unread   []config.Problem // what could not be read of the saved overrides
	ignored  []config.Problem // the overrides that do not fit the other settings
	unsaved  error            // why the data folder lacks the schedule
	unshared bool             // the database's copy may differ from it
	refused  error            // the last reload's
}

// lost says why the schedule is in neither the data folder nor the database, if so.
func (s state) lost() error {
	if s.unshared {
		return s.unsaved
	}
	return nil
}

// New returns a Control, with what the data folder has of earlier runs in force.
func New(o Options) *Control {
	if o.Loaded == nil {
		o.Loaded = config.Fixed(o.Settings.Get(), CheckStrategy)
	}
	c := &Control{options: o, log: o.Log.Named("service")}
	c.replace(state{base: o.Loaded, inForce: o.Loaded})
	c.restoreFiles()
	return c
}

func (c *Control) current() state     { return *c.state.Load() }
func (c *Control) replace(next state) { c.state.Store(&next) }

// Setting is one that Apply takes.
type Setting struct {
	Name       string  `json:"name"`
	Value      string  `json:"value"`
	Source     string  `json:"source"` // set, default, environment, a flag, or a file and line
	Help       string  `json:"help"`
	Overridden bool    `json:"overridden"`      // by Apply, so that unsetting it means something
	Timed      []Timed `json:"timed,omitempty"` // in force or to come; the last that holds counts
}

// Timed is a change that is counted in turns.
type Timed struct {
	Value     string `json:"value"`
	Turns     int    `json:"turns"`
	FirstTurn int    `json:"first_turn"` // with LastTurn, 0 until a match is under way
	LastTurn  int    `json:"last_turn"`
	Via       Via    `json:"via"`
}

// When names the turns, as in "in turns 4 to 6".
func (t Timed) When() string {
	switch {
	case t.FirstTurn == 0:
		return "for the first " + english.Plural(t.Turns, "turn", "") + " played"
	case t.Turns == 1:
		return fmt.Sprintf("in turn %d", t.FirstTurn)
	}
	return fmt.Sprintf("in turns %d to %d", t.FirstTurn, t.LastTurn)
}

func (o override) timed() Timed {
	if o.Match == "" {
		return Timed{Value: o.Value, Turns: o.Turns, Via: o.Via}
	}
	return Timed{o.Value, o.Turns, o.FirstTurn, o.lastTurn(), o.Via}
}

// Settings lists the settings that Apply takes, in the order of the manual.
func (c *Control) Settings() (settings []Setting) {
	s, now := c.current(), placeOf(c.options.Match().Moment)
	for _, value := range s.inForce.Values() {
		setting := Setting{Name: value.Name, Value: value.Value, Source: value.Origin, Help: config.Help(value.Name)}
		for _, o := range s.schedule.remaining(value.Name, now) {
			if setting.Overridden = true; o.Turns > 0 {
				setting.Timed = append(setting.Timed, o.timed())
			}
		}
		if setting.Help != "" {
			settings = append(settings, setting)
		}
	}
	return settings
}

// Retest is the learnt limits that were set aside, a sentence for each.
type Retest struct {
	Limits []string `json:"limits"`
}

// Retest has the learnt limits tested again now.
func (c *Control) Retest() (Retest, error) {
	if c.options.Match().Standby {
		return Retest{}, ErrStandby
	}
	return Retest{append([]string{}, c.options.Retest().Describe()...)}, nil
}

// Fault says how the settings in force differ from what the operator asked
// for. It is nil when they do not.
func (c *Control) Fault() error {
	s := c.current()
	var faults []string
	if s.refused != nil {
		faults = append(faults, "running on the last good settings, as the env file was refused: "+oneLine(s.refused))
	}
	if err := s.lost(); err != nil {
		faults = append(faults, "what was set will not survive a restart: "+oneLine(err))
	}
	for _, problem := range slices.Concat(s.unread, s.ignored) {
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
