package patron

import (
	"cmp"
	"context"
	"errors"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/agents/internal/agent"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
)

const (
	// readTries is how often the balance or the recipes are asked for before older
	// ones will do. A bid on those beats no bid.
	readTries = 3
	// stipendReads, with the pauses between them, give the stipend about four
	// seconds to arrive.
	stipendReads = 8
	// balanceAfterReset is what the first turn of a match has to spend.
	balanceAfterReset = game.OpeningBalance + game.Stipend
)

var errNoStipendYet = errors.New("the stipend is not in the balance yet")

// prepare reads what the round's first plan needs, and returns the balance to plan on.
// Whatever arrives later has the plan made again.
func (p *patron) prepare(ctx context.Context, view state.View) (balance int, ok bool) {
	if view.Policy != nil {
		return *cmp.Or(view.Opening, &view.Me.Balance), true
	}
	if view.Phase == game.Speaking && view.Plan == nil {
		p.Guard.AgeLimits()
	}
	if view.Phase == game.Serving {
		ctx = gameapi.Background(ctx) // customers who wait need the reads more
	}
	p.self.Go(func() { p.readLimits(ctx) })
	switch {
	case !view.HasRecipes(): // syncRecipes is reading them
	case view.Phase == game.Speaking:
		p.rereadRecipes(p.self.Within(view.PhaseCtx))
	case view.Plan == nil: // the turn's start was missed, so there is no time to wait
		p.self.Go(func() { p.rereadRecipes(ctx) })
	}
	balance, ok = p.openingBalance(ctx, view.Round)
	return balance, ok && p.Board.Await(ctx, state.View.HasRecipes)
}

func (p *patron) rereadRecipes(ctx context.Context) {
	if _, err := p.Game.Recipes(ctx); err != nil && ctx.Err() == nil {
		p.Log.Warn("recipes_not_synced", zap.Error(err))
	}
}

func (p *patron) readLimits(ctx context.Context) {
	p.Board.Await(ctx, state.View.HasRecipes) // a list of allowed names bans the others
	if _, err := p.Game.Limits(ctx); err != nil {
		p.Log.Debug("tools_not_listed", zap.Error(err)) // refusals will teach the same
	}
}

// syncRecipes reads the recipes as a life begins, and so once for each match.
func (p *patron) syncRecipes() {
	ctx, failures := p.self.Ctx, 0
	_, _ = agent.Retry(ctx, p.Base, func() ([]game.Recipe, error) { // it fails only when ctx ends
		recipes, err := p.Game.Recipes(ctx)
		if err == nil || ctx.Err() != nil {
			return recipes, err
		}
		if failures++; failures == 1 {
			p.Log.Warn("recipes_not_synced", zap.Error(err))
		}
		// The last match's may be the wrong ones, so they are tried only when the auction would be lost without.
		if failures >= readTries && p.Board.Moment().Phase == game.ClosedBid {
			p.Game.AssumeRecipes()
		}
		return nil, err
	})
}

// openingBalance is the balance to plan on. It is not ok if the round ends first.
func (p *patron) openingBalance(ctx context.Context, round int) (int, bool) {
	tries := 0
	balance, err := agent.Retry(ctx, p.Base, func() (int, error) {
		me, err := p.Game.Me(ctx)
		view := p.Board.View()
		switch tries++; {
		case err == nil && tries < stipendReads && awaitsStipend(view, me.Balance):
			return 0, errNoStipendYet
		case err == nil && view.MatchMarks().AccountWasReset(me):
			p.NewGame(round)
			<-ctx.Done() // the new match begins with a new round
			return 0, ctx.Err()
		case err == nil:
			if noMoneyHasMoved(view, me) {
				p.Planning.InRound(round, func(now *state.Planning) { now.Opening = &me.Balance })
			}
			return me.Balance, nil
		case tries >= readTries && ctx.Err() == nil:
			last := cmp.Or(view.Me.Balance, balanceAfterReset)
			p.Log.Warn("balance_not_read", zap.Int("planning_on", last), zap.Error(err))
			// If it may be from before a reset, budgets are held to what a reset leaves.
			if sameMatch := !view.Unsure && view.LastSummary != nil; !sameMatch && view.Opening == nil {
				p.Game.AssumeBalance(min(last, balanceAfterReset))
			}
			return last, nil
		}
		return 0, err
	})
	if opening := p.Board.View().Opening; opening != nil {
		balance = *opening
	}
	return balance, err == nil
}

func noMoneyHasMoved(view state.View, me game.Restaurant) bool {
	return view.Opening == nil && view.Phase.Before(game.Waiting) && len(view.Trades) == 0 && me.Inventory.Units() == 0
}

// awaitsStipend reports whether a turn that has just begun still shows the
// balance that the last one left.
func awaitsStipend(view state.View, balance int) bool {
	before := game.OpeningBalance
	if view.LastSummary != nil {
		before = view.LastSummary.Balance
	}
	return view.Phase == game.Speaking && view.Opening == nil && balance == before
}
