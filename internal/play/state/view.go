// Package state holds what the restaurant knows: where the game stands, what
// the server says, the calls that it accepted, and what the agents decided.
// Everyone reads the Board, and each part has one Writer. It lives in memory, so
// play goes on when the database does not, and it outlives any agent's restart.
package state

import (
	"context"
	"encoding/json"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// View is the board at one instant. Its maps and slices are shared between
// readers: replace them, never write into them. All of it belongs to one match,
// except Operator, which belongs to the game.
type View struct {
	Position
	Server
	Tally
	Memory
	Operator Operator
	Learnt   Learnt

	// The board works out the rest from the parts above.

	Limits game.Limits // the operator's, the server's, the learnt and the announced ones, merged
	Play   Play
}

// Position is where the game stands. The router writes it.
type Position struct {
	game.Moment
	// Round counts the turns this restaurant has played. It tells one turn
	// from the next even while the server's turn id is only a guess.
	Round int
	// Unsure means that events may have been missed, so the Moment is a guess.
	Unsure bool

	// Playing is false until this process has found its place in the match, and
	// while it stands by. The Moment is then only the last one known.
	Playing bool
	// Standby means that another daemon has the team's event stream.
	Standby bool
	// StandingIn means that we play although the stream is taken, since nobody else was seen to.
	StandingIn bool
	// Lockstep means that the server waits for us to finish each phase.
	Lockstep bool

	Connected     bool
	LastHeartbeat time.Time // or any other sign of life on the stream

	// PlayCtx ends when the match does, or when this daemon stops playing it. The
	// agents live within it. RoundCtx and PhaseCtx also end with the round and the phase.
	PlayCtx, RoundCtx, PhaseCtx context.Context
}

// Server is what the server last said. The Reader writes it. The reply to a call
// is the server's word too, so the board brings Me and Market into line with each
// call that is accepted.
type Server struct {
	Catalogue    *game.Catalogue // empty until the recipes are read, never nil
	Me           game.Restaurant
	Restaurants  []game.Restaurant
	Market       []game.MarketEntry // the open entries
	SchemaLimits game.Limits        // from tools/list
}

// Tally is what has been done in the current round. It is checkpointed, so that
// nothing is done twice after a restart.
type Tally struct {
	Accepted
	Planning
	Choices
}

// Accepted is the round's calls that the server accepted. The guard writes it.
type Accepted struct {
	Bids      []game.Bid   `json:"bids,omitempty"`
	Menu      game.Menu    `json:"menu,omitempty"`
	RulesMenu game.Menu    `json:"rules_menu,omitempty"` // the last one that no model chose
	Opened    bool         `json:"opened"`
	Trades    []game.Trade `json:"trades,omitempty"`
	Withdrawn int          `json:"withdrawn,omitempty"` // entries of ours, whose stock may have come back
	// Failures is why each tool's latest call failed, if it did.
	Failures map[game.Tool]string `json:"-"`
}

// Planning is the round's plan. The Patron writes it.
type Planning struct {
	Opening *int            `json:"opening,omitempty"` // the balance, stipend included
	Plan    *strategy.Plan  `json:"plan,omitempty"`
	Policy  strategy.Policy `json:"-"`                 // nil until this process has planned the round
	Replans int             `json:"replans,omitempty"` // how often the round was planned again
	// Snapshot is what the latest plan rested on. It is kept until the next plan, so
	// it is there between turns too. It is nil until this process has planned in this match.
	Snapshot *strategy.Snapshot `json:"-"`
}

// Choices is what the Chef has made of the plan. The Chef writes it.
type Choices struct {
	EngineBids    []game.Bid      `json:"engine_bids,omitempty"` // as last sent, before any edit
	Won           game.Stock      `json:"won,omitempty"`
	MenuReplans   int             `json:"menu_replans,omitempty"` // Replans, when the menu was last saved
	MenuFinal     bool            `json:"menu_final"`             // chosen for the stock won
	NothingToCook bool            `json:"nothing_to_cook,omitempty"`
	Forecast      game.Forecast   `json:"forecast"` // for the latest bids and menu
	Edits         []game.Edit     `json:"edits,omitempty"`
	Proposal      game.Menu       `json:"proposal,omitempty"` // the model's, for the Patron to plan with
	Conversation  json.RawMessage `json:"conversation,omitempty"`
}

// Memory is what the agents keep for the length of a match. Each field has its
// own writer.
type Memory struct {
	LastSummary   *game.Summary            // the Evaluator's; nil until a turn has ended
	Notes         []record.Note            // the Chef's, oldest first
	Conversations map[int][]record.Message // the PR's, by rival, oldest first
	Intolerances  []record.Intolerance     // the Brigata's
	Reviews       []Review                 // the Chef's, oldest first
	Announced     Announced                // the announcements' reader's
	Marks         Marks                    // the board's own, from calls and readings
}

// Review is what the Chef's model changed in one turn, and what came of it.
type Review struct {
	Turn     int      `json:"turn"`
	Menu     string   `json:"menu"`
	Changes  []string `json:"changes,omitempty"`
	Expected int      `json:"expected"`          // the forecast profit
	Outcome  string   `json:"outcome,omitempty"` // empty until the turn has been summed up
}

// Announced is what the organisers have said in this match.
type Announced struct {
	Rules  game.Rules          `json:"rules,omitempty"`  // those that we follow
	Unread []game.Announcement `json:"unread,omitempty"` // these wait for the model, oldest first
	// Waiting has the rules of each announcement that the operator has neither confirmed nor rejected.
	Waiting []game.Rules `json:"waiting,omitempty"`
}

// Operator is what the operator's settings say about play.
type Operator struct {
	Bounds game.Limits
	Paused bool
}

// Learnt is what the server's refusals have taught in this match.
type Learnt struct {
	Limits game.Limits `json:"limits,omitzero"`
	Age    int         `json:"age,omitempty"` // in turns
	// Earlier limits were set aside, to see if they still hold. They are the first
	// guess at the next refusal.
	Earlier game.Limits `json:"earlier,omitzero"`
}
