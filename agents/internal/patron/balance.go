package patron

import (
	"context"
	"errors"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/agents/internal/agent"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
)

const (
	// balanceTries is how often the balance is asked for before an older one
	// will do. A bid on a smaller budget beats no bid.
	balanceTries = 3
	// stipendReads, with the pauses between them, give the stipend about four
	// seconds to arrive.
	stipendReads = 8
	// balanceAfterReset is what the first turn of a match has to spend.
	balanceAfterReset = game.OpeningBalance + game.Stipend
)

var errNoStipendYet = errors.New("the stipend is not in the balance yet")

// openingBalance is the balance to plan on. It is not ok if the round ends first.
func (p *patron) openingBalance(ctx context.Context, round int) (int, bool) {
	tries := 0
	balance, err := agent.Retry(ctx, p.Base, func() (int, error) {
		me, err := p.Game.Me(ctx)
		view := p.Board.View()
		switch tries++; {
		case err == nil && tries < stipendReads && awaitsStipend(view, me.Balance):
			return 0, errNoStipendYet
		case err == nil && isNewGame(view.LastSummary, me):
			p.NewGame(round)
			<-ctx.Done() // the new match begins with a new round
			return 0, ctx.Err()
		case err == nil:
			if noMoneyHasMoved(view, me) {
				p.Planning.InRound(round, func(now *state.Planning) { now.Opening = &me.Balance })
			}
			return me.Balance, nil
		case tries >= balanceTries && view.Me.Balance > 0 && ctx.Err() == nil:
			p.Log.Warn("balance_not_read", zap.Int("planning_on", view.Me.Balance), zap.Error(err))
			// If it may be from before a reset, budgets are held to what a reset leaves.
			if sameMatch := !view.Unsure && view.LastSummary != nil; !sameMatch && view.Opening == nil {
				p.Game.CapBalance(balanceAfterReset)
			}
			return view.Me.Balance, nil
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

// isNewGame finds a reset that neither an event nor the turn's id gave away. Our
// account then holds nothing but stipends, which the last balance cannot have
// led to. That could be chance, so the menu must be gone too, or money lost.
func isNewGame(last *game.Summary, me game.Restaurant) bool {
	if last == nil || me.Inventory.Units() > 0 || me.Balance < game.OpeningBalance || (me.Balance-game.OpeningBalance)%game.Stipend != 0 {
		return false
	}
	gained := me.Balance - last.Balance
	return gained < 0 || gained%game.Stipend != 0 && len(me.Menu) == 0
}
