package router

import (
	"cmp"
	"time"

	"github.com/cenkalti/backoff/v5"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
)

const (
	// earliestEvent is how far a phase's event may run ahead of the server.
	earliestEvent = 5 * time.Second
	// announcedChecks is how often in that time the server is asked if it has caught up.
	announcedChecks = 5
	// maxUnclearRefusals is how many failed probes it takes before a refusal in
	// unknown words is taken to be about the phase.
	maxUnclearRefusals = 6
)

// topic is what the server can be asked about. Each has at most one question out.
type topic int

const (
	aboutMatch topic = iota
	aboutPhase
	aboutTurn
	aboutBalance
	aboutSeat
	topics
)

// question is all that is needed to read an answer from the server.
type question struct {
	id    int
	topic topic
	from  position

	marks      state.Marks // of the match that we remember
	guess      int         // the turn at which to start looking
	paused     bool        // the door must stay closed
	anyRefusal bool        // a refusal in unknown words is about the phase
	recheck    bool        // probe the phase again if the turn is not the one believed

	bidDue   time.Time     // when the auction opens, if that is known
	speaking time.Duration // how long that phase lasts
}

// answer is what the server showed. Its topic says which fields are set.
type answer struct {
	question
	err error

	verdict state.Verdict
	me      game.Restaurant
	phase   game.Phase
	turn    int
	exact   bool // turn is certain
	vacant  bool // nobody plays for our team
}

// inquiry is how the asking about one topic stands.
type inquiry struct {
	pending   int // the id of the question that is out, or 0
	notBefore time.Time
	failures  int
	pauses    backoff.ExponentialBackOff
}

// check is a wish to know the phase although it is not in doubt. It leaves the
// position as it is, unless the server has moved on.
type check struct {
	wanted       bool
	announced    bool       // an event told of a change
	named        game.Phase // by that event, which is believed unless the server says otherwise
	unusableKind string     // the kind of unusable event that led to the check
	tries        int
}

func (m *machine) requestCheck(c check) {
	if m.phase.Known() && !m.doubtPhase && (c.announced || !m.check.wanted) {
		c.wanted = true
		m.check, m.inquiries[aboutPhase].notBefore = c, time.Time{}
	}
}

// askWhatIsDue asks about the match before the phase, because a probe of the phase
// opens the door, and about the phase before the turn, because a bid needs no turn id.
func (m *machine) askWhatIsDue() {
	if m.doubtMatch {
		m.ask(question{topic: aboutMatch, marks: m.marks})
	}
	if m.doubtPhase && !m.doubtMatch || !m.doubtPhase && m.check.wanted {
		m.askPhase()
	}
	if m.doubtTurn && !m.doubtPhase {
		m.ask(question{topic: aboutTurn, guess: cmp.Or(m.watch.turnFound, m.turn), recheck: m.interrupted && !m.dryRun})
	}
}

func (m *machine) askPhase() {
	if !m.dryRun {
		changeTold := m.check.announced && !m.phase.Before(game.Waiting)
		m.ask(question{topic: aboutPhase, anyRefusal: changeTold || m.inquiries[aboutPhase].failures >= maxUnclearRefusals})
	}
}

func (m *machine) ask(q question) {
	if i := &m.inquiries[q.topic]; i.pending == 0 && !m.now.Before(i.notBefore) {
		m.questions++
		q.id, q.from, q.paused, i.pending = m.questions, m.position, m.facts.paused, m.questions
		m.out.ask = append(m.out.ask, q)
	}
}

// abandon starts the asking about some topics afresh.
func (m *machine) abandon(about ...topic) {
	for _, topic := range about {
		if m.inquiries[topic].pending != 0 {
			m.out.cancel = append(m.out.cancel, topic)
		}
		m.inquiries[topic] = inquiry{}
	}
}

func (m *machine) postpone(about topic, pause time.Duration) {
	m.inquiries[about].notBefore = m.now.Add(pause)
	m.out.wake = append(m.out.wake, pause)
}

