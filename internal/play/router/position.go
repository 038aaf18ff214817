package router

import "github.com/brigata-di-cucina/cucina/internal/game"

// position is where we believe the game stands. The stream replays nothing and
// no route tells the turn or the phase, so it also tracks what is in doubt.
// It does no I/O.
type position struct {
	game.Moment
	round    int
	newMatch func() string

	confirmed   int  // the latest turn id that the server vouched for
	guessedTurn bool // Turn was only counted on from the last one
	recheckTurn bool // ask for it again at each phase from waiting on

	doubtTurn, doubtPhase bool
	// interrupted means that there has been a gap since the turn began.
	interrupted bool
	told        bool // an event or a checkpoint has given us a phase
}

func (p *position) unsure() bool { return p.doubtTurn || p.doubtPhase }

// doubt notes that events may have been missed.
func (p *position) doubt() { p.doubtTurn, p.doubtPhase, p.interrupted = true, true, true }

// doubtTurnID notes that the turn's id may be wrong. With no gap since the turn
// began, another id is then no other turn.
func (p *position) doubtTurnID() {
	p.guessedTurn = p.guessedTurn || !p.interrupted
	p.doubt()
}

// started takes a game_started event, whose turn is 0 if it came empty.
func (p *position) started(turn int) {
	if turn == 0 {
		round := p.round
		p.entered(game.Speaking)
		p.interrupted = p.interrupted && p.round == round
		return
	}
	// Only a reset brings turn 1 twice, and only in a gap can we miss one.
	replayed := turn == 1 && p.Phase == game.Stopped && p.interrupted
	if turn == p.Turn && p.Phase != game.Stopped || turn == p.confirmed && !p.guessedTurn && !replayed {
		p.confirm(turn)
		return
	}
	if p.guessedTurn && turn > p.confirmed && p.Phase.Known() && p.Phase != game.Stopped {
		p.confirm(turn) // most likely the start of this turn, come again
		p.doubtPhase, p.interrupted = true, true
		return
	}
	if turn <= p.confirmed {
		p.Match = p.newMatch()
	}
	p.nextRound(game.Speaking)
	p.confirm(turn)
	p.doubtPhase, p.interrupted = false, false
}

// assumed reports whether an open door is all that says a turn is under way. A
// game that has not begun may have one too.
func (p *position) assumed() bool { return !p.told && p.Phase == game.ClosedBid }

// startedAtLast takes a game_started event that shows what was assumed to be false.
func (p *position) startedAtLast(turn int) {
	p.Phase = game.Stopped
	p.confirm(0)
	p.started(turn)
}

// entered takes an event that shows the phase.
func (p *position) entered(phase game.Phase) {
	switch {
	case p.doubtPhase, p.round == 0, !phase.Before(p.Phase), p.Phase == game.Stopped && phase != game.Serving:
		p.moveTo(phase)
	default:
		// Either an old event has come again, or a turn's end went missing.
		p.doubt()
	}
}

// moveTo takes a phase that is certain. An earlier one is in the next turn.
func (p *position) moveTo(phase game.Phase) {
	if p.round == 0 || phase.Before(p.Phase) {
		p.nextRound(phase)
	}
	p.Phase, p.doubtPhase = phase, false
	if p.recheckTurn && !phase.Before(game.Waiting) {
		p.recheckTurn, p.doubtTurn = false, true
	}
}

// located takes the turn id that the server's history points to.
func (p *position) located(turn int) {
	if firstAgain := turn == 1 && p.confirmed == 1 && p.guessedTurn; turn < p.confirmed || firstAgain {
		p.Match = p.newMatch()
	}
	if turn != p.Turn && !p.guessedTurn { // the same phase, but of another turn
		p.nextRound(p.Phase)
	}
	p.confirm(turn)
}

// estimated takes a turn id that is right unless ids have just skipped.
func (p *position) estimated(turn int) {
	if skipped := p.Turn == turn+1 && !p.guessedTurn; p.Turn != turn && !skipped {
		p.located(turn)
		p.confirmed, p.guessedTurn = turn-1, true
	}
	p.doubtTurn, p.recheckTurn = false, true
}

// reset takes a game_reset event.
func (p *position) reset() {
	if p.confirmed > 0 || p.Turn > 0 {
		p.Match = p.newMatch()
	}
	p.nextRound(game.Stopped)
	p.confirm(0)
	p.doubtPhase = false
}

// otherGame takes the news that this turn is of a game other than the last one's.
func (p *position) otherGame() {
	p.Match = p.newMatch()
	p.round++
}

func (p *position) nextRound(phase game.Phase) {
	if p.round > 0 {
		p.Turn++
	}
	p.round++
	p.Phase, p.guessedTurn, p.doubtTurn = phase, true, true
}

func (p *position) confirm(turn int) {
	p.Turn, p.confirmed, p.guessedTurn, p.recheckTurn, p.doubtTurn = turn, turn, false, false, false
}
