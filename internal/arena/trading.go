package arena

import (
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/players"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// marketInterval is how often a trading rival looks at the market and its
// messages, at the real game's speed.
const marketInterval = 10 * time.Second

// visitMarket lets a trader deal, now and at each interval until service is over.
func (m *Match) visitMarket(seat Guest, trader players.Trader, now time.Time) {
	self, _ := m.Game.Restaurant(seat.ID)
	trader.Trade(players.Market{
		Phase: m.Game.Phase(), Self: self, Restaurants: m.Game.Restaurants(),
		Entries: m.Game.OpenEntries(), Inbox: m.Game.Inbox(seat.ID),
		Do: func(call game.Call) bool { return m.do(seat, call, now) },
	})
	m.Game.After(marketInterval, func(now time.Time) { m.visitMarket(seat, trader, now) })
}

// openMarket starts the traders' visits, once every menu is set.
func (m *Match) openMarket(now time.Time) {
	for _, seat := range m.builtIn {
		if trader, ok := seat.Player.(players.Trader); ok {
			m.visitMarket(seat, trader, now)
		}
	}
}
