package control

import (
	"math"

	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// forecast is the profit expected of a turn like the latest, planned under these
// settings. It is nil until a turn has been planned. adaptive stands in for a
// policy of the operator's own, which only the game may ask for a plan.
func (m Match) forecast(turn int, settings config.Settings, lifted []string) *int {
	switch {
	case m.Snapshot == nil:
		return nil
	case settings.Paused:
		return new(0)
	}
	snapshot, name := *m.Snapshot, "adaptive"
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
