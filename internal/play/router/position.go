package router

import (
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// position is where we believe the game stands, and which parts of that are in
// doubt. The stream replays nothing, and no route tells the turn or the phase.
type position struct {
	match, round int // each counts up, so that a change shows
	turn         int
	phase        game.Phase

	confirmed   int  // the latest turn id that the server vouched for
	guessedTurn bool // turn was only counted on from the last one
	recheckTurn bool // ask for the turn again once the auction is over

	doubtMatch, doubtTurn, doubtPhase bool

	provenMatch bool // since the turn was last confirmed, the server has shown that this is the match we remember
	interrupted bool // there has been a gap since the turn began
	heardPhase  bool // an event or a checkpoint has given us a phase
}

func (p *position) unsure() bool { return p.doubtMatch || p.doubtTurn || p.doubtPhase }

// doubt notes that events may have been missed.
func (p *position) doubt() { p.doubtTurn, p.doubtPhase, p.interrupted = true, true, true }

// started takes a game_started event, whose turn is 0 if it came empty.
func (p *position) started(turn int) {
	if turn == 0 {
		round := p.round
		p.entered(game.Speaking)
		p.interrupted = p.interrupted && p.round == round
		return
	}
	// Turn 1 starts a second time only after a reset, whose event we can have missed only in a gap.
	firstAgain := turn == 1 && p.phase == game.Stopped && p.interrupted
	if turn == p.turn && p.phase != game.Stopped || turn == p.confirmed && !p.guessedTurn && !firstAgain {
		p.confirm(turn)
		return
	}
	if p.guessedTurn && turn > p.confirmed && p.phase.Known() && p.phase != game.Stopped {
		p.confirm(turn) // most likely this turn's start, sent again or late
		p.doubtPhase, p.interrupted = true, true
		return
	}
	if turn <= p.confirmed {
		p.nextMatch()
	}
	p.beginTurn(turn)
}

func (p *position) beginTurn(turn int) {
	p.nextRound(game.Speaking)
	p.confirm(turn)
	p.doubtPhase, p.interrupted = false, false
}

// entered takes an event that names the phase.
func (p *position) entered(phase game.Phase) {
	if p.doubtPhase || !phase.Before(p.phase) || p.phase == game.Stopped && phase != game.Serving {
		p.moveTo(phase)
	} else {
		p.doubt() // either an old event has come again, or a turn's end went missing
	}
}

// moveTo takes a phase that is certain. An earlier one is in the next turn.
func (p *position) moveTo(phase game.Phase) {
	if !p.phase.Known() || phase.Before(p.phase) {
		p.nextRound(phase)
	}
	p.phase, p.doubtPhase = phase, false
	if p.recheckTurn && !phase.Before(game.Waiting) {
		p.recheckTurn, p.doubtTurn = false, true
	}
}

// located takes the turn id that the server's history points to.
func (p *position) located(turn int) {
	wentBack := turn < p.confirmed || turn == 1 && p.confirmed == 1 && p.guessedTurn
	switch {
	case wentBack && p.provenMatch: // a server that crashed has undone its last turn, which left no trace
		turn = p.turn
	case wentBack:
		p.nextMatch()
		p.round++
	case turn != p.turn && !p.guessedTurn: // the same phase, but of another turn
		p.round++
	}
	p.confirm(turn)
}

// estimated takes a turn id that is right unless ids have just skipped.
func (p *position) estimated(turn int) {
	if skipped := p.turn == turn+1 && !p.guessedTurn; p.turn != turn && !skipped {
		p.located(turn)
		p.confirmed, p.guessedTurn = p.turn-1, true
	}
	p.doubtTurn, p.recheckTurn = false, true
}

// reset takes a game_reset event. A match that has had no turn yet is kept.
func (p *position) reset() {
	if p.confirmed > 0 || p.turn > 0 {
		p.nextMatch()
	}
	p.nextRound(game.Stopped)
	p.confirm(0)
	p.doubtPhase = false
}

// replaced takes the news that the server runs another match, at a turn and a
// phase that we have yet to find.
func (p *position) replaced() {
	*p = position{match: p.match + 1, round: p.round + 1}
	p.doubt()
}

func (p *position) nextMatch() { p.match, p.doubtMatch, p.provenMatch = p.match+1, false, false }

func (p *position) nextRound(phase game.Phase) {
	if p.phase.Known() {
		p.turn++
	}
	p.round++
	p.phase, p.guessedTurn, p.doubtTurn = phase, true, true
}

func (p *position) confirm(turn int) {
	p.turn, p.confirmed = turn, turn
	p.guessedTurn, p.recheckTurn, p.doubtTurn, p.provenMatch = false, false, false, false
}

// stepsBetween counts the phases from one to another, round the end of a turn.
func stepsBetween(from, to game.Phase) int {
	return (slices.Index(game.Phases, to) - slices.Index(game.Phases, from) + len(game.Phases)) % len(game.Phases)
}

func phaseAfter(phase game.Phase) game.Phase {
	return game.Phases[(slices.Index(game.Phases, phase)+1)%len(game.Phases)]
}
