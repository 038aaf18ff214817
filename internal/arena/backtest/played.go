package backtest

import (
	"context"
	"encoding/json"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// playedTurn is what we did in a turn, and what came of it.
type playedTurn struct {
	Decision
	summary             game.Summary
	stock               game.Stock // won at the auction
	opened, closedEarly bool

	// The turn's first plan, and when it was made. A later one may know limits
	// that the turn itself taught.
	plan      strategy.Plan
	plannedAt time.Time
	recipes   []game.Recipe // if the catalogue was stored in this turn
}

// readPlayed gives store.ErrNotFound for a turn that has no summary.
func readPlayed(ctx context.Context, c Config, intel strategy.TurnRecord) (playedTurn, error) {
	summary, err := c.Store.Summary(ctx, c.Match.ID, intel.Turn)
	if err != nil {
		return playedTurn{}, err
	}
	steps, err := c.Store.Query(c.Match).Steps(ctx, intel.Turn)
	if err != nil {
		return playedTurn{}, err
	}
	played := playedTurn{Decision: Decision{Bids: intel.Offered}, summary: summary, stock: game.Stock{}, opened: summary.Orders > 0}
	for _, line := range summary.Auction {
		played.stock[line.Ingredient] += line.Won
	}
	for _, restaurant := range intel.Restaurants {
		if restaurant.ID == c.Match.TeamID {
			played.Menu = restaurant.Menu // in a turn that saved none, the last one stands
		}
	}
	for _, step := range steps {
		if step.Outcome == record.Done {
			played.note(step)
		}
	}
	if !played.opened {
		played.Menu = nil
	}
	return played, nil
}

// note ignores arguments that it cannot read, since older matches stored their plans in another form.
func (p *playedTurn) note(step record.Step) {
	switch step.Action {
	case record.PlanAction:
		if p.plannedAt.IsZero() {
			p.plannedAt = step.At
			_ = json.Unmarshal(step.Arguments, &p.plan)
		}
	case record.RecipesAction:
		_ = json.Unmarshal(step.Arguments, &p.recipes)
	case string(game.ToolSaveMenu):
		var call game.SaveMenu
		if json.Unmarshal(step.Arguments, &call) == nil {
			p.Menu = call.Items
		}
	case string(game.ToolSetOpen):
		var call game.SetOpen
		if json.Unmarshal(step.Arguments, &call) != nil {
			return
		}
		if step.Phase == game.Serving {
			p.closedEarly = p.closedEarly || !call.Open
		} else {
			p.opened = call.Open || p.summary.Orders > 0
		}
	}
}
