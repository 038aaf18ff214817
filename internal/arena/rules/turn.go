package rules

import (
	"maps"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// stages is a turn: what happens, in order, as each phase begins.
var stages = map[game.Phase][]func(*Game){
	game.Speaking: {
		(*Game).numberTurn, (*Game).followScript, (*Game).clearTables, (*Game).fitMenus, (*Game).payStipends,
		(*Game).announceTurn, (*Game).announceScript,
	},
	game.ClosedBid: {(*Game).announcePhase},
	game.Waiting:   {(*Game).inspectBids, (*Game).settleAuction, (*Game).announcePhase},
	game.Serving:   {(*Game).inspectMenus, (*Game).takeStock, (*Game).sendCustomers, (*Game).announcePhase, (*Game).jumpThroughArrivals},
	game.Stopped: {
		(*Game).dismissCustomers, (*Game).expireEntries, (*Game).collectFines, (*Game).destroyStock,
		(*Game).noteBalances, (*Game).announcePhase,
	},
}

// Begin ends the current phase and starts the given one, which must be the
// next in game.Phases.
func (g *Game) Begin(phase game.Phase, now time.Time) {
	g.Advance(now)
	g.jumpToPhaseEnd()
	g.phase = phase
	for _, stage := range stages[phase] {
		stage(g)
	}
}

func (g *Game) numberTurn() {
	g.round++
	g.turn = g.nextTurn
	g.nextTurn++
	g.archive[g.turn] = &turnLog{meals: map[int][]*meal{}}
	maps.DeleteFunc(g.archive, func(turn int, _ *turnLog) bool { return g.TooOld(turn) })
}

func (g *Game) clearTables() {
	for _, r := range g.restaurants {
		r.open, r.bids, r.kitchen = false, nil, nil
	}
}

func (g *Game) payStipends() {
	for _, r := range g.restaurants {
		r.balance += g.terms.stipend
		r.tally = Tally{Opening: r.balance}
	}
}

func (g *Game) announceTurn() { g.tell(Everyone, game.GameStarted{Turn: g.turn}) }

func (g *Game) announcePhase() { g.tell(Everyone, game.PhaseChanged{Phase: g.phase}) }

func (g *Game) takeStock() {
	for _, r := range g.restaurants {
		r.reserve, r.uncooked, r.soldOut = r.stock.Clone(), map[string]int{}, false
		r.tally.Opened, r.tally.MenuSize = r.open, len(r.menu)
	}
}

func (g *Game) destroyStock() {
	for _, r := range g.restaurants {
		r.tally.Waste = r.stock.Units()
		r.stock = game.Stock{}
	}
}
