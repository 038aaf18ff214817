package agents

import (
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/trading"
)

// prSurplus is what can be offered to rivals this round.
type prSurplus struct {
	round int
	lots  []trading.Lot
}

func (p *pr) lookForSurplus(order directive) {
	// The directive's view is from before Magazzini listed anything, so the two
	// find the same surplus.
	settings, view := p.Settings.Get(), order.view
	if p.pitched || view.Round != p.round || !settings.Flags.ProactiveOutreach || view.Phase != game.Waiting || !view.MenuFinal {
		return
	}
	p.pitched = true
	p.self.Go(func() {
		// Rivals' menus are this turn's only now. If the read fails, last turn's still stand.
		if rivals, err := p.Game.Restaurants(gameapi.Background(order.ctx)); err == nil {
			view.Restaurants = rivals
		}
		p.self.Send(prSurplus{view.Round, trading.NewDesk(view, settings).Surplus(prMaxPitches)})
	})
}

// pitch offers each lot to the rival who needs it most and has had no offer yet.
func (p *pr) pitch(lots []trading.Lot) {
	offered := map[int]bool{}
	for _, lot := range lots {
		i := slices.IndexFunc(lot.NeededBy, func(id int) bool { return !offered[id] })
		if i < 0 {
			continue
		}
		offered[lot.NeededBy[i]] = true
		if rival := p.correspondent(lot.NeededBy[i]); rival != nil {
			post[any](rival.inbox, prPitch{p.round, lot.Trade})
		}
	}
}
