package router

import (
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
)

// settleTime is how long the server is left alone after the stream opens or
// closes, because an event or a 409 may be about to make the question needless.
const settleTime = 250 * time.Millisecond

// machine makes all of the router's decisions. It has no clock, no goroutine and
// no socket: Step takes one input, and returns what is to be done about it.
type machine struct {
	position
	scale  func(time.Duration) time.Duration
	dryRun bool // may call no tool, and so cannot ask for the phase
	log    *zap.Logger

	connected   bool
	connectedAt time.Time
	active      bool // we may ask the server and play, as no other daemon is known to
	standby     bool // another daemon has the stream
	hadSeat     bool // we have had the stream, or taken the lock over
	standingIn  bool // the stream is taken, but by nobody who plays
	playing     bool // the crew has been told where the game stands

	// After a connection, events are held until the server has shown whether they
	// belong to the match that we remember, which marks describes.
	holding bool
	held    []heard
	marks   state.Marks
	// doorWasShut means that our restaurant was closed when the stream came back.
	doorWasShut bool

	inquiries [topics]inquiry
	questions int // how many have been asked, which numbers them
	check     check
	watch     watch
	history   history

	now   time.Time
	facts facts
	out   effects
}

// facts is what the board shows at the time of a Step.
type facts struct {
	marks      state.Marks
	lastHeard  time.Time // when the stream last brought anything, chatter included
	paused     bool
	lockstep   bool // the server waits for its clients, so a phase may take any time
	bidPlaced  bool
	workDue    bool // a bid, a menu, the door or an order is still due in this phase
	strayOrder bool // an order has waited too long for its row in /meals
}

// effects is what a Step asks for, once the new position is on the board.
type effects struct {
	unplayed bool       // the round that has just ended was only assumed, and gets no summary
	bidsLost bool       // the server does not have the bids that it once accepted
	announce bool       // tell the crew where the game stands
	resumed  bool       // and that events may have been missed
	scrape   bool       // the position is sure again, so intel can be filed
	deliver  game.Event // an order, a ready dish or an announcement
	cancel   []topic    // answers on these are no longer wanted
	ask      []question
	wake     []time.Duration // a tick is wanted after each
	release  []heard         // to be stepped through at once, in order
}

// input is one thing that has happened.
type input interface{ apply(*machine) }

type (
	connected    struct{}
	disconnected struct{}
	// thawed says that this process was frozen, and has given up the stream.
	thawed struct{}
	// tick says that time has passed.
	tick struct{}
	// accountReset says that a round's opening balance belongs to a new match.
	accountReset struct{ round int }
	// restored is the board as a checkpoint, or the router's last life, left it.
	restored state.Position
)

// Step takes one input.
func (m *machine) Step(now time.Time, facts facts, in input) effects {
	m.now, m.facts, m.out = now, facts, effects{}
	before := m.position
	if in.apply(m); m.active {
		m.noteMove(before)
	}
	if m.active && m.out.release == nil {
		m.askWhatIsDue()
	}
	return m.out
}

// noteMove works out what follows from a change of position.
func (m *machine) noteMove(before position) {
	moved := m.round != before.round || m.phase != before.phase
	if moved {
		m.check, m.watch.since, m.watch.balance, m.doorWasShut = check{}, m.now, nil, false
		m.abandon(aboutPhase, aboutBalance)
	}
	if m.match != before.match {
		m.playing, m.watch.lengths, m.watch.turnFound = false, nil, 0
		if m.abandon(aboutMatch, aboutTurn); !m.phase.Known() {
			m.postpone(aboutPhase, settleTime)
		}
	}
	if !m.doubtTurn {
		m.abandon(aboutTurn) // the search would use up reads that play needs
		m.watch.turnFound = 0
	}
	if m.phase.Known() && (moved || m.turn != before.turn || before.doubtPhase && !m.doubtPhase) {
		m.out.announce, m.out.resumed, m.playing = true, before.unsure(), true
	}
	m.out.scrape = before.unsure() && !m.unsure()
}

// gap notes that the game may have moved on unheard, or been replaced by another.
func (m *machine) gap() {
	if m.phase.Known() && !m.doubtMatch {
		m.doubtMatch, m.marks = true, m.facts.marks
	}
	m.doubt()
}

func (in restored) apply(m *machine) {
	m.position = position{round: in.Round, turn: in.Turn, phase: in.Phase, confirmed: in.Turn, heardPhase: in.Phase.Known()}
	if in.Unsure {
		m.confirmed = max(in.Turn-1, 0) // a guess is at most one ahead
	}
	m.connected, m.standby, m.playing, m.active = in.Connected, in.Standby, in.Playing, in.Connected || in.Playing && !in.StandingIn
	m.watch.since = m.now
	if m.active || m.phase.Known() {
		m.gap()
	}
	tick{}.apply(m)
}

func (connected) apply(m *machine) {
	m.log.Info("connected")
	if m.standby {
		m.log.Info("taking_over")
	}
	m.connected, m.connectedAt, m.active, m.hadSeat = true, m.now, true, true
	m.standby, m.standingIn = false, false
	m.gap()
	m.holding = m.doubtMatch
	m.abandon(aboutMatch, aboutPhase, aboutSeat)
	if !m.phase.Known() || m.phase == game.Stopped { // a game that waited for its players starts now, and will say so
		m.postpone(aboutPhase, settleTime)
	}
}

func (disconnected) apply(m *machine) {
	m.connected = false
	m.gap()
	m.abandon(aboutMatch, aboutPhase)
	m.postpone(aboutMatch, settleTime)
	m.postpone(aboutPhase, settleTime)
}

func (thawed) apply(m *machine) { m.stopPlaying() }

func (m *machine) stopPlaying() {
	m.connected, m.active, m.playing, m.standingIn = false, false, false, false
	m.holding, m.held, m.check = false, nil, check{}
	m.gap()
	m.abandon(aboutMatch, aboutPhase, aboutTurn, aboutBalance, aboutSeat)
}

func (in accountReset) apply(m *machine) {
	if in.round == m.round {
		m.nextMatch()
		if m.round++; m.guessedTurn {
			m.confirmed = 0 // so that a lower turn id is not taken for one more match
		}
	}
}
