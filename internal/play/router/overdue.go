package router

import (
	"slices"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

const (
	// shortestUsual is a floor under a guess at a phase's length: a very fast game
	// seldom shortens its phases in proportion.
	shortestUsual = 5 * time.Second
	// idlePeriod spaces the checks in serving and stopped. Nothing is due for a
	// minute after those, and a game may stay stopped all night.
	idlePeriod = 20 * time.Second
)

// usualLengths is how long the real game's phases last. Stopped has no usual
// length, so its end is found by watchBalance.
var usualLengths = map[game.Phase]time.Duration{
	game.Speaking: 60 * time.Second, game.ClosedBid: 70 * time.Second, game.Waiting: 50 * time.Second,
	game.Serving: 180 * time.Second,
}

// heard learns a phase's length from the event of the next. If we slept through
// a phase instead, the next turn looks for it in good time.
func (l *lookout) heard(before position, phase game.Phase) {
	elapsed := time.Since(l.heardAt)
	switch steps := stepsBetween(l.lastHeard, phase); {
	case !l.lastHeard.Known():
	case steps == 0:
		return
	case steps == 1:
		l.lengths[l.lastHeard] = elapsed
	case !before.interrupted && before.Phase.Before(phase) && stepsBetween(before.Phase, phase) > 1:
		l.lengths[before.Phase] = time.Since(l.since) / time.Duration(stepsBetween(before.Phase, phase)+1)
	}
	l.lastHeard, l.heardAt = phase, time.Now()
}

// untilOverdue is how much longer the phase may last before the server is asked.
func (r *router) untilOverdue() time.Duration {
	usual, watched := usualLengths[r.position.Phase]
	if !watched {
		return time.Hour
	}
	length, seen := r.lookout.lengths[r.position.Phase]
	if !seen {
		length = max(r.Settings.Get().Game.Scale(usual), shortestUsual)
	}
	// An event may be held up by a busy machine, however fast the game.
	return length + max(length/10, 100*time.Millisecond) - time.Since(r.lookout.since)
}

func (r *router) checkIfOverdue() {
	if r.untilOverdue() > 0 || r.Board.View().Operator.Paused {
		return
	}
	if r.position.Phase != game.Serving || r.idleCheckDue() {
		r.check(hint{}, func(bool) {})
	}
}

func (r *router) idleCheckDue() bool {
	due := time.Since(r.lookout.idleCheck) >= r.Settings.Get().Game.Scale(idlePeriod)
	if due {
		r.lookout.idleCheck = time.Now()
	}
	return due
}

// watchBalance notices a turn that began unannounced. Only its stipend changes
// our balance while the game is stopped, and reading that is never refused.
func (r *router) watchBalance() {
	round := r.position.round
	if r.position.Phase != game.Stopped || r.position.Turn == 0 || r.Board.View().Operator.Paused || r.lookout.balanceRound == round && !r.idleCheckDue() {
		return
	}
	if r.lookout.balanceRound != round {
		r.lookout.balanceRound, r.lookout.balance, r.lookout.idleCheck = round, nil, time.Now()
	}
	ctx := r.self.Within(r.Board.View().PhaseCtx)
	r.self.Go(func() {
		me, err := r.Client.Me(ctx)
		r.self.Post(func() {
			switch {
			case ctx.Err() != nil:
			case err != nil && r.lookout.balance == nil:
				r.lookout.balanceRound = 0 // try again at once, before the turn can begin
			case err != nil:
			case r.lookout.balance == nil:
				// A stop that was found late may be over already, with the stipend in this first reading.
				if r.lookout.balance = &me.Balance; r.position.interrupted {
					r.check(hint{}, func(bool) {})
				}
			case me.Balance != *r.lookout.balance:
				r.check(hint{}, func(bool) {})
			}
		})
	})
}

// checkTurnID asks for the turn, once, when an order waits and /meals does not
// show it: game_started may have had the wrong id, or have been an old one.
func (r *router) checkTurnID() {
	if r.position.Phase != game.Serving || r.lookout.turnChecked == r.position.round {
		return
	}
	patience := max(r.Settings.Get().Game.Scale(earliestEvent), time.Second)
	rowless := func(t game.Ticket) bool {
		return t.MealID == 0 && !t.State.Closed() && time.Since(t.OrderedAt) > patience
	}
	if slices.ContainsFunc(r.Board.Tickets(), rowless) {
		r.lookout.turnChecked = r.position.round
		r.move((*position).doubtTurnID)
	}
}
