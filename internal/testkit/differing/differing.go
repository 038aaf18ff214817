// Package differing lists servers that each differ from the recorded game in one
// small way. The daemon must play every one in full, from the first turn.
package differing

import (
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Cases returns the servers by name, for a game at the given speed.
func Cases(speed float64) map[string][]server.Difference {
	const phase, order, dish = "game_phase_changed", "client_spawned", "preparation_complete"
	by := func(d time.Duration) time.Duration { return time.Duration(float64(d) / speed) }
	return map[string][]server.Difference{
		"cooking time as a float": {server.OddValue{Where: "/recipes", Field: "preparationTimeMs", Form: server.Floats}},
		"a recipe listed twice":   {server.OddValue{Where: "/recipes", Form: server.RepeatedRow}},
		"an empty servedDishId":   {server.OddValue{Where: "/meals", Field: "servedDishId", Form: server.OtherEmpty}},
		"an inventory as a list":  {server.OddValue{Where: "/restaurant", Field: "inventory", Form: server.OtherEmpty}},

		"a bid refused once":     {server.PassingRefusal{Tool: game.ToolClosedBid}},
		"phases announced early": {server.OddEvent{Type: phase, Change: server.Early, By: by(1500 * time.Millisecond)}},

		"a minimum bid":    {server.Limit{Limits: game.Limits{MinBid: 5}}},
		"a short menu":     {server.Limit{Limits: game.Limits{MaxMenuSize: 10}}},
		"a listed maximum": {server.Limit{Limits: game.Limits{MaxPrice: 150}, Wording: server.Listed}},
		"a full kitchen":   {server.Limit{Limits: game.Limits{MaxCooking: 3}}},

		"an auction called bidding": {server.OddEvent{Type: phase, Phase: game.ClosedBid, Change: server.Renamed, Name: "bidding"}},
		"each order twice":          {server.OddEvent{Type: order, Change: server.Doubled}},
		"orders after their rows":   {server.OddEvent{Type: order, Change: server.Late, By: by(25 * time.Second)}},
		"only heartbeats": {
			server.OddEvent{Type: phase, Change: server.Missing}, server.OddEvent{Type: order, Change: server.Missing},
			server.OddEvent{Type: dish, Change: server.Missing},
		},
	}
}
