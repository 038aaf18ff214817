package daemon

import (
	"context"
	"net/http"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
)

func (d *Daemon) newControl(o Options) *control.Control {
	return control.New(control.Options{
		Settings: o.Settings, Loaded: o.Loaded, Accepted: o.Accepted, Journal: d.journal, Log: o.Log,
		Match: func() control.Match {
			view := d.board.View()
			return control.Match{Moment: view.Moment, Catalogue: view.Catalogue, Restaurants: view.Restaurants, Standby: d.Standby()}
		},
		Send: func(ctx context.Context, message game.SendMessage) error {
			_, err := d.guard.Do(ctx, guard.Request{Agent: game.Operator, Source: game.FromPerson, Call: message})
			return err
		},
		Prepare: func(settings config.Settings) error { return d.souls.Reload(settings.LLM.SoulsDir) },
	})
}

// Control is the way to steer this daemon.
func (d *Daemon) Control() *control.Control { return d.control }

// SocketHandler answers the commands that come through the data folder's socket.
func (d *Daemon) SocketHandler() http.Handler { return d.console.SocketHandler() }

// Playing is false while the daemon starts, stands by, or has stopped.
func (d *Daemon) Playing() bool { return d.playing.Load() }
