// Package record names what the restaurant writes down as it plays. Those who
// make records hand them to a Sink and move on; none waits for a database.
package record

import (
	"encoding/json"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Record is one thing worth keeping. Storing it twice is the same as once.
type Record interface{ isRecord() }

// Sink takes records without ever blocking.
type Sink interface{ Add(Record) }

// Match opens a match. Every other record names one.
type Match struct {
	ID        string
	TeamID    int
	StartedAt time.Time
	Setup     Setup
}

// Setup is how a match in the arena was set up, so that it can be played again.
// It is zero for a match on any other server.
type Setup struct {
	World    string `json:"world,omitempty"`
	Seed     uint64 `json:"seed,omitempty"`
	Strategy string `json:"strategy,omitempty"`
	Model    string `json:"model,omitempty"`
}

// Outcome is how a Step ended.
type Outcome string

// The outcomes of a step.
const (
	Done    Outcome = "done"
	Blocked Outcome = "blocked" // by our guard, or by the operator
	Refused Outcome = "refused" // by the game
	Failed  Outcome = "failed"  // no clear answer came
)

// Step is one decision or tool call of an agent.
type Step struct {
	game.Moment
	At        time.Time
	Agent     game.Agent
	Source    game.Source
	Action    string // a tool's name, or a decision such as "plan"
	IsCall    bool
	Arguments json.RawMessage
	Outcome   Outcome
	Detail    string // a line for the operator: the reply, the refusal or the reason
	Took      time.Duration
}

// PlanAction is the Action of the Step that holds a turn's strategy.Plan, as its
// Arguments. A turn that is planned again has several, and the last one counts.
const PlanAction = "plan"

// RecipesAction is the Action of a Step that holds the catalogue, as its
// Arguments. There is one before the first plan, and one whenever it changes.
const RecipesAction = "recipes"

// MenuChoiceAction is the Action of a Step whose Arguments are a MenuChoice.
const MenuChoiceAction = "menu_choice"

// MenuChoice is the menu that the Chef's model decided on, beside the engine's advice.
type MenuChoice struct {
	Engine ForecastMenu `json:"engine"`
	Model  ForecastMenu `json:"model"`
}

// ForecastMenu is a menu, and what the engine expects of it.
type ForecastMenu struct {
	Menu     game.Menu     `json:"menu"`
	Forecast game.Forecast `json:"forecast"`
}

// LimitAction is the Action of a Step that tells of a learnt or lifted limit. Its
// Arguments are the game.Limits from then on.
const LimitAction = "limit"

// RulesAction is the Action of a Step in which announced rules took hold. Its Arguments are the game.Rules.
const RulesAction = "rules"

// PausedAction is the Action of a Step that says that a plan was made during a pause.
const PausedAction = "paused"

// SettingAction is the Action of a Step in which the operator changed a setting.
const SettingAction = "setting"

// OperatorRoute is the Route of a Message that the operator wrote. It answers
// the rival's earlier flagged messages.
const OperatorRoute = "operator"

// AnnouncementRoute is the Route of a Message that came from the organisers.
const AnnouncementRoute = "announcement"

// ModelCall is one request to the language model.
type ModelCall struct {
	game.Moment
	At               time.Time
	Agent            game.Agent
	Model            string // the one that answered, which a host may have substituted
	Prompt           string
	Reply            string
	ToolCalls        json.RawMessage
	PromptTokens     int
	CompletionTokens int
	Took             time.Duration
	Error            string
}

// Service is a ticket as it stands now. It replaces the ticket's earlier record.
type Service struct {
	Match  string
	Turn   int
	Ticket game.Ticket
}

// Intolerance is something that a customer must not be given.
type Intolerance struct {
	Match      string
	Turn       int
	Customer   string
	CustomerID int // or 0, for everyone of that name
	Ingredient string
}

// Summary is the Evaluator's account of a turn. It replaces an earlier one.
type Summary struct {
	Match   string
	At      time.Time
	Summary game.Summary
}

// Message is one line of a conversation with a rival.
type Message struct {
	game.Moment
	At        time.Time
	RivalID   int
	RivalName string
	Outgoing  bool
	Text      string
	Route     string // how the PR handled it
	Flagged   bool   // left for the operator to judge
}

// Note is something an agent wants to remember. It replaces the agent's
// earlier note with the same key.
type Note struct {
	Match    string
	Agent    game.Agent
	Key      string
	Text     string
	LastTurn int // it is forgotten after this turn
}

// Checkpoint is a team's place in the game, for recovery. It replaces the
// game's earlier one.
type Checkpoint struct {
	Game   game.ID // empty in one that was saved with schema 1
	TeamID int
	Match  string
	At     time.Time
	State  json.RawMessage
}

func (Match) isRecord()       {}
func (Step) isRecord()        {}
func (ModelCall) isRecord()   {}
func (Service) isRecord()     {}
func (Intolerance) isRecord() {}
func (Summary) isRecord()     {}
func (Message) isRecord()     {}
func (Note) isRecord()        {}
func (Checkpoint) isRecord()  {}
