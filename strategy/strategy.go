// Package strategy is the Strategy Engine: a Snapshot of intel goes in, and a
// Plan comes out. It does no I/O, and the same Snapshot gives the same Plan.
package strategy

import (
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy/planner"
)

// Policy is a way of playing, fitted to one Snapshot. It is safe for
// concurrent use.
type Policy interface {
	// Plan decides what to bid for, and what to sell if the bids fill.
	Plan() Plan
	// Menu chooses dishes and prices for the stock really held. It is empty
	// when nothing can be cooked.
	Menu(stock game.Stock) game.Menu
	// Forecast says what a menu should earn from a stock. It leaves Spend at
	// zero. The difference between two forecasts is what a trade is worth.
	Forecast(menu game.Menu, stock game.Stock) game.Forecast
}

// What a policy takes and returns. Package planner declares them, with their fields.
type (
	// Snapshot is everything a policy may know: what the public routes showed.
	Snapshot = planner.Snapshot
	// TurnRecord is one finished turn.
	TurnRecord = planner.TurnRecord
	// Plan is a policy's decision for one turn.
	Plan = planner.Plan
	// Belief is how far a policy trusts its forecast.
	Belief = planner.Belief
	// LimitCost is what one limit costs in a turn.
	LimitCost = planner.LimitCost
	// Verdict says whether a proposed menu is played, and why.
	Verdict = planner.Verdict
	// Intel sums up the competition for the Chef.
	Intel = planner.Intel
)

// Window is how many finished turns a Snapshot holds at most.
const Window = planner.Window

// Trim cuts a history to the Window turns that are most worth keeping, in their
// order. Whoever gathers turns for restaurant self calls it after adding each.
func Trim(history []TurnRecord, self int) []TurnRecord { return planner.Trim(history, self) }
