// Package daemon wires the restaurant together, and starts and stops its parts.
package daemon

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/agents"
	"github.com/brigata-di-cucina/cucina/intel"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/operator/console"
	"github.com/brigata-di-cucina/cucina/internal/operator/console/metrics"
	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/operator/proposals"
	"github.com/brigata-di-cucina/cucina/internal/operator/report/live"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/actor"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
	"github.com/brigata-di-cucina/cucina/internal/play/router"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/strategy/policy"
)

// Options configure a Daemon.
type Options struct {
	Settings  *config.Live
	Board     *state.State
	Log       *zap.Logger
	Transport http.RoundTripper // for the game, the model and the blog; nil for the network
	Record    io.Writer         // gets the event stream, if not nil
	DryRun    bool              // decide and log, but call no tool
	Version   string
	Setup     record.Setup     // of the arena, if the caller knows it
	Now       func() time.Time // the clock by which a freeze is noticed; nil for the system's

	Loaded   *config.Loaded       // where Settings came from; nil if there is nothing to reload
	Accepted func(*config.Loaded) // told of each reload that succeeds, if not nil
}

// Daemon is one restaurant. It runs once.
type Daemon struct {
	settings  *config.Live
	board     *state.State
	root, log *zap.Logger
	dryRun    bool

	client    *gameapi.Client
	store     *store.Store
	journal   *store.Journal
	archive   *intel.Archive
	scraper   *intel.Scraper
	blog      *intel.Blog
	console   *console.Console
	control   *control.Control
	proposals *proposals.Desk
	guard     *guard.Guard
	souls     *agents.Souls
	crew      *agents.Crew
	policies  *policy.Runner
	router    *router.Router
	record    io.Writer // gets the event stream, if not nil

	pulse            pulse
	standby, playing atomic.Bool
}

// New builds a daemon. It contacts neither the game nor the database.
func New(o Options) (*Daemon, error) {
	settings, counters := o.Settings.Get(), metrics.New()
	o.Log = o.Log.WithOptions(zap.Hooks(counters.CountLog))
	d := &Daemon{settings: o.Settings, board: o.Board, root: o.Log, log: o.Log.Named("daemon"), dryRun: o.DryRun, record: o.Record}
	var err error
	if d.souls, err = agents.LoadSouls(settings.LLM.SoulsDir); err != nil {
		return nil, err
	}
	if d.store, err = store.New(store.Options{URL: settings.DatabaseURL, Dir: settings.DataDir}); err != nil {
		return nil, err
	}
	d.journal = store.NewJournal(d.store, o.Log)
	d.control = d.newControl(o)
	o.Board.SetOperator(o.Settings.Get())
	d.archive = intel.NewArchive(settings.Game.TeamID)
	d.client = gameapi.New(gameapi.Options{Game: settings.Game, Transport: o.Transport, Log: o.Log.Named("game")})
	reader := state.NewReader(d.client, o.Board)
	d.guard = guard.New(guard.Options{
		Board: o.Board.Board, Calls: o.Board.Calls, Learnt: o.Board.Learnt,
		Settings: o.Settings, Game: d.client, Journal: d.journal, Log: o.Log, DryRun: o.DryRun, MayPlay: d.mayPlay,
	})
	model := llm.New(llm.Options{
		Settings: o.Settings, Transport: o.Transport, Journal: d.journal, Moment: o.Board.Moment, StoredTokens: d.store.ModelTokens, Log: o.Log,
	})
	d.policies = policy.NewRunner(o.Log.Named("policy"))
	d.proposals = proposals.New(proposals.Options{Settings: o.Settings, Control: d.control, Board: o.Board.Board, Announced: o.Board.Announced, Journal: d.journal})
	kitchen := &agents.Kitchen{
		Settings: o.Settings, Board: o.Board, Game: reader, Guard: d.guard, Model: model, Souls: d.souls,
		Intel: d.archive, Policies: d.policies, Journal: d.journal, Log: o.Log,
		NewGame: func(round int) { d.router.AccountReset(round) },
		Propose: d.proposals.Announce,
	}
	d.crew = agents.NewCrew(kitchen)
	d.scraper = intel.NewScraper(intel.ScraperOptions{
		Game: reader, Board: o.Board.Board, Archive: d.archive, Store: d.store, Journal: d.journal, Settings: o.Settings, Log: o.Log,
	})
	d.blog = intel.NewBlog(intel.BlogOptions{
		Settings: o.Settings, Transport: o.Transport, Board: o.Board.Board, Archive: d.archive, Store: d.store, Journal: d.journal,
		Extractor: agents.NewStagista(kitchen), Log: o.Log,
	})
	d.console = console.New(console.Options{
		Store: d.store, Metrics: counters, Transport: o.Transport, Log: o.Log,
		Sources: live.Sources{
			Settings: o.Settings, Board: o.Board.Board, Journal: d.journal, Guard: d.guard, Control: d.control, Proposals: d.proposals,
			Health: d.Health, Scraped: d.scraper.LastSuccess, Version: o.Version, DryRun: o.DryRun,
			Faults: map[string]func() error{"settings": d.control.Fault, "policy": d.policies.Fault, "database": d.journal.Damage},
		},
	})
	d.router = router.New(router.Options{
		Settings: o.Settings, Board: o.Board.Board, Position: o.Board.Position, Calls: o.Board.Calls, Crew: d.crew, Client: d.client, Reader: reader,
		Guard: d.guard, Journal: d.journal, Log: o.Log.Named("router"), DryRun: o.DryRun, MatchOpened: d.matchOpened, Scrape: d.nudge,
		Setup: o.Setup,
	})
	if d.pulse.now, d.pulse.thawed = o.Now, d.router.Thawed; o.Now == nil {
		d.pulse.now = time.Now
	}
	return d, nil
}

// DashboardURL waits until the console is listening, and returns its address.
func (d *Daemon) DashboardURL(ctx context.Context) (string, error) { return d.console.URL(ctx) }

// Observe has f called with every record as it is made. It must not block.
func (d *Daemon) Observe(f func(record.Record)) { d.journal.Observe(f) }

// Standby reports whether another daemon has this game's lock or its event stream.
func (d *Daemon) Standby() bool { return d.standby.Load() || d.board.View().Standby }

// Health reports on the router and each agent.
func (d *Daemon) Health() []actor.Health {
	var health []actor.Health
	for _, a := range d.actors() {
		health = append(health, a.Health())
	}
	return health
}

// Alive returns an error that names a part which has stopped making progress.
// Waiting, for the lock or for the game, is not a lack of progress.
func (d *Daemon) Alive() error {
	if !d.playing.Load() {
		return nil
	}
	for _, health := range d.Health() {
		if !health.Progressing() {
			return fmt.Errorf("the %s is not making progress", health.Name)
		}
	}
	return nil
}

func (d *Daemon) actors() []actor.Supervised { return append(d.crew.Actors(), d.router) }

// matchOpened has the intel and the policy's process start afresh.
func (d *Daemon) matchOpened(match string) {
	d.archive.StartMatch(match)
	d.policies.NewMatch(d.settings.Get().Strategy)
}

// nudge has the intel gathered now, while the server still shows it.
func (d *Daemon) nudge() {
	d.scraper.Nudge()
	d.blog.Nudge()
}
