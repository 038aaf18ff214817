package router

import (
	"cmp"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

const (
	// missedHeartbeat is the silence after which the stream is not relied on.
	// It is reopened only after three, and a phase can pass in that time.
	missedHeartbeat = 17 * time.Second
	// pollPeriod is how often the server is asked where the game stands while
	// the stream does not say.
	pollPeriod = 3 * time.Second
	// idlePeriod spaces the questions in serving and stopped. Nothing is due for a
	// minute after those, and a game may stay stopped all night.
	idlePeriod = 20 * time.Second
	// shortestUsual is a floor under a guess at a phase's length: a very fast game
	// seldom shortens its phases in proportion.
	shortestUsual = 5 * time.Second
)

// usualLengths is how long the real game's phases last. Stopped has no usual length.
var usualLengths = map[game.Phase]time.Duration{
	game.Speaking: 60 * time.Second, game.ClosedBid: 70 * time.Second, game.Waiting: 50 * time.Second,
	game.Serving: 180 * time.Second,
}

// watch is what the machine needs to notice that an event is missing.
type watch struct {
	next      time.Time // when to look again
	since     time.Time // when we entered this phase
	idleSince time.Time // when we last asked in serving or stopped

	lastHeard game.Phase // the latest phase that an event named
	heardAt   time.Time
	lengths   map[game.Phase]time.Duration // as last seen

	balance      *int // ours, as first read in this stopped phase
	turnFound    int  // by a search whose answer came too late to use
	checkedRound int  // the latest whose turn id a stray order has put in doubt
}

func (tick) apply(m *machine) {
	if m.now.Before(m.watch.next) {
		return
	}
	period := m.scale(pollPeriod)
	if shortest := m.shortestPhase(); shortest > 0 {
		period = min(period, shortest/4)
	}
	period = max(period, 100*time.Millisecond)
	m.watch.next, m.out.wake = m.now.Add(period), append(m.out.wake, period)

	switch silent := m.now.Sub(m.facts.lastHeard) > max(m.scale(missedHeartbeat), 2*time.Second); {
	case !m.active:
	case silent || !m.connected:
		m.gap()
	case m.phase == game.Serving && m.facts.strayOrder && m.watch.checkedRound != m.round:
		// An order with no row suggests that game_started gave the wrong id. Unless there was
		// a gap, whatever id we now find belongs to this same round.
		m.watch.checkedRound, m.guessedTurn = m.round, m.guessedTurn || !m.interrupted
		m.doubt()
	case m.facts.paused:
	case m.phase == game.Stopped:
		if m.turn > 0 && (m.watch.balance == nil || m.idleQuestionDue()) {
			m.ask(question{topic: aboutBalance})
		}
	case m.overdue() && (m.phase != game.Serving || m.idleQuestionDue()):
		m.requestCheck(check{})
	}
}

// length is how long a phase lasted last time, or else in the real game.
func (m *machine) length(phase game.Phase) time.Duration {
	if m.facts.lockstep {
		return usualLengths[phase]
	}
	return cmp.Or(m.watch.lengths[phase], max(m.scale(usualLengths[phase]), shortestUsual))
}

// overdue reports whether the phase has lasted a tenth longer than it should.
func (m *machine) overdue() bool {
	length := m.length(m.phase)
	// An event may be held up by a busy machine, however fast the game.
	return m.now.Sub(m.watch.since) >= length+max(length/10, 100*time.Millisecond)
}

func (m *machine) idleQuestionDue() bool {
	due := m.now.Sub(m.watch.idleSince) >= m.scale(idlePeriod)
	if due {
		m.watch.idleSince = m.now
	}
	return due
}

// takeBalance notices a turn that began unannounced. Only its stipend changes our
// balance while the game is stopped, and unlike a probe, reading it is never refused.
func (m *machine) takeBalance(a answer) {
	switch first := m.watch.balance; {
	case a.err != nil:
	case first == nil:
		// If we noticed the stop late, the next turn's stipend may be in this first reading already.
		if m.watch.balance, m.watch.idleSince = &a.me.Balance, m.now; m.interrupted {
			m.requestCheck(check{})
		}
	case *first != a.me.Balance:
		m.requestCheck(check{})
	}
}

// timePhase learns a phase's length from the event of the next. If we slept through
// a phase instead, it guesses a length that has the next turn look for it in good time.
func (m *machine) timePhase(next game.Phase) {
	w, ahead := &m.watch, stepsBetween(m.phase, next)
	if w.lengths == nil {
		w.lengths = map[game.Phase]time.Duration{}
	}
	switch steps := stepsBetween(w.lastHeard, next); {
	case next == game.ClosedBid && m.phase == next && m.facts.bidPlaced:
		next = "" // the auction was open before its event, which says nothing of lengths
	case m.phase.Known() && ahead > 2, w.lastHeard.Known() && steps == 0: // an old event
		return
	case !w.lastHeard.Known(), m.facts.lockstep:
	case steps == 1:
		w.lengths[w.lastHeard] = m.now.Sub(w.heardAt)
	case !m.interrupted && m.phase.Before(next) && ahead > 1:
		w.lengths[m.phase] = m.now.Sub(w.since) / time.Duration(ahead+1)
	}
	w.lastHeard, w.heardAt = next, m.now
}

// shortestPhase is 0 until a phase in which there is work has been timed.
func (m *machine) shortestPhase() (shortest time.Duration) {
	for phase, length := range m.watch.lengths {
		if phase != game.Stopped && (shortest == 0 || length < shortest) {
			shortest = length
		}
	}
	return shortest
}
