package pr

import (
	"context"
	"slices"

	"github.com/brigata-di-cucina/cucina/agents/internal/agent"
	"github.com/brigata-di-cucina/cucina/agents/internal/magazzini/trading"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
)

func (p *pr) lookForSurplus(view state.View) {
	settings := p.Settings.Get()
	if p.pitched || settings.Paused || view.Round != p.round || !settings.Flags.ProactiveOutreach || view.Phase != game.Waiting || !view.MenuFinal {
		return
	}
	p.pitched = true
	p.self.Go(func() {
		// Rivals' menus are this turn's only now. If the read fails, last turn's still stand.
		if rivals, err := p.Game.Restaurants(gameapi.Background(p.self.Within(view.PhaseCtx))); err == nil {
			view.Restaurants = rivals
		}
		lots := trading.NewDesk(view, settings).Pitches(maxPitches)
		p.self.Post(func() { p.pitch(view.Round, lots) })
	})
}

// pitch offers each lot to the rival who needs it most and has had no offer yet.
func (p *pr) pitch(round int, lots []trading.Lot) {
	offered := map[int]bool{}
	for _, lot := range lots {
		i := slices.IndexFunc(lot.NeededBy, func(id int) bool { return !offered[id] })
		if i < 0 {
			continue
		}
		offered[lot.NeededBy[i]] = true
		if rival := p.correspondent(lot.NeededBy[i]); rival != nil {
			agent.TrySend(rival.inbox, func(context.Context) { rival.pitch(round, lot.Trade) })
		}
	}
}
