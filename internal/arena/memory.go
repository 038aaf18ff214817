package arena

import (
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// memory is what a diligent scraper would have gathered from the public routes
// and the blog. The built-in players share it.
type memory struct {
	world    *world.World
	turns    []pastTurn
	facts    []game.Fact
	profiles map[string]game.Profile
	offered  map[int][]game.Bid // in the turn in play, by restaurant id
}

type pastTurn struct {
	public  strategy.TurnRecord
	offered map[int][]game.Bid
}

func newMemory(w *world.World) memory {
	return memory{world: w, profiles: w.Profiles(), offered: map[int][]game.Bid{}}
}

// remember files the turn that has just stopped, and the news of the next.
func (m *memory) remember(g *rules.Game) {
	turn := g.Turn()
	record := strategy.TurnRecord{Turn: turn, Restaurants: g.Restaurants(), Bids: g.BidHistory(turn), Meals: map[int][]game.Meal{}}
	for _, r := range record.Restaurants {
		record.Meals[r.ID] = g.Meals(turn, r.ID)
	}
	m.turns = append(m.turns, pastTurn{record, m.offered})
	m.turns = m.turns[max(0, len(m.turns)-strategy.Window):]
	m.offered = map[int][]game.Bid{}

	if m.world.Words { // its news is for players.Listener to read
		return
	}
	// A copy, since players may still hold the last snapshot.
	m.facts = slices.DeleteFunc(slices.Clone(m.facts), func(f game.Fact) bool { return f.Turn < m.turns[0].public.Turn })
	for _, fact := range m.world.News(g.Round() + 1) {
		fact.Turn = turn
		m.facts = append(m.facts, fact)
	}
}

func (m *memory) snapshot(g *rules.Game, id int) strategy.Snapshot {
	history := make([]strategy.TurnRecord, len(m.turns))
	for i, past := range m.turns {
		history[i] = past.public
		history[i].Offered = past.offered[id]
		if m.world.MealsHidden {
			history[i].Meals = map[int][]game.Meal{id: past.public.Meals[id]}
		}
	}
	self, _ := g.Restaurant(id)
	return strategy.Snapshot{
		Self: id, Turn: g.Turn(), Balance: self.Balance, MaxAuctionShare: auctionShare, Seed: m.world.Seed,
		Catalogue: m.world.Catalogue, History: history, Facts: m.facts, Profiles: m.profiles,
	}
}
