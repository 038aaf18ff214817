package console

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/console/access"
	"github.com/brigata-di-cucina/cucina/internal/game"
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

// stored serves a reading of the current match.
func (c *Console) stored(read reading) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		answer, err := c.query(r, read)
		switch {
		case err == nil:
			writeJSON(w, http.StatusOK, answer)
		case errors.Is(err, errBadParameter):
			access.Refuse(w, http.StatusBadRequest, err.Error())
		case errors.Is(err, store.ErrNotFound):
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
	view := c.options.Board.View()
	return read(ctx, c.options.Store.Query(store.Match{ID: view.Match, TeamID: view.Me.ID}), r)
}

func readBalances(ctx context.Context, q store.Query, _ *http.Request) (any, error) {
	return q.Balances(ctx)
}

func readTurns(ctx context.Context, q store.Query, r *http.Request) (any, error) {
	paging, err := pagingOf(r)
	if err != nil {
		return nil, err
	}
	return q.Turns(ctx, store.NewestFirst, paging)
}

func readMessages(ctx context.Context, q store.Query, r *http.Request) (any, error) {
	paging, err := pagingOf(r)
	if err != nil {
		return nil, err
	}
	return q.Letters(ctx, store.LetterFilter{Flagged: r.FormValue("flagged") == "true"}, paging)
}

// turnAccount is a turn's report, with what went wrong in it.
type turnAccount struct {
	Report   store.Report               `json:"report"`
	Lost     store.Page[game.Ticket]    `json:"lost"`
	Problems store.Page[store.Decision] `json:"problems"`
}

func readTurn(ctx context.Context, q store.Query, r *http.Request) (any, error) {
	turn, err := wholeNumber("turn", r.PathValue("turn"))
	if err != nil {
		return nil, err
	}
	var account turnAccount
	if account.Report, err = q.Report(ctx, turn); err != nil {
		return nil, err
	}
	turn, paging := account.Report.Turn, store.Paging{Limit: store.MaxPageSize}
	if account.Lost, err = q.Service(ctx, store.ServiceFilter{Turn: turn, State: game.TicketFailed}, paging); err != nil {
		return nil, err
	}
	account.Problems, err = q.Decisions(ctx, store.DecisionFilter{Turn: turn, Problems: true}, paging)
	return account, err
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
