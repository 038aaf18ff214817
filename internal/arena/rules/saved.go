package rules

import (
	"errors"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// lostTurnIDs is more ids of any kind than a turn can use.
const lostTurnIDs = 1_000_000

// Saved is a game between two turns. It is a part of the state file, whose keys must not change.
type Saved struct {
	Round    int `json:"round"`
	Turn     int `json:"turn"`
	NextTurn int `json:"next_turn"`
	LastID   ids `json:"last_id"`

	Restaurants   []savedRestaurant  `json:"restaurants"`
	Archive       map[int]savedTurn  `json:"archive"`
	Market        []game.MarketEntry `json:"market"`
	Balances      []TurnBalances     `json:"balances"`
	Announcements []Announcement     `json:"announcements"`
}

type savedRestaurant struct {
	Tally Tally     `json:"tally"`
	Menu  game.Menu `json:"menu"`
}

type savedTurn struct {
	Bids  []game.BidRecord    `json:"bids"`
	Meals map[int][]game.Meal `json:"meals"`
}

// Save returns a game that is stopped.
func (g *Game) Save() Saved {
	s := Saved{
		Round: g.round, Turn: g.turn, NextTurn: g.nextTurn, LastID: g.lastID,
		Archive: map[int]savedTurn{}, Market: g.Market(), Balances: g.Balances(), Announcements: g.Announcements(),
	}
	for i, tally := range g.Tallies() {
		s.Restaurants = append(s.Restaurants, savedRestaurant{tally, g.restaurants[i].menu})
	}
	for turn, log := range g.archive {
		s.Archive[turn] = savedTurn{log.bids, g.AllMeals(turn)}
	}
	return s
}

// Skipping returns the game to go on from if a crash cuts the given turn short.
// Clients have seen that turn, and would take its ids coming again for a new
// match. So it shows as stopped with nothing done, and its ids are never reused.
func (s Saved) Skipping(turn int) Saved {
	s.Turn, s.NextTurn = turn, turn+1
	s.LastID = ids{s.LastID.Bid + lostTurnIDs, s.LastID.Meal + lostTurnIDs, s.LastID.Preparation + lostTurnIDs, s.LastID.Message + lostTurnIDs}
	return s
}

// Restore makes a new game go on from a saved one.
func (g *Game) Restore(s Saved) error {
	if !slices.EqualFunc(s.Restaurants, g.restaurants, func(a savedRestaurant, b *restaurant) bool { return a.Tally.ID == b.ID }) {
		return errors.New("the saved game has other restaurants")
	}
	g.round, g.turn, g.nextTurn, g.lastID = s.Round, s.Turn, s.NextTurn, s.LastID
	g.market, g.balances, g.announcements = s.Market, s.Balances, s.Announcements
	g.announced = max(g.announced, g.turn)
	g.followScript()
	for i, saved := range s.Restaurants {
		r := g.restaurants[i]
		r.tally, r.balance, r.reputation, r.menu = saved.Tally, saved.Tally.Balance, saved.Tally.Reputation, saved.Menu
	}
	for turn, saved := range s.Archive {
		log := &turnLog{bids: saved.Bids, meals: map[int][]*meal{}}
		for id, meals := range saved.Meals {
			for _, row := range meals {
				log.meals[id] = append(log.meals[id], &meal{Meal: row})
			}
		}
		g.archive[turn] = log
	}
	return nil
}
