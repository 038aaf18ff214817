package router

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/wait"
)

// A 409 says that the team's stream is open elsewhere. That is another daemon, or
// a dead connection, whose end the server may not notice for minutes. So a daemon that
// has lost the stream, or won the lock, stands by and watches the restaurant. If nobody
// does the work, it stands in without the stream, until the kitchen changes without its doing.

const (
	// takeoverTime is how long a daemon that has just got the stream may need to start work.
	takeoverTime = 5 * time.Second
	// callShowsWithin is how long a call may take to change the kitchen.
	callShowsWithin = 10 * time.Second
)

type (
	// refused is the HTTP status that came in place of the stream.
	refused int
	// seatTaken says that another daemon seems to be at work in the kitchen.
	seatTaken struct{}
	// lockWon says that the daemon which played until now has lost the game's lock to us.
	lockWon struct{}
)

func (status refused) apply(m *machine) {
	switch {
	case m.standby, m.standingIn:
	case status == http.StatusConflict:
		m.standBy("another client has this team's event stream")
	case status >= http.StatusInternalServerError && !m.active: // the stream is broken for everyone
		m.active = true
		m.gap()
	}
}

func (lockWon) apply(m *machine) { m.hadSeat = true }

// LockWon tells the router that we have taken over from another daemon, which may still hold the stream.
func (r *Router) LockWon() { r.Send(lockWon{}) }

func (seatTaken) apply(m *machine) {
	if m.standingIn {
		m.standBy("another client is cooking for this team")
	}
}

func (m *machine) standBy(reason string) {
	m.log.Info("standing_by", zap.String("reason", reason))
	m.standby = true
	m.stopPlaying()
	if m.hadSeat && !m.dryRun {
		m.ask(question{topic: aboutSeat, marks: m.facts.marks, bidDue: m.bidDue(), speaking: m.length(game.Speaking)})
	}
}

// bidDue is when this turn's auction opens, or zero if that is not ahead or under way.
func (m *machine) bidDue() time.Time {
	switch m.phase {
	case game.Speaking:
		return m.watch.since.Add(m.length(game.Speaking))
	case game.ClosedBid:
		return m.now
	}
	return time.Time{}
}

func (m *machine) takeSeat(a answer) {
	if a.vacant {
		m.log.Warn("standing_in", zap.String("reason", "the event stream is taken, but nobody plays"))
		m.standby, m.standingIn, m.active = false, true, true
	}
}

// seatIsVacant reads our restaurant until it shows that another daemon plays, or that
// work has been left undone for longer than a takeover explains.
func (l locator) seatIsVacant(ctx context.Context, q question) bool {
	var last *game.Restaurant
	patience, attended := max(l.game.Scale(takeoverTime), time.Second), time.Now()
	for ; ctx.Err() == nil; _ = wait.Sleep(ctx, patience/5) {
		me, err := l.reader.Peek(ctx)
		switch {
		case err != nil:
			continue
		case last == nil:
			if q.from.phase == game.Stopped && q.marks.Balance != nil && me.Balance > *q.marks.Balance {
				q.bidDue = time.Now().Add(q.speaking)
			}
		case me.Open && !last.Open, countNew(last.Kitchen, me.Kitchen) > 0:
			return false
		case !me.Open && me.Inventory.Units() == 0 && me.Balance > last.Balance: // a turn has begun
			q.bidDue = time.Now().Add(q.speaking)
		}
		if last = &me; me.Open {
			q.bidDue = time.Time{} // the door is opened as soon as the bids are in
		}
		if bidIsLate := !q.bidDue.IsZero() && time.Now().After(q.bidDue); !bidIsLate && !l.customerIsIgnored(ctx, q.from.turn, me) {
			attended = time.Now()
		} else if time.Since(attended) >= patience {
			l.kitchen.startFrom(me, q.from.round)
			return true
		}
	}
	return false
}

// customerIsIgnored reports whether more customers wait than dishes are cooking.
func (l locator) customerIsIgnored(ctx context.Context, turn int, me game.Restaurant) bool {
	if me.Inventory.Units()+len(me.Kitchen) == 0 {
		return false
	}
	meals, _ := l.client.Meals(ctx, turn, me.ID) // without them, nothing is shown
	waiting := slices.DeleteFunc(meals, func(m game.Meal) bool { return m.Status != game.MealWaiting })
	return len(waiting) > len(slices.DeleteFunc(slices.Clone(me.Kitchen), func(p game.Preparation) bool { return p.Ready }))
}

// MayCall is asked before each tool call. While we stand in, no dish is cooked or served
// without a look for another daemon, which would hear of each order before we do.
func (r *Router) MayCall(ctx context.Context, tool game.Tool) bool {
	view := r.options.Board.View()
	if !view.StandingIn || tool != game.ToolPrepareDish && tool != game.ToolServeDish {
		return true
	}
	defer r.kitchen.hold()() // for the whole read, so that readings are compared in their order
	me, err := backoff.Retry(ctx, func() (game.Restaurant, error) { return r.options.Reader.Peek(ctx) },
		backoff.WithBackOff(backoff.NewConstantBackOff(r.options.Settings.Get().Game.Scale(settleTime))))
	if err != nil {
		return false
	}
	if r.kitchen.changedByAnother(me, view.Round) {
		r.Send(seatTaken{})
		return false
	}
	r.kitchen.calls[tool] = append(r.kitchen.calls[tool], time.Now())
	return true
}

// kitchenWatch tells the changes that our calls make in the kitchen from any others.
type kitchenWatch struct {
	held   chan struct{} // full while someone uses the other fields
	round  int
	dishes []game.Preparation        // at the latest reading
	calls  map[game.Tool][]time.Time // ours that have not shown yet
}

func (k *kitchenWatch) hold() (release func()) {
	k.held <- struct{}{}
	return func() { <-k.held }
}

// changedByAnother takes a reading, and reports whether more dishes have come or gone
// since the last than we have cooked or served.
func (k *kitchenWatch) changedByAnother(me game.Restaurant, round int) bool {
	if round != k.round { // the kitchen is emptied as a turn ends
		k.round, k.dishes = round, nil
	}
	changes := map[game.Tool]int{game.ToolPrepareDish: countNew(k.dishes, me.Kitchen), game.ToolServeDish: countNew(me.Kitchen, k.dishes)}
	for tool, count := range changes {
		if count > len(k.calls[tool]) {
			return true
		}
	}
	for tool, count := range changes {
		k.calls[tool] = slices.DeleteFunc(k.calls[tool][count:], func(at time.Time) bool { return time.Since(at) > callShowsWithin })
	}
	k.dishes = me.Kitchen
	return false
}

func (k *kitchenWatch) startFrom(me game.Restaurant, round int) {
	defer k.hold()()
	k.round, k.dishes, k.calls = round, me.Kitchen, map[game.Tool][]time.Time{}
}

// countNew counts the dishes of one reading that another lacks.
func countNew(before, after []game.Preparation) (count int) {
	for _, dish := range after {
		if !slices.ContainsFunc(before, func(old game.Preparation) bool { return old.ID == dish.ID }) {
			count++
		}
	}
	return count
}
