// Package game is the vocabulary of Hackapizza 2.0: recipes, orders, phases,
// events and tool calls. It does no I/O and imports nothing else of ours.
package game

import "slices"

// The game's fixed amounts, in credits.
const (
	OpeningBalance = 1000
	Stipend        = 1000 // paid to everyone as a turn starts
	MarketFee      = 2    // charged for each market entry created
	MaxPrice       = 1000 // the dearest a dish may be
)

// MaxMessageLength is the most characters that send_message takes.
const MaxMessageLength = 1000

// HistoryWindow is how many turns before the current one /meals and
// /bid_history still answer for.
const HistoryWindow = 2

// Phase is one part of a turn. The zero value means that it is not known.
type Phase string

// The phases of a turn.
const (
	Speaking  Phase = "speaking"
	ClosedBid Phase = "closed_bid"
	Waiting   Phase = "waiting"
	Serving   Phase = "serving"
	Stopped   Phase = "stopped"
)

// Phases lists a turn's phases in the order they are played.
var Phases = []Phase{Speaking, ClosedBid, Waiting, Serving, Stopped}

// Known reports whether p is one of the five phases.
func (p Phase) Known() bool { return slices.Contains(Phases, p) }

// Before reports whether p comes earlier in a turn than other. An unknown
// phase comes before all the known ones.
func (p Phase) Before(other Phase) bool {
	return slices.Index(Phases, p) < slices.Index(Phases, other)
}

// Moment places something in time. Turn ids restart after a reset, so a turn
// means nothing without its match.
type Moment struct {
	Match string `json:"match"`
	Turn  int    `json:"turn"`
	Phase Phase  `json:"phase"`
}

// Agent names a member of the crew in logs, records and the guard's rules.
type Agent string

// The crew.
const (
	Patron    Agent = "patron"
	Chef      Agent = "chef"
	Maitre    Agent = "maitre"
	Brigata   Agent = "brigata"
	PR        Agent = "pr"
	Evaluator Agent = "evaluator"
	Magazzini Agent = "magazzini"
	Stagista  Agent = "stagista"
	// Operator is the person who runs the daemon, and is not of the crew.
	Operator Agent = "operator"
)

// Crew lists the agents, in the order they come into a turn.
var Crew = []Agent{Patron, Chef, Maitre, Brigata, Magazzini, PR, Evaluator, Stagista}

// Source says who made a decision.
type Source string

// The sources of a decision.
const (
	FromRules    Source = "rules"    // the deterministic path, with no model asked
	FromModel    Source = "model"    // the model's answer, after it was checked
	FromFallback Source = "fallback" // the deterministic path, after the model failed
	FromPerson   Source = "operator" // the operator, by a command or a confirmed proposal
)
