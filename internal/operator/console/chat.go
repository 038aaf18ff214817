package console

import (
	"context"
	"net/http"

	"github.com/brigata-di-cucina/cucina/internal/operator/chat"
	"github.com/brigata-di-cucina/cucina/internal/operator/proposals"
	"github.com/brigata-di-cucina/cucina/internal/operator/report/live"
	"github.com/brigata-di-cucina/cucina/internal/operator/report/toolbox"
)

func (c *Console) newChat() *chat.Session {
	if o := c.options; o.Proposals == nil {
		c.options.Proposals = proposals.New(proposals.Options{
			Settings: o.Settings, Control: o.Control, Board: o.Board, Store: o.Store, Journal: o.Journal,
		})
	}
	now := toolbox.Now(func(context.Context) (live.Status, error) { return c.monitor.Status(), nil })
	return chat.New(chat.Options{
		Settings: c.options.Settings, Transport: c.options.Transport,
		Tools: append(toolbox.New(c.options.Store, ""), now), Desk: c.options.Proposals,
	})
}

type conversation struct {
	Unavailable string          `json:"unavailable,omitempty"` // why there is no chat
	Exchanges   []chat.Exchange `json:"exchanges"`
}

type chatMessage struct {
	Message string `json:"message"`
}

func (c *Console) routeChat(mux *http.ServeMux) {
	mux.HandleFunc("GET /api/chat", func(w http.ResponseWriter, r *http.Request) { writeJSON(w, http.StatusOK, c.conversation(r.Context())) })
	mux.Handle("POST /api/chat", controlRoute(c, func(r *http.Request, in chatMessage) (conversation, error) {
		answer, err := c.chat.Take(in.Message)
		if err == nil {
			// A model may take minutes, so the page polls. LLM_TIMEOUT bounds each round.
			go answer(context.WithoutCancel(r.Context()))
		}
		return c.conversation(r.Context()), err
	}))

	desk := c.options.Proposals
	mux.HandleFunc("GET "+proposals.Route, func(w http.ResponseWriter, r *http.Request) {
		all, _ := desk.List(r.Context()) // only a remote desk can fail
		writeJSON(w, http.StatusOK, all)
	})
	mux.Handle("POST "+proposals.Route, controlRoute(c, func(r *http.Request, in proposals.Request) (proposals.Proposal, error) {
		in.Rules = nil // they come only from an announcement that the daemon has read
		return desk.Propose(r.Context(), in)
	}))
	mux.Handle("POST "+proposals.PreviewRoute, controlRoute(c, func(r *http.Request, in proposals.Request) (proposals.Outcome, error) {
		return desk.Preview(r.Context(), in)
	}))
	mux.Handle("POST "+proposals.VerdictRoute, controlRoute(c, func(r *http.Request, in proposals.Verdict) (proposals.Proposal, error) {
		return desk.Decide(r.Context(), in)
	}))
}

func (c *Console) conversation(ctx context.Context) conversation {
	current, _ := c.options.Proposals.List(ctx) // only a remote desk can fail
	shown := conversation{Exchanges: c.chat.Exchanges(current)}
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
