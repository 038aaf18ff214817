package arena

import (
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// memory is what a diligent scraper would have gathered for each built-in
// player, from the public routes and the blog.
type memory struct {
	world     *world.World
	recent    []pastTurn
	histories map[int][]strategy.TurnRecord // by restaurant id
	facts     []game.Fact
	profiles  map[string]game.Profile
	offered   map[int][]game.Bid // in the turn in play, by restaurant id
}

type pastTurn struct {
	Turn        int                 `json:"turn"`
	Restaurants []game.Restaurant   `json:"restaurants"`
	Bids        []game.BidRecord    `json:"bids"`
	Meals       map[int][]game.Meal `json:"meals"`
	Offered     map[int][]game.Bid  `json:"offered"`
}

func newMemory(w *world.World) memory {
	return memory{world: w, histories: map[int][]strategy.TurnRecord{}, profiles: w.Profiles(), offered: map[int][]game.Bid{}}
}

// remember files the turn that has just stopped, and the news of the next.
func (m *memory) remember(g *rules.Game) {
	turn := g.Turn()
	m.add(pastTurn{turn, g.Restaurants(), g.BidHistory(turn), g.AllMeals(turn), m.offered})
	m.offered = map[int][]game.Bid{}

	if m.world.Words { // its news is for players.Listener to read
		return
	}
	// A copy, since players may still hold the last snapshot.
	m.facts = slices.DeleteFunc(slices.Clone(m.facts), func(f game.Fact) bool { return f.Turn < m.recent[0].Turn })
	for _, fact := range m.world.News(g.Round() + 1) {
		fact.Turn = turn
		m.facts = append(m.facts, fact)
	}
}

func (m *memory) add(past pastTurn) {
	m.recent = append(m.recent[max(0, len(m.recent)+1-strategy.Window):], past)
	for _, r := range past.Restaurants {
		record := strategy.TurnRecord{Turn: past.Turn, Restaurants: past.Restaurants, Bids: past.Bids, Meals: past.Meals, Offered: past.Offered[r.ID]}
		if m.world.MealsHidden {
			record.Meals = map[int][]game.Meal{r.ID: past.Meals[r.ID]}
		}
		m.histories[r.ID] = strategy.Trim(append(slices.Clip(m.histories[r.ID]), record), r.ID)
	}
}

func (m *memory) snapshot(g *rules.Game, id int) strategy.Snapshot {
	self, _ := g.Restaurant(id)
	return strategy.Snapshot{
		Self: id, Turn: g.Turn(), Balance: self.Balance, MaxAuctionShare: auctionShare, Seed: m.world.Seed,
		Catalogue: m.world.Catalogue, History: m.histories[id], Facts: m.facts, Profiles: m.profiles,
	}
}

// Saved is a match between two turns. It leaves out what built-in players and
// customers keep to themselves, so their habits start afresh.
type Saved struct {
	Game   rules.Saved `json:"game"`
	Recent []pastTurn  `json:"recent"`
	Facts  []game.Fact `json:"facts"`
}

// Save returns a match that is stopped.
func (m *Match) Save() Saved {
	return Saved{m.Game.Save(), slices.Clone(m.memory.recent), m.memory.facts}
}

// Restore makes a new match go on from a saved one with the same Setup.
func (m *Match) Restore(saved Saved) error {
	for _, past := range saved.Recent {
		m.memory.add(past)
	}
	m.memory.facts = saved.Facts
	return m.Game.Restore(saved.Game)
}
