package console

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/operator/console/access"
	"github.com/brigata-di-cucina/cucina/internal/operator/report"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

const queryTimeout = 3 * time.Second

// question is a request for stored data, with its parameters read.
type question struct {
	store.Query
	ctx          context.Context
	request      *http.Request
	paging       store.Paging
	turn, number int
}

// routeStored adds the routes that read the database. Each is about the match
// that the parameter "match" names, or else the current one.
func (c *Console) routeStored(mux *http.ServeMux) {
	for route, read := range map[string]func(question) (any, error){
		"balances":      func(q question) (any, error) { return report.ReadRace(q.ctx, q.Query) },
		"rivals":        func(q question) (any, error) { return report.ReadRivals(q.ctx, q.Query) },
		"rivals/{id}":   func(q question) (any, error) { return report.Compare(q.ctx, q.Query, q.request.PathValue("id")) },
		"announcements": func(q question) (any, error) { return q.Announcements(q.ctx, 0, q.paging) },
		"matches":       func(q question) (any, error) { return c.options.Store.Matches(q.ctx) },
		"messages": func(q question) (any, error) {
			return report.ReadMessages(q.ctx, q.Query, store.LetterFilter{Flagged: q.request.FormValue("flagged") == "true"}, q.paging)
		},
		"problems": func(q question) (any, error) {
			return q.Decisions(q.ctx, store.DecisionFilter{Problems: true, Agent: game.Agent(q.request.FormValue("agent"))}, q.paging)
		},
		"turns":                               readTurns,
		"turns/{turn}":                        func(q question) (any, error) { return report.ReadDetail(q.ctx, q.Query, q.turn) },
		"turns/{turn}/conversations":          readConversations,
		"turns/{turn}/conversations/{number}": readConversations,
	} {
		mux.Handle("GET /api/"+route, c.stored(read))
	}
}

func (c *Console) stored(read func(question) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), queryTimeout)
		defer cancel()
		q := question{Query: c.currentMatch(), ctx: ctx, request: r}
		for name, into := range map[string]*int{"turn": &q.turn, "number": &q.number, "offset": &q.paging.Offset, "limit": &q.paging.Limit} {
			n, err := strconv.ParseUint(cmp.Or(r.PathValue(name), r.FormValue(name), "0"), 10, 31)
			if *into = int(n); err != nil {
				access.Refuse(w, http.StatusBadRequest, name+" must be a whole number, 0 or more")
				return
			}
		}
		answer, err := c.query(q, read)
		switch _, unknown := errors.AsType[*store.NameError](err); {
		case err == nil:
			access.WriteJSON(w, http.StatusOK, answer)
		case unknown, errors.Is(err, store.ErrNotFound):
			access.Refuse(w, http.StatusNotFound, err.Error())
		default:
			access.Refuse(w, http.StatusServiceUnavailable, "the database is not answering: "+c.options.Settings.Get().Redactor().Replace(err.Error()))
		}
	}
}

func (c *Console) query(q question, read func(question) (any, error)) (_ any, err error) {
	select {
	case c.querying <- struct{}{}:
		defer func() { <-c.querying }()
	case <-q.ctx.Done():
		return nil, q.ctx.Err()
	}
	if id := q.request.FormValue("match"); id != "" && id != q.Match.ID {
		if q.Match, err = c.options.Store.FindMatch(q.ctx, id); err != nil {
			return nil, err
		}
	}
	return read(q)
}

func (c *Console) currentMatch() store.Query {
	view := c.options.Board.View()
	return report.Priced(c.options.Store.Query(store.Match{ID: view.Match, TeamID: view.Me.ID}), c.options.Settings.Get().LLM)
}

func readTurns(q question) (_ any, err error) {
	var list struct {
		store.Page[store.TurnLine]
		Missed []int `json:"missed_turns"` // of the whole match
	}
	if list.Page, err = q.Turns(q.ctx, store.NewestFirst, q.paging); err == nil {
		list.Missed, err = report.MissedTurns(q.ctx, q.Query)
	}
	return list, err
}

// readConversations gives one whole, or else all without their requests, since a turn's prompts can run to megabytes.
func readConversations(q question) (any, error) {
	trace, err := report.ReadTrace(q.ctx, q.Query, report.TraceFilter{Turn: q.turn, Number: q.number})
	if err == nil && q.number > 0 {
		return trace.Conversations[0], nil
	}
	for i := range trace.Conversations {
		trace.Conversations[i].Requests = nil
	}
	return trace.Conversations, err
}
