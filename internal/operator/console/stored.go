package console

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/operator/console/access"
	"github.com/brigata-di-cucina/cucina/internal/operator/report"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

const (
	// maxQueries leaves a processor, and most of the store's connections, to those who play.
	maxQueries   = 1
	queryTimeout = 3 * time.Second
)

var errBadParameter = errors.New("bad parameter")

// reading answers a request from the database.
type reading func(context.Context, store.Query, *http.Request) (any, error)

// stored serves a reading of the match that the parameter "match" names, or else of the current one.
func (c *Console) stored(read reading) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		answer, err := c.query(r, read)
		switch _, unknown := errors.AsType[*store.NameError](err); {
		case err == nil:
			writeJSON(w, http.StatusOK, answer)
		case errors.Is(err, errBadParameter):
			access.Refuse(w, http.StatusBadRequest, err.Error())
		case unknown, errors.Is(err, store.ErrNotFound):
			access.Refuse(w, http.StatusNotFound, err.Error())
		default:
			access.Refuse(w, http.StatusServiceUnavailable, "the database is not answering: "+c.options.Settings.Get().Redactor().Replace(err.Error()))
		}
	}
}

func (c *Console) query(r *http.Request, read reading) (any, error) {
	ctx, cancel := context.WithTimeout(r.Context(), queryTimeout)
	defer cancel()
	select {
	case c.queries <- struct{}{}:
		defer func() { <-c.queries }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	q := c.currentMatch()
	if id := r.FormValue("match"); id != "" && id != q.Match.ID {
		match, err := c.options.Store.FindMatch(ctx, id)
		if err != nil {
			return nil, err
		}
		q.Match = match
	}
	return read(ctx, report.Priced(q, c.options.Settings.Get().LLM), r)
}

func (c *Console) currentMatch() store.Query {
	view := c.options.Board.View()
	return c.options.Store.Query(store.Match{ID: view.Match, TeamID: view.Me.ID})
}

// recall brings back what the monitor knew before a restart. Without a database
// it shows only what has happened since.
func (c *Console) recall(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	if q := c.currentMatch(); q.Match.ID != "" {
		_ = c.monitor.Recall(ctx, q)
	}
}

func readBalances(ctx context.Context, q store.Query, _ *http.Request) (any, error) {
	return report.ReadRace(ctx, q)
}

func readTurns(ctx context.Context, q store.Query, r *http.Request) (any, error) {
	paging, err := pagingOf(r)
	if err != nil {
		return nil, err
	}
	var list struct {
		store.Page[store.TurnLine]
		Missed []int `json:"missed_turns"` // of the whole match
	}
	if list.Page, err = q.Turns(ctx, store.NewestFirst, paging); err == nil {
		list.Missed, err = report.MissedTurns(ctx, q)
	}
	return list, err
}

func (c *Console) readMatches(ctx context.Context, _ store.Query, _ *http.Request) (any, error) {
	matches, err := c.options.Store.Matches(ctx)
	return report.List{Matches: matches}, err
}

func readProblems(ctx context.Context, q store.Query, r *http.Request) (any, error) {
	paging, err := pagingOf(r)
	if err != nil {
		return nil, err
	}
	return q.Decisions(ctx, store.DecisionFilter{Problems: true, Agent: game.Agent(r.FormValue("agent"))}, paging)
}

func readMessages(ctx context.Context, q store.Query, r *http.Request) (any, error) {
	paging, err := pagingOf(r)
	if err != nil {
		return nil, err
	}
	return report.ReadMessages(ctx, q, store.LetterFilter{Flagged: r.FormValue("flagged") == "true"}, paging)
}

func readAnnouncements(ctx context.Context, q store.Query, r *http.Request) (any, error) {
	paging, err := pagingOf(r)
	if err != nil {
		return nil, err
	}
	return q.Announcements(ctx, 0, paging)
}

func readTurn(ctx context.Context, q store.Query, r *http.Request) (any, error) {
	turn, err := wholeNumber("turn", r.PathValue("turn"))
	if err != nil {
		return nil, err
	}
	return report.ReadDetail(ctx, q, turn)
}

// readConversations leaves out the requests, since a turn's prompts can run to megabytes.
func readConversations(ctx context.Context, q store.Query, r *http.Request) (any, error) {
	turn, err := wholeNumber("turn", r.PathValue("turn"))
	if err != nil {
		return nil, err
	}
	trace, err := report.ReadTrace(ctx, q, report.TraceFilter{Turn: turn})
	for i := range trace.Conversations {
		trace.Conversations[i].Requests = nil
	}
	return trace.Conversations, err
}

func readConversation(ctx context.Context, q store.Query, r *http.Request) (any, error) {
	turn, badTurn := wholeNumber("turn", r.PathValue("turn"))
	number, badNumber := wholeNumber("number", r.PathValue("number"))
	if err := errors.Join(badTurn, badNumber); err != nil {
		return nil, err
	}
	trace, err := report.ReadTrace(ctx, q, report.TraceFilter{Turn: turn, Number: max(number, 1)})
	if err != nil {
		return nil, err
	}
	return trace.Conversations[0], nil
}

func readRivals(ctx context.Context, q store.Query, _ *http.Request) (any, error) {
	return report.ReadRivals(ctx, q)
}

func readRival(ctx context.Context, q store.Query, r *http.Request) (any, error) {
	return report.Compare(ctx, q, r.PathValue("id"))
}

func pagingOf(r *http.Request) (store.Paging, error) {
	offset, badOffset := wholeNumber("offset", r.FormValue("offset"))
	limit, badLimit := wholeNumber("limit", r.FormValue("limit"))
	return store.Paging{Offset: offset, Limit: limit}, errors.Join(badOffset, badLimit)
}

// wholeNumber reads a parameter, of which the default is 0.
func wholeNumber(name, text string) (int, error) {
	if text == "" {
		return 0, nil
	}
	n, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return 0, fmt.Errorf("%w: %s must be a whole number, 0 or more", errBadParameter, name)
	}
	return int(n), nil
}
