package arena

import (
	"cmp"
	"errors"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/players"
	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Lengths is how long each phase lasts.
type Lengths map[game.Phase]time.Duration

// RealLengths returns the real game's typical lengths.
func RealLengths() Lengths {
	return Lengths{
		game.Speaking: 60 * time.Second, game.ClosedBid: 70 * time.Second, game.Waiting: 50 * time.Second,
		game.Serving: 180 * time.Second, game.Stopped: 120 * time.Second,
	}
}

// Pace has customers arrive in the first half of serving, as the real ones did.
func (l Lengths) Pace(speed float64) rules.Pace {
	return rules.Pace{Speed: speed, Arrivals: l[game.Serving] / 2}
}

// Match is a game with its built-in players. It is not safe for concurrent use.
type Match struct {
	Game *rules.Game
	// World is the hidden truth, for baselines and tests. Players never see it.
	World *world.World

	house  []Guest // the seats that have a Player
	memory memory
	clock  time.Time // of a match in memory
}

// NewMatch seats the guests and the rivals for a match in memory.
func NewMatch(setup Setup, guests ...Guest) (*Match, error) {
	return NewPacedMatch(setup, RealLengths().Pace(1), guests...)
}

// NewPacedMatch is NewMatch for a caller who keeps the time, and calls Begin.
func NewPacedMatch(setup Setup, pace rules.Pace, guests ...Guest) (*Match, error) {
	if err := setup.validate(); err != nil {
		return nil, err
	}
	w, err := setup.world()
	if err != nil {
		return nil, err
	}
	everyone, err := setup.seat(w, guests)
	if err != nil {
		return nil, err
	}
	m := &Match{World: w, memory: newMemory(w), clock: time.Unix(0, 0)}
	var seats []rules.Seat
	for _, guest := range everyone {
		seats = append(seats, guest.seat())
		if guest.Player != nil {
			m.house = append(m.house, guest)
		}
	}
	m.Game = rules.New(rules.Setup{World: w, Seats: seats, FirstTurn: cmp.Or(setup.FirstTurn, 1), Customers: setup.Customers, Pace: pace})
	return m, nil
}

// PlayTurn plays a whole turn in memory, and returns every seat's tally, by id.
func (m *Match) PlayTurn() []rules.Tally {
	lengths := RealLengths()
	for _, phase := range game.Phases {
		m.Begin(phase, m.clock)
		m.clock = m.clock.Add(lengths[phase])
	}
	return m.Game.Tallies()
}

// Conditions is the truth about the turn in play, for an oracle to be told.
func (m *Match) Conditions() world.Conditions { return m.World.Conditions(m.Game.Round()) }

// Begin starts a phase, and lets the built-in players act in it at once.
func (m *Match) Begin(phase game.Phase, now time.Time) {
	m.Game.Begin(phase, now)
	switch phase {
	case game.ClosedBid:
		m.collectBids(now)
	case game.Waiting:
		m.collectMenus(now)
		m.openMarket(now)
	case game.Stopped:
		m.memory.remember(m.Game)
	}
}

// Err is the faults of the policies in the turn in play.
func (m *Match) Err() (err error) {
	for _, seat := range m.house {
		if policy, ok := seat.Player.(*players.Policy); ok {
			err = errors.Join(err, policy.Err())
		}
	}
	return err
}

// Close stops the processes of the players that have one.
func (m *Match) Close() {
	for _, seat := range m.house {
		if policy, ok := seat.Player.(*players.Policy); ok {
			policy.Close()
		}
	}
}

// Reset starts the match again, between turns.
func (m *Match) Reset() {
	m.Close()
	m.Game.Reset()
	m.memory = newMemory(m.World)
}

func (m *Match) collectBids(now time.Time) {
	for _, seat := range m.house {
		bids := seat.Player.Bids(m.memory.snapshot(m.Game, seat.ID))
		if len(bids) > 0 && m.do(seat, game.PlaceBids{Bids: bids}, now) {
			m.memory.offered[seat.ID] = bids
		}
	}
}

func (m *Match) collectMenus(now time.Time) {
	for _, seat := range m.house {
		if meddler, ok := seat.Player.(players.Meddler); ok {
			self, _ := m.Game.Restaurant(seat.ID)
			for _, call := range meddler.Meddle(self, m.Game.Restaurants()) {
				m.do(seat, call, now)
			}
		}
		self, _ := m.Game.Restaurant(seat.ID)
		if menu := seat.Player.Menu(self.Inventory); len(menu) > 0 && m.do(seat, game.SaveMenu{Items: menu}, now) {
			m.do(seat, game.SetOpen{Open: true}, now)
		}
	}
}

// do reports whether the game took the call. A refusal shows in the tally.
func (m *Match) do(seat Guest, call game.Call, now time.Time) bool {
	_, err := m.Game.Do(seat.ID, call, now)
	return err == nil
}
