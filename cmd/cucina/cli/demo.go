package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/operator/service"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/daemon"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

const (
	demoTurns = 10
	demoSpeed = 100
	// demoBreak shortens the real game's minutes between turns.
	demoBreak = time.Minute
	anyPort   = "127.0.0.1:0"
)

var demoSeat = server.Client{ID: 1, Key: "demo-key-for-loopback", Name: "Cucina"}

type demoFlags struct {
	match      matchFlags
	logs, stay bool
	json       *bool
}

func newDemoCommand() *cobra.Command {
	var f demoFlags
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Play a sped-up match in a local arena, with no settings",
		Long: `Demo runs the arena and the daemon in one process, over loopback HTTP. It prints
the dashboard's address, a line for each turn, and the final standings.

The game waits for the daemon in each phase, so without a model or --chaos one
seed gives one result, however busy the machine is.

It needs no settings, but follows those that say how to play: the strategy, the
flags and the model. It never uses the real game or DATABASE_URL. Its records
replace the last demo's, and 'cucina report --demo' reads them.`,
		Example: `  cucina demo                          # ten turns, in under a minute
  cucina demo --turns 3 --seed 7       # the same match every time
  cucina demo --world volatile --stay  # keep the dashboard up afterwards
  cucina demo --chaos --logs           # watch the daemon recover`,
		RunE: func(cmd *cobra.Command, _ []string) error { return runDemo(cmd, f) },
	}
	f.match.add(cmd, demoTurns, demoSpeed)
	addSettingsFlags(cmd, "STRATEGY", "HTTP_ADDR")
	cmd.Flags().BoolVar(&f.logs, "logs", false, "show the daemon's log on standard error")
	cmd.Flags().BoolVar(&f.stay, "stay", false, "keep the dashboard up after the match, until Ctrl-C")
	f.json = addJSONFlag(cmd)
	return cmd
}

// demo is a match with the daemon in one seat.
type demo struct {
	match        *server.Server
	game, blog   net.Listener
	restaurant   *daemon.Daemon
	hasDashboard bool
	score        demoScore
	policyFault  error     // why a stand-in first played
	out          io.Writer // for people; with --json, standard error
}

func runDemo(cmd *cobra.Command, f demoFlags) error {
	settings, err := loadSettings(cmd)
	if err != nil {
		return err
	}
	d := &demo{out: cmd.OutOrStdout(), hasDashboard: settings.HTTPAddr != ""}
	if *f.json {
		d.out = cmd.ErrOrStderr()
	}
	speed, err := d.openArena(cmd, f)
	if err != nil {
		return err
	}
	defer d.match.Close()
	defer d.game.Close()
	defer d.blog.Close()
	dir, release, err := claimDemoDir(demoDir(settings))
	if err != nil {
		return err
	}
	defer release()

	releaseToken, _ := control.HoldToken(&settings) // without it, the link alone can make changes
	defer releaseToken()
	settings.NotifyURL = "" // a demo calls nobody
	live, whiteboard := config.NewLive(d.seat(settings, speed, dir, f.logs)), state.New(demoSeat.ID)
	log, stopLogs := service.Logs(live, whiteboard, buildVersion())
	defer stopLogs()
	setup := record.Setup{World: d.score.World, Seed: d.score.Seed, Strategy: settings.Strategy}
	if model, on := settings.LLM.ModelFor(game.Chef); on {
		setup.Model = model
	}
	if d.restaurant, err = daemon.New(daemon.Options{Settings: live, Board: whiteboard, Log: log, Version: buildVersion(), Setup: setup}); err != nil {
		return err
	}

	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	service.ServeSocket(ctx, d.restaurant, live.Get(), log)
	return d.play(ctx, func() error {
		err := printStandings(d.out, d.match)
		d.printStandIns()
		if *f.json {
			err = errors.Join(err, printJSON(cmd, d.score))
		}
		if f.stay && d.hasDashboard && ctx.Err() == nil {
			fmt.Fprintln(d.out, "\nThe dashboard stays up. Press Ctrl-C to end.")
			<-ctx.Done()
		}
		return err
	})
}

func (d *demo) openArena(cmd *cobra.Command, f demoFlags) (speed float64, err error) {
	match, err := f.match.resolve(cmd)
	if err != nil {
		return 0, err
	}
	d.score = demoScore{World: match.World, Seed: match.Seed}
	match.Clients, match.WaitForClients = []server.Client{demoSeat}, true
	match.Rulebook.Rules.Phases.Stopped = demoBreak
	match.OnTurn = d.turnEnded
	if len(match.Faults) == 0 { // faults are there to be met against the clock
		match.Lockstep = &server.Lockstep{Limit: lockstepLimit, KeepPace: true}
	}
	if d.match, err = server.New(match); err != nil {
		return 0, usageErrorf("%w", err)
	}
	if d.game, err = net.Listen("tcp", anyPort); err != nil {
		return 0, err
	}
	if d.blog, err = net.Listen("tcp", anyPort); err != nil {
		return 0, errors.Join(err, d.game.Close())
	}
	fmt.Fprintf(d.out, "Playing in world %s, seed %d, at %g times the real game's speed.\n", match.World, match.Seed, match.Speed)
	return match.Speed, nil
}

// seat points the settings at the arena, and away from everything real.
func (d *demo) seat(s config.Settings, speed float64, dir string, logs bool) config.Settings {
	defaults := config.Defaults()
	s.Game = config.Game{
		BaseURL: "http://" + d.game.Addr().String(), TeamID: demoSeat.ID, APIKey: config.Secret(demoSeat.Key),
		RateLimit: defaults.Game.RateLimit, Speed: speed,
	}
	s.BlogURL, s.DataDir, s.DatabaseURL, s.WarmStart = "http://"+d.blog.Addr().String(), dir, "", ""
	s.ShutdownGrace = s.Game.Scale(s.ShutdownGrace)
	if s.HTTPAddr == defaults.HTTPAddr { // which a real daemon may have, or want
		s.HTTPAddr = anyPort
	}
	if !logs {
		s.LogLevel = "error"
	}
	return s
}

// play runs the match and then calls ended, with the daemon still up.
func (d *demo) play(ctx context.Context, ended func() error) error {
	ctx, end := context.WithCancel(ctx)
	defer end()
	ran := make(chan error, 1)
	go func() {
		defer end()
		ran <- d.restaurant.Run(ctx)
	}()
	// The arena outlives the match, so that the daemon is not left calling nobody.
	hosting, stopHosting := context.WithCancel(context.WithoutCancel(ctx))
	hosted := make(chan error, 1)
	go func() { hosted <- serveMatch(hosting, d.match, d.match.Blog(), d.game, d.blog) }()

	d.printDashboard(ctx)
	err := d.match.Play(ctx)
	if err == nil || errors.Is(err, context.Canceled) {
		err = ended()
	}
	end()
	err = cmp.Or(<-ran, err)
	stopHosting()
	return cmp.Or(err, <-hosted)
}

func (d *demo) printDashboard(ctx context.Context) {
	if !d.hasDashboard {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	if url, err := d.restaurant.DashboardURL(ctx); err == nil {
		fmt.Fprintf(d.out, "Dashboard: %s\n", url)
	} else {
		fmt.Fprintln(d.out, "No dashboard: HTTP_ADDR is not free.")
	}
}
