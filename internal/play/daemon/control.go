package daemon

import (
	"context"
	"net/http"

	"github.com/thejerf/suture/v4"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/actor"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
)

func (d *Daemon) newControl(o Options) *control.Control {
	return control.New(control.Options{
		Settings: o.Settings, Loaded: o.Loaded, Accepted: o.Accepted, Database: d.store, Journal: d.journal, Log: o.Log,
		Match: func() control.Match {
			view := d.board.View()
			return control.Match{
				Moment: view.Moment, Catalogue: view.Catalogue, Restaurants: view.Restaurants, Standby: d.Standby(),
				Playing: view.Playing, Snapshot: view.Snapshot,
				LimitsUnder: func(turn int, bounds game.Limits, _ []string) game.Limits {
					then := view
					then.Turn = turn
					return then.LimitsUnder(bounds)
				},
			}
		},
		RestartPolicy: func() bool { return d.policies.Reload() },
		Retest:        func() game.Limits { return d.guard.RetestLimits(game.Operator) },
		Send: func(ctx context.Context, message game.SendMessage) error {
			_, err := d.guard.Do(ctx, guard.Request{Agent: game.Operator, Source: game.FromPerson, Call: message})
			return err
		},
		Prepare: func(settings config.Settings) error { return d.souls.Reload(settings.LLM.SoulsDir) },
	})
}

// operatorServices keep what was set current, and call the operator.
func (d *Daemon) operatorServices() []suture.Service {
	return []suture.Service{
		actor.Service("overrides", d.control.Serve),
		actor.Service("schedule", d.followTurns),
		actor.Service("notices", d.console.Notify),
	}
}

// followTurns has the changes that are counted in turns begin and end.
func (d *Daemon) followTurns(ctx context.Context) error {
	for {
		seen := d.board.View()
		d.control.Advance()
		if !d.board.Await(ctx, func(now state.View) bool { return now.Moment != seen.Moment || now.Playing != seen.Playing }) {
			return ctx.Err()
		}
	}
}

// Control is the way to steer this daemon.
func (d *Daemon) Control() *control.Control { return d.control }

// SocketHandler answers the commands that come through the data folder's socket.
func (d *Daemon) SocketHandler() http.Handler { return d.console.SocketHandler() }

// Playing is false while the daemon starts, stands by, or has stopped.
func (d *Daemon) Playing() bool { return d.playing.Load() }
