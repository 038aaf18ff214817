package router

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
)

// Events wait while the match is checked, so the check has few tries and little time.
const (
	matchTries    = 3
	matchPatience = 4 * time.Second
)

// locator answers the machine's questions. No route tells the match, the turn or
// the phase, so it works them out from what the server shows, allows and refuses.
type locator struct {
	client  *gameapi.Client
	reader  *state.Reader
	guard   *guard.Guard
	game    config.Game
	kitchen *kitchenWatch
}

func (l locator) answer(ctx context.Context, q question) answer {
	a := answer{question: q}
	switch q.topic {
	case aboutMatch:
		ctx, cancel := context.WithTimeout(ctx, max(l.game.Scale(matchPatience), matchPatience/2))
		defer cancel()
		a.verdict, a.err = backoff.Retry(ctx, func() (_ state.Verdict, err error) {
			if a.me, err = l.reader.Peek(ctx); err != nil {
				return state.NoEvidence, err
			}
			return l.reader.CheckMatch(ctx, q.marks, a.me)
		}, backoff.WithMaxTries(matchTries), backoff.WithBackOff(backoff.NewConstantBackOff(l.game.Scale(100*time.Millisecond))))
	case aboutSeat:
		a.vacant = l.seatIsVacant(ctx, q)
	case aboutBalance:
		a.me, a.err = l.reader.Peek(ctx)
	case aboutPhase:
		a.phase, a.err = l.phase(ctx, q)
	case aboutTurn:
		if a.turn, a.exact, a.err = l.turn(ctx, q.from, q.guess); a.err == nil && q.recheck && a.turn != q.from.turn {
			a.phase, a.err = l.phase(ctx, q)
		}
	}
	return a
}

// phase tries the door. Opening it is harmless: before serving we want it open
// anyway, and later that is refused in words that name the phase. Speaking cannot
// be told from closed_bid, so it assumes the one in which something is due.
func (l locator) phase(ctx context.Context, q question) (game.Phase, error) {
	_, err := l.guard.Do(ctx, guard.Request{Agent: game.Patron, Source: game.FromRules, Call: game.SetOpen{Open: !q.paused}, Probe: true})
	refusal, refused := errors.AsType[*gameapi.Refusal](err)
	withStock, without := game.Waiting, game.ClosedBid
	switch {
	case refused && refusal.Says("serving"):
		return game.Serving, nil
	case refused && refusal.Says("this phase"):
		return game.Stopped, nil
	case refused && (q.anyRefusal || refusal.WrongPhase()):
		withStock, without = game.Serving, game.Stopped
	case err != nil:
		return "", err
	}
	restaurants, err := l.reader.Restaurants(ctx)
	if !anyStock(restaurants) {
		return without, err
	}
	if q.paused && !refused && l.serviceHasBegun(ctx, q.from, restaurants) {
		return game.Serving, nil
	}
	return withStock, nil
}

// anyStock is true only between an auction's end and the turn's.
func anyStock(restaurants []game.Restaurant) bool {
	return slices.ContainsFunc(restaurants, func(r game.Restaurant) bool { return r.Inventory.Units() > 0 })
}

// serviceHasBegun tells serving from waiting during a pause. The door is then
// closed and not opened, which the server allows in both.
func (l locator) serviceHasBegun(ctx context.Context, believed position, restaurants []game.Restaurant) bool {
	if believed.phase == game.Serving || slices.ContainsFunc(restaurants, func(r game.Restaurant) bool { return len(r.Kitchen) > 0 }) {
		return true
	}
	meals, _ := l.client.Meals(ctx, believed.turn, l.game.TeamID) // if it fails, the first order will tell
	return slices.ContainsFunc(meals, func(m game.Meal) bool { return m.Status == game.MealWaiting })
}
