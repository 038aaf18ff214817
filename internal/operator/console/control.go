package console

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/operator/chat"
	"github.com/brigata-di-cucina/cucina/internal/operator/console/access"
	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/operator/proposals"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

const maxControlBody = 64 << 10

// routeControl adds the routes by which the operator steers, and those that show what there is to decide.
func (c *Console) routeControl(mux *http.ServeMux) {
	steer, desk := c.options.Control, c.options.Proposals
	mux.Handle("GET /api/settings", answer(func() map[string][]control.Setting { return map[string][]control.Setting{"settings": steer.Settings()} }))
	post(c, mux, "/api/settings", func(r *http.Request, edit control.Edit) (control.Result, error) { return steer.Apply(edit, via(r)) })
	post(c, mux, "/api/settings/preview", func(_ *http.Request, edit control.Edit) (control.Result, error) { return steer.Preview(edit) })
	post(c, mux, "/api/say", func(r *http.Request, m control.Message) (control.Said, error) {
		return steer.Say(r.Context(), m, via(r))
	})
	post(c, mux, "/api/say/preview", func(_ *http.Request, m control.Message) (control.Said, error) { return steer.PreviewSay(m) })
	post(c, mux, "/api/limits/retest", func(*http.Request, struct{}) (control.Retest, error) { return steer.Retest() })
	post(c, mux, "/api/reload", func(*http.Request, struct{}) (control.Result, error) { return steer.Reload() })

	mux.Handle("GET /api/approvals", answer(c.options.Guard.Pending))
	mux.Handle("POST /api/approvals/{id}/confirm", c.decide(true))
	mux.Handle("POST /api/approvals/{id}/reject", c.decide(false))

	mux.Handle("GET "+proposals.Route, answer(desk.All))
	post(c, mux, proposals.Route, func(r *http.Request, in proposals.Request) (proposals.Proposal, error) {
		in.Rules = nil // they come only from an announcement that the daemon has read
		return desk.Propose(r.Context(), in)
	})
	post(c, mux, proposals.PreviewRoute, func(r *http.Request, in proposals.Request) (proposals.Outcome, error) {
		return desk.Preview(r.Context(), in)
	})
	post(c, mux, proposals.VerdictRoute, func(r *http.Request, in proposals.Verdict) (proposals.Proposal, error) {
		return desk.Decide(r.Context(), in)
	})

	mux.Handle("GET /api/chat", answer(c.conversation))
	post(c, mux, "/api/chat", func(r *http.Request, in struct{ Message string }) (conversation, error) {
		reply, err := c.chat.Take(in.Message)
		if err == nil {
			go reply(context.WithoutCancel(r.Context())) // a model may take minutes, so the page polls
		}
		return c.conversation(), err
	})
}

// decide passes the operator's verdict to the guard, which checks the call again and logs it.
func (c *Console) decide(confirm bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if id, err := strconv.Atoi(r.PathValue("id")); err != nil {
			access.Refuse(w, http.StatusBadRequest, "the id must be one from /api/approvals")
		} else if err := c.options.Guard.Decide(id, confirm); err != nil {
			access.Refuse(w, http.StatusConflict, err.Error())
		} else {
			w.WriteHeader(http.StatusNoContent)
		}
	}
}

type conversation struct {
	Unavailable string          `json:"unavailable,omitempty"` // why there is no chat
	Exchanges   []chat.Exchange `json:"exchanges"`
}

func (c *Console) conversation() conversation {
	shown := conversation{Exchanges: c.chat.Exchanges(c.options.Proposals.All())}
	for i, exchange := range shown.Exchanges {
		if exchange.Answer != nil {
			shown.Exchanges[i].Answer = new(exchange.Answer.WithoutResults())
		}
	}
	if err := chat.Unavailable(c.options.Settings.Get()); err != nil {
		shown.Unavailable = err.Error()
	}
	return shown
}

// post adds a route that takes and gives JSON. It answers 422 to a bad setting, and 409 to whatever else is refused.
func post[In, Out any](c *Console, mux *http.ServeMux, route string, do func(*http.Request, In) (Out, error)) {
	mux.HandleFunc("POST "+route, func(w http.ResponseWriter, r *http.Request) {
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
			access.WriteJSON(w, http.StatusOK, out)
			return
		}
		status := http.StatusConflict
		if _, bad := errors.AsType[*config.Error](err); bad {
			status = http.StatusUnprocessableEntity
		}
		access.Refuse(w, status, settings.Redactor().Replace(err.Error()))
	})
}

func via(r *http.Request) control.Via {
	if named := control.Via(r.URL.Query().Get("via")); named == control.Terminal || named == control.Chat {
		return named
	}
	return control.Page
}
