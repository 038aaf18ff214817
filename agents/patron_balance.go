package agents

import (
	"context"
	"errors"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/state"
)

const (
	// balanceTries is how often the balance is asked for before an older one
	// will do. A bid on a smaller budget beats no bid.
	balanceTries = 3
	// stipendReads, with the pauses between them, give the stipend about three
	// seconds to arrive.
	stipendReads = 8
	// balanceAfterReset is what the first turn of a match has to spend.
	balanceAfterReset = game.OpeningBalance + game.Stipend
)

var errNoStipendYet = errors.New("the stipend is not in the balance yet")

// openingBalance is the balance to plan on.
func (p *patron) openingBalance(ctx context.Context, round int) (int, bool) {
	tries := 0
	balance, err := insist(ctx, p.member, func() (int, error) {
		me, err := p.Game.Me(ctx)
		if tries++; err == nil && tries < stipendReads && awaitsStipend(p.Board.View(), me.Balance) {
			return 0, errNoStipendYet
		}
		if err == nil {
			p.Board.Load(func(v *state.View) {
				if v.Round == round {
					noteOpening(v, me)
				}
			})
			return me.Balance, nil
		}
		if known := p.Board.View().Me.Balance; tries >= balanceTries && known > 0 && ctx.Err() == nil {
			p.log.Warn("balance_not_read", zap.Int("planning_on", known), zap.Error(err))
			p.Board.Load(allowForReset)
			return known, nil
		}
		return 0, err
	})
	if opening := p.Board.View().Opening; opening != nil {
		balance = *opening
	}
	return balance, err == nil
}

// noteOpening takes a balance for the turn's opening, if no money can have moved yet.
func noteOpening(v *state.View, me game.Restaurant) {
	if v.Opening == nil && v.Phase.Before(game.Waiting) && len(v.Trades) == 0 && me.Inventory.Units() == 0 {
		v.Opening = &me.Balance
	}
}

// allowForReset is for a balance that cannot be read. If the older one may be from
// before a reset, budgets are held to what a reset leaves, until the next reading.
func allowForReset(v *state.View) {
	if sameMatch := !v.Unsure && v.LastSummary != nil; !sameMatch && v.Opening == nil {
		v.Me.Balance = min(v.Me.Balance, balanceAfterReset)
	}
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
