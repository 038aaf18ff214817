package console

import (
	"context"
	"net/http"

	"github.com/brigata-di-cucina/cucina/internal/operator/chat"
	"github.com/brigata-di-cucina/cucina/internal/operator/report/live"
	"github.com/brigata-di-cucina/cucina/internal/operator/report/toolbox"
)

func (c *Console) newChat() *chat.Session {
	now := toolbox.Now(func(context.Context) (live.Status, error) { return c.monitor.Status(), nil })
	return chat.New(chat.Options{
		Settings: c.options.Settings, Transport: c.options.Transport,
		Tools: append(toolbox.New(c.options.Store, ""), now), Controller: chat.Local{Control: c.options.Control},
	})
}

type conversation struct {
	Unavailable string          `json:"unavailable,omitempty"` // why there is no chat
	Exchanges   []chat.Exchange `json:"exchanges"`
}

type chatMessage struct {
	Message string `json:"message"`
}

type chatVerdict struct {
	Proposal int64 `json:"proposal"`
	Confirm  bool  `json:"confirm"`
}

func (c *Console) routeChat(mux *http.ServeMux) {
	mux.HandleFunc("GET /api/chat", func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, http.StatusOK, c.conversation()) })
	mux.Handle("POST /api/chat", controlRoute(c, func(r *http.Request, in chatMessage) (conversation, error) {
		answer, err := c.chat.Take(in.Message)
		if err == nil {
			// A model may take minutes, so the page polls. LLM_TIMEOUT bounds each round.
			go answer(context.WithoutCancel(r.Context()))
		}
		return c.conversation(), err
	}))
	mux.Handle("POST "+chat.ProposalsRoute, controlRoute(c, func(r *http.Request, in chat.Suggestion) (chat.Proposal, error) {
		return c.chat.Suggest(r.Context(), in)
	}))
	mux.Handle("POST /api/chat/verdict", controlRoute(c, func(r *http.Request, in chatVerdict) (conversation, error) {
		_, err := c.chat.Decide(r.Context(), in.Proposal, in.Confirm)
		return c.conversation(), err
	}))
}

func (c *Console) conversation() conversation {
	shown := conversation{Exchanges: c.chat.Exchanges()}
	for i, exchange := range shown.Exchanges {
		if exchange.Answer != nil {
			shown.Exchanges[i].Answer = new(exchange.Answer.WithoutResults())
		}
	}
	if !c.options.Settings.Get().LLM.Live {
		shown.Unavailable = chat.ErrNoModel.Error()
	}
	return shown
}
