package router

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
)

// maxTurn ends the search on a server that calls every turn too old.
const maxTurn = 1 << 20

// turn finds the current turn id from the oldest one that /meals still answers for,
// in two reads if the guess is right. In a match's first turns none is too old, and
// before serving the result is then only an estimate.
func (l locator) turn(ctx context.Context, believed position, guess int) (turn int, exact bool, err error) {
	oldest, err := l.oldestTurn(ctx, guess-game.HistoryWindow)
	if err != nil || oldest > 1 {
		return oldest + game.HistoryWindow, true, err
	}
	// Nothing has left the window yet, so count the auctions instead.
	turn, err = l.lastAuction(ctx, guess)
	switch {
	case err != nil:
	case turn == 0:
		turn, err = l.turnWithoutAuctions(ctx, believed)
	case believed.phase.Before(game.Waiting),
		believed.phase == game.Waiting && believed.turn == turn+1: // the results can lag the event
		turn++
	case believed.guessedTurn && believed.turn == turn+1: // an auction in which nobody bought leaves no row
		var all []game.Restaurant
		if all, err = l.client.Restaurants(ctx); !anyStock(all) {
			turn++
		}
	}
	return turn, !believed.phase.Before(game.Serving), err
}

// oldestTurn finds the smallest turn id that is not too old.
func (l locator) oldestTurn(ctx context.Context, guess int) (int, error) {
	// A server error may be the reply to a future id. It can steer the search,
	// but the answer must not rest on one.
	failures := map[int]error{}
	tooOld := func(turn int) (bool, error) {
		_, err := l.client.Meals(ctx, turn, l.game.TeamID)
		if gameapi.StatusCode(err) == http.StatusInternalServerError {
			failures[turn] = err
		} else if err != nil && !isNoSuchTurn(err) {
			return false, err
		}
		return gameapi.IsTooOld(err), nil
	}
	oldest, err := firstNot(tooOld, guess)
	// If future ids are called too old as well, growing steps can jump the window.
	for turn := 1; err == nil && oldest == maxTurn; turn += game.HistoryWindow + 1 {
		if turn >= maxTurn {
			return 0, errors.New("the game calls every turn too old")
		}
		var outside bool
		if outside, err = tooOld(turn); err == nil && !outside {
			oldest, err = firstNot(tooOld, turn)
		}
	}
	return oldest, cmp.Or(err, failures[oldest])
}

// firstNot finds the first turn of which something stops being true, or else
// maxTurn: in growing steps from a guess until it is bracketed, then by halves.
func firstNot(holds func(turn int) (bool, error), guess int) (int, error) {
	low, high := 0, maxTurn
	for turn, step := min(max(guess, 1), maxTurn-1), 1; high-low > 1; step *= 2 {
		switch yes, err := holds(turn); {
		case err != nil:
			return 0, err
		case yes:
			low, turn = turn, min(turn+step, maxTurn-1)
		case low == 0 && step > game.HistoryWindow: // only a reset puts a guess so far ahead
			high, turn, step = turn, 1, 1
		default:
			high, turn = turn, turn-step
		}
		if turn <= low || turn >= high {
			turn, step = (low+high)/2, maxTurn
		}
	}
	return high, nil
}

// isNoSuchTurn covers the ways in which the server might refuse a future id.
func isNoSuchTurn(err error) bool {
	return slices.Contains([]int{
		http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound, http.StatusUnprocessableEntity,
	}, gameapi.StatusCode(err))
}

// lastAuction finds the latest turn in which something was bought, or 0.
func (l locator) lastAuction(ctx context.Context, guess int) (int, error) {
	return l.lastTurn(ctx, guess, func(turn int) (bool, error) {
		bids, err := l.client.BidHistory(ctx, turn)
		return slices.ContainsFunc(bids, func(b game.BidRecord) bool { return b.Turn == turn && b.Status == game.BidBought }), err
	})
}

// lastTurn finds the latest turn that left a trace, or 0. It looks past one
// that left none, since ids can skip.
func (l locator) lastTurn(ctx context.Context, guess int, traced func(turn int) (bool, error)) (int, error) {
	blank := map[int]bool{}
	next, err := firstNot(func(from int) (bool, error) {
		for turn := from; turn <= from+1; turn++ {
			if blank[turn] {
				continue
			}
			if found, err := l.look(ctx, turn, traced); found || err != nil {
				return found, err
			}
			blank[turn] = true
		}
		return false, nil
	}, guess)
	return next - 1, err
}

// look asks about a turn that may not exist yet.
func (l locator) look(ctx context.Context, turn int, traced func(turn int) (bool, error)) (bool, error) {
	found, err := traced(turn)
	if gameapi.StatusCode(err) == http.StatusInternalServerError {
		// Twice over, from a server that is otherwise well, it is the reply to a future id.
		if _, err := l.client.Me(ctx); err != nil {
			return false, err
		}
		if found, err = traced(turn); gameapi.StatusCode(err) == http.StatusInternalServerError {
			return false, nil
		}
	}
	if isNoSuchTurn(err) {
		return false, nil
	}
	return found, err
}

// turnWithoutAuctions tells a game that has only just begun from one whose
// history shows no purchase.
func (l locator) turnWithoutAuctions(ctx context.Context, believed position) (int, error) {
	me, err := l.client.Me(ctx)
	switch {
	case err != nil:
		return 0, err
	case believed.phase == game.Stopped && me.Balance == game.OpeningBalance:
		return 0, nil
	case believed.phase.Before(game.Waiting) && me.Balance == game.OpeningBalance+game.Stipend:
		return 1, nil
	}
	return l.turnByCustomers(ctx, believed)
}

// turnByCustomers goes by the last turn in which we had any. That can only show
// that what is believed is too early.
func (l locator) turnByCustomers(ctx context.Context, believed position) (int, error) {
	waiting := false
	turn, err := l.lastTurn(ctx, believed.turn, func(turn int) (bool, error) {
		meals, err := l.client.Meals(ctx, turn, l.game.TeamID)
		meals = slices.DeleteFunc(meals, func(m game.Meal) bool { return m.Turn != turn })
		waiting = waiting || slices.ContainsFunc(meals, func(m game.Meal) bool { return m.Status == game.MealWaiting })
		return len(meals) > 0, err
	})
	if believed.phase.Before(game.Serving) || believed.phase == game.Serving && !waiting && turn > believed.turn {
		turn++ // this turn's are still to come
	}
	return max(turn, believed.turn, 1), err
}
