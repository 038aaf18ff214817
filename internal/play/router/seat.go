package router

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/wait"
)

// A 409 says that the team's stream is open elsewhere. That is another daemon, or
// a dead connection, whose end the server may not notice for minutes. So a daemon that
// has lost the stream, or won the lock, stands by and watches the restaurant. If nobody
// does the work, it stands in without the stream, until a dish appears that it did not cook.

const (
	// takeoverTime is how long a daemon that has just got the stream may need to start work.
	takeoverTime = 5 * time.Second
	// cookShowsWithin is how long after its call a dish may first appear in the kitchen.
	cookShowsWithin = 10 * time.Second
)

type (
	// refused is the HTTP status that came in place of the stream.
	refused int
	// seatTaken says that another daemon has been seen to cook.
	seatTaken struct{}
	// lockWon says that the daemon which played until now has lost the game's lock to us.
	lockWon struct{}
)

func (status refused) apply(m *machine) {
	switch {
	case m.standby, m.standingIn:
	case status == http.StatusConflict:
		m.standBy("another client has this team's event stream")
		if m.hadSeat && !m.dryRun {
			m.ask(question{topic: aboutSeat, marks: m.facts.marks, bidDue: m.bidDue(), speaking: m.length(game.Speaking)})
		}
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
			if l.kitchen.reset(me); q.from.phase == game.Stopped && q.marks.Balance != nil && me.Balance > *q.marks.Balance {
				q.bidDue = time.Now().Add(q.speaking)
			}
		case me.Open && !last.Open, l.kitchen.hasStrangersDish(me):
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
	if !r.options.Board.View().StandingIn || tool != game.ToolPrepareDish && tool != game.ToolServeDish {
		return true
	}
	if me, err := r.options.Reader.Peek(ctx); err == nil && r.kitchen.hasStrangersDish(me) {
		r.Send(seatTaken{})
		return false
	}
	if tool == game.ToolPrepareDish {
		r.kitchen.expectDish()
	}
	return true
}

// kitchenWatch tells the dishes that we began from any others. It is safe for concurrent use.
type kitchenWatch struct {
	mu       sync.Mutex
	seen     map[string]bool // by id
	expected []time.Time     // when we began each dish that has not been seen yet
}

func (k *kitchenWatch) reset(me game.Restaurant) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.seen, k.expected = map[string]bool{}, nil
	for _, dish := range me.Kitchen {
		k.seen[dish.ID] = true
	}
}

func (k *kitchenWatch) expectDish() {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.expected = append(k.expected, time.Now())
}

func (k *kitchenWatch) hasStrangersDish(me game.Restaurant) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, dish := range me.Kitchen {
		if !k.seen[dish.ID] {
			if len(k.expected) == 0 {
				return true
			}
			k.seen[dish.ID], k.expected = true, k.expected[1:]
		}
	}
	k.expected = slices.DeleteFunc(k.expected, func(at time.Time) bool { return time.Since(at) > cookShowsWithin })
	return false
}
