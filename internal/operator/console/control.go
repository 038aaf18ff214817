package console

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/operator/console/access"
	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

const maxControlBody = 64 << 10

// routeControl adds the routes that steer. They sit behind the same access
// rules as approvals.
func (c *Console) routeControl(mux *http.ServeMux) {
	steer := c.options.Control
	mux.HandleFunc("GET /api/settings", func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, http.StatusOK, map[string][]control.Setting{"settings": steer.Settings()})
	})
	mux.Handle("POST /api/settings", controlRoute(c, func(r *http.Request, edit control.Edit) (control.Result, error) {
		return steer.Apply(edit, via(r))
	}))
	mux.Handle("POST /api/settings/preview", controlRoute(c, func(_ *http.Request, edit control.Edit) (control.Result, error) {
		return steer.Preview(edit)
	}))
	mux.Handle("POST /api/say", controlRoute(c, func(r *http.Request, message control.Message) (control.Said, error) {
		return steer.Say(r.Context(), message, via(r))
	}))
	mux.Handle("POST /api/say/preview", controlRoute(c, func(_ *http.Request, message control.Message) (control.Said, error) {
		return steer.PreviewSay(message)
	}))
	mux.Handle("POST /api/limits/retest", controlRoute(c, func(*http.Request, struct{}) (control.Retest, error) {
		return steer.Retest()
	}))
	mux.Handle("POST /api/reload", controlRoute(c, func(*http.Request, struct{}) (control.Result, error) {
		return steer.Reload()
	}))
}

// controlRoute answers 422 to a bad setting, and 409 to whatever else is refused.
func controlRoute[In, Out any](c *Console, do func(*http.Request, In) (Out, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		settings := c.options.Settings.Get()
		if team := r.Header.Get(control.TeamHeader); team != "" && team != strconv.Itoa(settings.Game.TeamID) {
			access.Refuse(w, http.StatusConflict, fmt.Sprintf("the daemon at this address plays for team %d, which is not TEAM_ID", settings.Game.TeamID))
			return
		}
		if site := r.Header.Get(control.SiteHeader); site != "" && site != url.PathEscape(game.Site(settings.Game.BaseURL)) {
			access.Refuse(w, http.StatusConflict, "the daemon at this address plays on another server than GAME_BASE_URL")
			return
		}
		var in In
		body := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxControlBody))
		body.DisallowUnknownFields()
		if err := body.Decode(&in); err != nil && !errors.Is(err, io.EOF) {
			access.Refuse(w, http.StatusBadRequest, "cannot read the request: "+err.Error())
			return
		}
		out, err := do(r, in)
		if err == nil {
			writeJSON(w, http.StatusOK, out)
			return
		}
		status := http.StatusConflict
		if _, bad := errors.AsType[*config.Error](err); bad {
			status = http.StatusUnprocessableEntity
		}
		access.Refuse(w, status, settings.Redactor().Replace(err.Error()))
	}
}

func via(r *http.Request) control.Via {
	if named := control.Via(r.URL.Query().Get("via")); named == control.Terminal || named == control.Chat {
		return named
	}
	return control.Page
}

// SocketHandler serves the console's routes on the daemon's socket. They need no
// token there, since only the daemon's own user can open it.
func (c *Console) SocketHandler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", c.routes())
	mux.HandleFunc("GET "+control.LinkRoute, func(w http.ResponseWriter, _ *http.Request) {
		var link control.Link
		select {
		case <-c.listening:
			link.URL = c.url
		default:
		}
		writeJSON(w, http.StatusOK, link)
	})
	return mux
}
