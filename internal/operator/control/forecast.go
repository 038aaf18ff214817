package control

import (
	"math"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// FirstTurn is what a policy knows as a match begins.
func FirstTurn(settings config.Settings, catalogue *game.Catalogue) strategy.Snapshot {
	return strategy.Snapshot{
		Self: max(settings.Game.TeamID, 1), Turn: 1, Seed: uint64(settings.Game.TeamID), Balance: game.OpeningBalance + game.Stipend,
		MaxAuctionShare: settings.Limits.AuctionShare, Limits: settings.Bounds, Catalogue: catalogue,
	}
}

// forecast is the profit expected, under these settings, of a turn like the latest
// that was planned, or of a first turn before the match. Otherwise it is nil. adaptive
// stands in for a policy of the operator's own, which only the game may ask for a plan.
func (m Match) forecast(turn int, settings config.Settings, lifted []string) *int {
	snapshot, name := FirstTurn(settings, m.Catalogue), "adaptive"
	if m.Snapshot != nil {
		snapshot = *m.Snapshot
	} else if m.Turn > 1 || len(m.Catalogue.Recipes()) == 0 {
		return nil
	}
	if settings.Paused {
		return new(0)
	}
	snapshot.Limits, snapshot.MaxAuctionShare = m.LimitsUnder(turn, settings.Bounds, lifted), settings.Limits.AuctionShare
	if settings.Strategy == "classic" {
		name = settings.Strategy
	}
	policy, err := strategy.Fit(name, snapshot)
	if err != nil {
		return nil
	}
	return new(int(math.Round(policy.Plan().Forecast.Profit())))
}
