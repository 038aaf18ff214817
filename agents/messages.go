package agents

import (
	"context"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/state"
)

// Phase tells the Patron where the game stands. It is repeated whenever that
// has been in doubt.
type Phase struct {
	Ctx   context.Context // ends with the phase
	Turn  context.Context // ends with the round
	Round int
	Phase game.Phase
}

// TurnEnded hands a finished turn to the Patron, and so to the Evaluator.
type TurnEnded struct {
	View    state.View
	Tickets []game.Ticket
	// Late means that the stopped phase was missed: the next turn has begun, and
	// its stipend is in the balance.
	Late bool
}

// Arrival tells the Maitre of a customer.
type Arrival struct {
	Round int
	game.ClientSpawned
}

// directive is the Patron's word to the Chef, Magazzini and the PR at each
// phase. It may be repeated, and a phase may be missed. Before the stopped
// phase, its view always has the turn's Policy and Plan.
type directive struct {
	ctx   context.Context // ends with the phase
	view  state.View
	notes string // how the last turn went, in numbers
}

// repeatDirective asks the Patron to say the phase again: the turn has just been
// planned, or an agent has been restarted and forgotten it.
type repeatDirective struct{}

// menuReady tells the Patron that the Chef has done with the menu for now.
type menuReady struct {
	round  int
	dishes int // 0 when nothing can be cooked
}

// turnEnded is the Evaluator's cue. All of its tickets are closed.
type turnEnded struct {
	view    state.View
	tickets []game.Ticket
	late    bool
}
