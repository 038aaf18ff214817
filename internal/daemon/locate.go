package daemon

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/board"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/guard"
)

// maxTurn ends the search on a server that calls every turn too old.
const maxTurn = 1 << 20

// locator works out the phase and the turn, which no route tells, from what the
// server allows and refuses.
type locator struct {
	client *gameapi.Client
	reader *board.Reader
	guard  *guard.Guard
	team   int
}

// phase tries to open the restaurant. That is harmless: before serving we want
// it open anyway, and later it is refused in words that name the phase. Speaking
// cannot be told from closed_bid, so assume the one in which something is due.
func (l locator) phase(ctx context.Context) (game.Phase, error) {
	_, err := l.guard.Do(ctx, guard.Request{Agent: game.Patron, Source: game.FromRules, Call: game.SetOpen{Open: true}})
	refusal, refused := errors.AsType[*gameapi.Refusal](err)
	switch {
	case refused && refusal.Says("serving"):
		return game.Serving, nil
	case refused && refusal.WrongPhase():
		return game.Stopped, nil
	case err != nil:
		return "", err
	}
	// Stock exists only from the auction's end to the turn's.
	restaurants, err := l.reader.Restaurants(ctx)
	if slices.ContainsFunc(restaurants, func(r game.Restaurant) bool { return r.Inventory.Units() > 0 }) {
		return game.Waiting, nil
	}
	return game.ClosedBid, err
}

// turn finds the current turn id. With a right hint it takes two reads. It is
// not exact before the auction of one of a match's first turns.
func (l locator) turn(ctx context.Context, hint int, phase game.Phase) (turn int, exact bool, err error) {
	oldest, err := l.oldestTurn(ctx, max(hint-game.HistoryWindow, 1))
	if err != nil || oldest > 1 {
		return oldest + game.HistoryWindow, true, err
	}
	// Nothing has left the window yet, so count the auctions instead.
	turn, err = l.lastAuction(ctx, max(hint-1, 1))
	if err == nil && turn == 0 && hint > 2 {
		turn, err = l.lastAuction(ctx, 1)
	}
	auctioned := !phase.Before(game.Waiting)
	if err == nil && turn == 0 {
		turn, err = l.turnWithoutHistory(ctx, hint, phase)
	} else if !auctioned {
		turn++
	}
	return turn, auctioned, err
}

// oldestTurn finds the smallest turn id that is not too old: in growing steps
// from a guess until it is bracketed, and then by halves.
func (l locator) oldestTurn(ctx context.Context, guess int) (int, error) {
	tooOld, allowed := 0, maxTurn
	for turn, step := guess, 1; allowed-tooOld > 1; step *= 2 {
		_, err := l.client.Meals(ctx, turn, l.team)
		switch {
		case gameapi.IsTooOld(err):
			tooOld, turn = turn, turn+step
		case err == nil || isNoSuchTurn(err):
			allowed, turn = turn, turn-step
		default:
			return 0, err
		}
		if turn <= tooOld || turn >= allowed {
			turn, step = (tooOld+allowed)/2, maxTurn
		}
	}
	if allowed == maxTurn {
		return 0, errors.New("the game calls every turn too old")
	}
	return allowed, nil
}

// isNoSuchTurn covers the ways in which the server might refuse a future id.
func isNoSuchTurn(err error) bool {
	code := gameapi.StatusCode(err)
	return code == http.StatusBadRequest || code == http.StatusNotFound || code == http.StatusUnprocessableEntity
}

// lastAuction finds the latest turn from first on in which something was
// bought, or 0. It looks past one empty turn, since ids can skip.
func (l locator) lastAuction(ctx context.Context, first int) (int, error) {
	last := 0
	for turn := first; turn <= max(last, first-1)+2; turn++ {
		bids, err := l.client.BidHistory(ctx, turn)
		if err != nil && !isNoSuchTurn(err) {
			return 0, err
		}
		if slices.ContainsFunc(bids, func(b game.BidRecord) bool { return b.Turn == turn && b.Status == game.BidBought }) {
			last = turn
		}
	}
	return last, nil
}

// turnWithoutHistory tells a game that has only just begun from one in which
// nobody has bought anything, where the hint is all there is.
func (l locator) turnWithoutHistory(ctx context.Context, hint int, phase game.Phase) (int, error) {
	me, err := l.client.Me(ctx)
	switch {
	case err != nil:
		return 0, err
	case phase == game.Stopped && me.Balance == game.OpeningBalance:
		return 0, nil
	case phase.Before(game.Waiting) && me.Balance == game.OpeningBalance+game.Stipend:
		return 1, nil
	}
	return max(hint, 1), nil
}