// failed has a question asked again, after a pause that grows.
func (m *machine) failed(a answer) {
	i := &m.inquiries[a.topic]
	if i.failures++; i.failures == 1 {
		i.pauses = backoff.ExponentialBackOff{InitialInterval: m.scale(100 * time.Millisecond), Multiplier: 2, MaxInterval: m.scale(pollPeriod)}
		if a.err != nil {
			m.log.Warn("position_not_found", zap.Error(a.err))
		}
	}
	m.postpone(a.topic, i.pauses.NextBackOff())
}

func (a answer) apply(m *machine) {
	i := &m.inquiries[a.topic]
	if i.pending != a.id {
		return
	}
	i.pending = 0
	switch {
	case a.topic == aboutMatch:
		m.takeMatch(a)
	case a.topic == aboutSeat:
		m.takeSeat(a)
	case a.topic == aboutBalance:
		m.takeBalance(a)
	case a.topic == aboutPhase && !a.from.doubtPhase:
		m.takeCheck(a)
	case a.err != nil || m.lagsBehindEvent(a):
		m.failed(a)
	case a.topic == aboutPhase:
		i.failures = 0
		m.out.bidsLost = m.doorWasShut && m.facts.bidPlaced && m.phase == game.ClosedBid && a.phase == game.ClosedBid
		m.doorWasShut = false
		m.moveTo(a.phase)
	default:
		i.failures = 0
		m.takeTurn(a)
	}
}

func (m *machine) takeMatch(a answer) {
	switch {
	case a.err != nil: // a route that is down must not cost the turn, so play goes on while we ask again
		if m.failed(a); m.doubtPhase && m.held == nil {
			m.askPhase()
		}
	case a.verdict == state.OtherMatch:
		m.replaced()
		m.history = history{}
	default:
		m.doubtMatch, m.provenMatch = false, a.verdict == state.SameMatch
		// We open the door as soon as we have bid, and only a turn's start closes it.
		m.doorWasShut = m.holding && !a.me.Open && !a.paused
		m.abandon(aboutMatch)
	}
	m.out.release, m.held, m.holding = m.held, nil, false
}

func (m *machine) takeCheck(a answer) {
	c := m.check
	m.check = check{}
	// A server that shows the phase before ours has not yet caught up with its own event.
	switch steps := stepsBetween(m.phase, a.phase); {
	case m.doubtPhase:
	case c.named != "" && (a.err != nil || a.phase == c.named):
		m.enter(c.named)
	case a.err == nil && steps > 0 && steps < len(game.Phases)-1:
		m.log.Info("phase_found", zap.String("found", string(a.phase)))
		m.moveTo(a.phase)
		if m.interrupted = true; c.unusableKind != "" {
			m.history.emptyChecks[c.unusableKind] = 0
		}
	case c.announced && c.tries+1 < announcedChecks:
		m.postpone(aboutPhase, m.scale(earliestEvent)>>(announcedChecks-1-c.tries))
		c.tries++
		m.check = c
	}
}

func (m *machine) takeTurn(a answer) {
	m.watch.turnFound = a.turn // if the answer is out of date, it still makes the next search short
	sameEvidence := m.phase == a.from.phase || m.phase.Before(game.Waiting)
	switch {
	case m.round != a.from.round || !a.exact && !sameEvidence:
	case a.phase.Known() && a.phase != a.from.phase: // it changed unheard while we were counting
		if m.phase == a.from.phase {
			m.moveTo(a.phase)
		}
	case a.exact:
		m.located(a.turn)
	default:
		m.estimated(a.turn)
	}
}

// lagsBehindEvent reports whether an answer may only show that the latest event
// ran ahead of the server.
func (m *machine) lagsBehindEvent(a answer) bool {
	if m.now.Sub(m.watch.heardAt) > m.scale(earliestEvent) || m.watch.lastHeard != m.phase {
		return false
	}
	return a.phase.Known() && phaseAfter(a.phase) == m.phase || m.phase == game.Speaking && a.turn > 0 && a.turn == m.turn-1
}
