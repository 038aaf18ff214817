package router

import (
	"hash/maphash"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

const (
	// replayWindow is how soon after a connection an event may be an old one.
	replayWindow = 250 * time.Millisecond
	// maxRemembered is several turns of events.
	maxRemembered = 2048
	// maxEmptyChecks is how often in a row one kind of unusable event may lead to
	// a check that finds no change of phase.
	maxEmptyChecks   = 3
	maxUnusableKinds = 64
)

// heard is an event, and when it came.
type heard struct {
	event game.Event
	at    time.Time
}

// skipped is why an event could not be used.
type skipped string

func (in heard) apply(m *machine) {
	switch {
	case !m.active: // it was read before the stream was given up
	case m.holding:
		m.held = append(m.held, in)
	case m.history.repeats(in, m.connectedAt):
		m.abandon(aboutPhase) // in case it was new after all
		m.doubt()
	default:
		m.take(in.event)
	}
}

func (m *machine) take(event game.Event) {
	switch event := event.(type) {
	case game.GameStarted:
		// Before a game begins our probe may open the door, and that was taken for an auction. It was no turn.
		if m.out.unplayed = !m.heardPhase && m.phase == game.ClosedBid && !m.facts.bidPlaced; m.out.unplayed {
			m.phase = game.Stopped
			m.confirm(0)
		}
		m.hear(game.Speaking, func() { m.started(event.Turn) })
	case game.PhaseChanged:
		if event.Phase == game.Stopped && m.phase == game.Speaking {
			m.doubt() // most likely the last turn's event, come late
		} else {
			m.enterOrCheck(event.Phase)
		}
	case game.ClientSpawned:
		if m.out.deliver = event; m.phase != game.Serving || m.doubtPhase {
			m.enterOrCheck(game.Serving) // if the order is dropped meanwhile, /meals has it
		}
	case game.DishReady, game.Notice:
		m.out.deliver = event
	case game.UnknownPhase:
		if m.history.isFirst("phase " + event.Name) {
			m.log.Warn("phase_unknown", zap.String("name", event.Name))
		}
		if m.dryRun && m.phase.Known() {
			m.enter(phaseAfter(m.phase))
		} else {
			m.requestCheck(check{announced: true})
		}
	case game.GameReset:
		m.heardPhase = true
		m.reset()
	}
}

// enterOrCheck asks the server before it believes an event that would give up work
// which is still due. A server may name its phases wrongly, or far too early.
func (m *machine) enterOrCheck(phase game.Phase) {
	atStake := m.phase.Known() && m.phase != game.Stopped && phase != m.phase && (m.facts.workDue || phase != phaseAfter(m.phase))
	if atStake && !m.doubtPhase && !m.dryRun && !m.facts.paused {
		m.requestCheck(check{announced: true, named: phase})
	} else {
		m.enter(phase)
	}
}

// enter takes a phase's event at its word.
func (m *machine) enter(phase game.Phase) {
	// If we had only guessed this phase, our calls may have been refused as too early, so the crew is told again.
	m.out.announce = phase == m.phase && m.interrupted
	m.hear(phase, func() { m.entered(phase) })
}

// hear makes the change that a phase's event calls for, which outdates any probe under way.
func (m *machine) hear(phase game.Phase, change func()) {
	m.timePhase(phase)
	doubted := m.doubtPhase
	m.heardPhase = true
	if change(); doubted {
		m.abandon(aboutPhase)
	}
}

// An unusable event may be the start of a turn or a phase under another name.
func (reason skipped) apply(m *machine) {
	if m.history.isFirst(string(reason)) {
		m.log.Warn("event_skipped", zap.String("reason", string(reason)))
	}
	// A probe cannot tell speaking from closed_bid, so in speaking it would start the
	// bidding early. In serving, the Brigata finds missed orders by itself.
	empty, known := m.history.emptyChecks[string(reason)]
	if known && empty < maxEmptyChecks && m.phase != game.Speaking && m.phase != game.Serving {
		m.history.emptyChecks[string(reason)]++
		m.requestCheck(check{unusableKind: string(reason)})
	}
}

var eventSeed = maphash.MakeSeed()

// history is what the stream has brought so far.
type history struct {
	recent, older map[uint64]time.Time // when each event last came, by its hash
	emptyChecks   map[string]int       // by the kind of unusable event
}

// repeats takes note of an event, and reports whether it is one that the server is
// sending again to a new connection. Believing it would begin an old turn, or cook an old order.
func (h *history) repeats(in heard, connectedAt time.Time) bool {
	key := maphash.Comparable(eventSeed, in.event)
	last, known := h.recent[key]
	if !known {
		last, known = h.older[key]
	}
	if known && last.Before(connectedAt) && in.at.Sub(connectedAt) < replayWindow {
		return true
	}
	if h.recent == nil || len(h.recent) == maxRemembered {
		h.recent, h.older = map[uint64]time.Time{}, h.recent
	}
	h.recent[key] = in.at
	return false
}

// isFirst takes note of a kind of unusable event, and reports whether it is new.
func (h *history) isFirst(unusableKind string) bool {
	if _, known := h.emptyChecks[unusableKind]; known || len(h.emptyChecks) == maxUnusableKinds {
		return false
	}
	if h.emptyChecks == nil {
		h.emptyChecks = map[string]int{}
	}
	h.emptyChecks[unusableKind] = 0
	return true
}
