package daemon

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/thejerf/suture/v4"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/actor"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

func (d *Daemon) newControl(o Options) *control.Control {
	return control.New(control.Options{
		Settings: o.Settings, Loaded: o.Loaded, Accepted: o.Accepted, Database: d.store, Journal: d.journal, Log: o.Log, DryRun: o.DryRun,
		Match: func() control.Match {
			view := d.board.View()
			return control.Match{
				Moment: view.Moment, Catalogue: view.Catalogue, Restaurants: view.Restaurants, Standby: d.Standby(),
				Sure: sure(view), Snapshot: view.Snapshot,
				LimitsUnder: func(turn int, bounds game.Limits, lifted []string) game.Limits {
					then := view
					then.Turn = turn
					then.Announced.Rules, _ = view.Announced.Rules.Unset(lifted, turn)
					return then.LimitsUnder(bounds)
				},
			}
		},
		Lift:          d.unsetRules,
		RestartPolicy: func() bool { return d.policies.Reload() },
		Retest:        func() game.Limits { return d.guard.RetestLimits(game.Operator) },
		Send: func(ctx context.Context, message game.SendMessage) error {
			_, err := d.guard.Do(ctx, guard.Request{Agent: game.Operator, Source: game.FromPerson, Call: message})
			return err
		},
		Prepare: func(settings config.Settings) error { return d.souls.Reload(settings.LLM.SoulsDir) },
	})
}

func sure(view state.View) bool { return view.Playing && !view.Unsure }

// unsetRules stops following the announced rules about some settings, or without commit only looks.
func (d *Daemon) unsetRules(settings []string, commit bool) (sentences []string) {
	view := d.board.View()
	_, dropped := view.Announced.Rules.Unset(settings, view.Turn)
	for _, rule := range dropped {
		sentences = append(sentences, fmt.Sprintf("The organisers' rule is no longer followed: %s.", rule))
	}
	if commit && len(dropped) > 0 {
		d.board.Announced.InMatch(view.Match, func(now *state.Announced) { now.Rules, _ = now.Rules.Unset(settings, view.Turn) })
		d.log.Warn("rules_unset", zap.Stringer("rules", dropped))
		d.journal.Add(record.Step{
			Moment: view.Moment, At: time.Now(), Agent: game.Operator, Source: game.FromPerson, Action: record.SettingAction,
			Outcome: record.Done, Detail: strings.Join(sentences, " "),
		})
	}
	return sentences
}

// operatorServices keep what was set current, and call the operator.
func (d *Daemon) operatorServices() []suture.Service {
	services := []suture.Service{actor.Service("overrides", d.control.Serve), actor.Service("schedule", d.followTurns), actor.Service("proposals", d.proposals.Serve)}
	if notifier := d.console.Notifier(); notifier != nil {
		services = append(services, actor.Service("notices", notifier.Service()))
	}
	return services
}

// followTurns has the changes that are counted in turns begin and end.
func (d *Daemon) followTurns(ctx context.Context) error {
	for {
		seen := d.board.View()
		d.control.Advance()
		if !d.board.Await(ctx, func(now state.View) bool { return now.Moment != seen.Moment || sure(now) != sure(seen) }) {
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
