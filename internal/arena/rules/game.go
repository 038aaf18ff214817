// Package rules is the game itself: turns, the auction, the market and
// service. It does no I/O and reads no clock. Time comes in as an argument,
// chance comes from the world's seed, and events go out through a list.
package rules

import (
	"cmp"
	"slices"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

const fullReputation = 100

// Setup is what a game is played with.
type Setup struct {
	World     *world.World
	Script    []world.Step // the organisers' rules and announcements, in any order
	Seats     []Seat
	FirstTurn int // the first turn's id
	Customers int // in each turn; 0 leaves it to the world
	Pace      Pace
}

// Seat is a place in the game.
type Seat struct {
	ID   int
	Name string
	// Waiter has the rules cook and serve for the seat. Without one, the seat
	// gets events and does its own service.
	Waiter bool
	// Listens has events made for a seat with a Waiter too.
	Listens bool
}

// Game is the whole state of play. It is not safe for concurrent use.
type Game struct {
	setup        Setup
	catalogue    *game.Catalogue
	restaurants  []*restaurant // by id
	hasListeners bool          // whether any seat gets events

	now      time.Time
	round    int
	turn     int
	nextTurn int
	phase    game.Phase

	script        []world.Step // by turn
	terms         terms
	announced     int // the last turn whose script has been announced
	announcements []Announcement

	archive  map[int]*turnLog // by turn id, as far back as the history window
	market   []game.MarketEntry
	balances []TurnBalances
	agenda   Agenda
	stoves   Agenda // the clients' cooking, in lockstep
	paused   bool
	outbox   []Delivery
	lastID   ids
}

type ids struct {
	Bid         int `json:"bid"`
	Meal        int `json:"meal"`
	Preparation int `json:"preparation"`
	Message     int `json:"message"`
}

type restaurant struct {
	Seat
	balance    int
	reputation int
	open       bool
	stock      game.Stock
	menu       game.Menu // replaced whole, so views may share it
	bids       []game.Bid
	kitchen    []*Preparation
	waiting    []*meal              // oldest first
	inbox      []game.DirectMessage // of a seat with a Waiter

	tally    Tally
	breaches []*Breach      // to be fined in this turn, by position in terms.limits
	soldOut  bool           // in lockstep: the reserve covers no dish of the menu
	reserve  game.Stock     // what would be left had every safe order been cooked
	uncooked map[string]int // by dish: orders less preparations
}

type turnLog struct {
	bids  []game.BidRecord
	meals map[int][]*meal // by restaurant id
}

// Delivery is an event on its way to a seat.
type Delivery struct {
	To    int // a restaurant id, or Everyone
	Event game.Event
}

// Reaches reports whether the event is for a restaurant.
func (d Delivery) Reaches(id int) bool { return d.To == Everyone || d.To == id }

// Everyone addresses a Delivery to all seats.
const Everyone = 0

// New sets a game up, stopped, before its first turn.
func New(setup Setup) *Game {
	g := &Game{setup: setup, catalogue: setup.World.Catalogue, script: sortedByTurn(setup.Script)}
	for _, seat := range setup.Seats {
		g.restaurants = append(g.restaurants, &restaurant{Seat: seat})
		g.hasListeners = g.hasListeners || !seat.Waiter || seat.Listens
	}
	slices.SortFunc(g.restaurants, func(a, b *restaurant) int { return cmp.Compare(a.ID, b.ID) })
	g.clear(setup.FirstTurn)
	return g
}

// Reset starts a new match, from turn 1 and the opening balances.
func (g *Game) Reset() {
	g.clear(1)
	g.tell(Everyone, game.GameReset{})
}

func (g *Game) clear(firstTurn int) {
	g.turn, g.nextTurn, g.phase = 0, firstTurn, game.Stopped
	g.terms, g.announced, g.announcements = termsAt(g.script, 0), firstTurn-1, nil
	g.archive, g.market, g.balances = map[int]*turnLog{}, nil, nil
	for _, r := range g.restaurants {
		*r = restaurant{Seat: r.Seat, balance: game.OpeningBalance, reputation: fullReputation, stock: game.Stock{}}
	}
}

// SkipTurnID leaves out the id that the next turn would have had.
func (g *Game) SkipTurnID() { g.nextTurn++ }

// Events hands over the events since the last call, in order.
func (g *Game) Events() []Delivery {
	events := g.outbox
	g.outbox = nil
	return events
}

func (g *Game) tell(to int, event game.Event) {
	if g.hasListeners {
		g.outbox = append(g.outbox, Delivery{to, event})
	}
}

func (g *Game) broadcast(text string) { g.tell(Everyone, notice(text)) }

func notice(text string) game.Notice { return game.Notice{Sender: "server", Text: text} }

func (g *Game) restaurant(id int) *restaurant {
	i, ok := slices.BinarySearchFunc(g.restaurants, id, func(r *restaurant, id int) int { return cmp.Compare(r.ID, id) })
	if !ok {
		return nil
	}
	return g.restaurants[i]
}

func next(id *int) int {
	*id++
	return *id
}
