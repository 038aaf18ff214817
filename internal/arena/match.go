package arena

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/blog"
	"github.com/brigata-di-cucina/cucina/internal/arena/players"
	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Lengths is how long phases last.
type Lengths map[game.Phase]time.Duration

// Match is a game with its built-in players. It is not safe for concurrent use.
type Match struct {
	Game *rules.Game
	// World is the hidden truth, for baselines and tests. Players never see it.
	World *world.World

	builtIn []Guest // the seats that have a Player
	memory  memory
	clock   time.Time // of a match in memory
}

// NewMatch seats the guests and the rivals for a match in memory.
func NewMatch(setup Setup, guests ...Guest) (*Match, error) {
	return NewPacedMatch(setup, rules.Pace{Speed: 1}, guests...)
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
	if err := rules.CheckScript(w.Steps(), w.Catalogue); err != nil {
		return nil, fmt.Errorf("%s: %w", setup.World, err)
	}
	if err := rules.CheckScript(setup.Rulebook.Steps(), w.Catalogue); err != nil {
		return nil, fmt.Errorf("the contest: %w", err)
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
			m.builtIn = append(m.builtIn, guest)
		}
	}
	m.Game = rules.New(rules.Setup{
		World: w, Script: append(w.Script(), setup.Rulebook.Steps()...), Seats: seats,
		FirstTurn: cmp.Or(setup.FirstTurn, 1), Customers: setup.Customers, Pace: pace,
	})
	return m, nil
}

// PlayTurn plays a whole turn in memory, and returns every seat's tally, by id.
func (m *Match) PlayTurn() []rules.Tally {
	for _, phase := range game.Phases {
		m.Begin(phase, m.clock)
		m.tellListeners()
		m.clock = m.clock.Add(m.Game.Length(phase))
	}
	return m.Game.Tallies()
}

// tellListeners does for a match in memory what the stream and the blog do for a served one.
func (m *Match) tellListeners() {
	events, turn := m.Game.Events(), m.Game.Turn()
	for _, seat := range m.builtIn {
		listener, ok := seat.Player.(players.Listener)
		if !ok {
			continue
		}
		for _, delivery := range events {
			if notice, ok := delivery.Event.(game.Notice); ok && delivery.Reaches(seat.ID) {
				listener.Hear(turn, notice)
			}
		}
		for _, story := range m.News() {
			listener.Read(turn, story.Title, strings.Join(story.Paragraphs, "\n"))
		}
	}
}

// News is what the blog publishes as the phase in play begins.
func (m *Match) News() []blog.Story {
	if m.Game.Phase() != game.Stopped {
		return nil
	}
	return blog.News(m.World, m.Game.Round()+1)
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
	for _, seat := range m.builtIn {
		if policy, ok := seat.Player.(*players.Policy); ok {
			err = errors.Join(err, policy.Err())
		}
	}
	return err
}

// Close stops the processes of the players that have one.
func (m *Match) Close() {
	for _, seat := range m.builtIn {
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
	for _, seat := range m.builtIn {
		snapshot := m.memory.snapshot(m.Game, seat.ID)
		snapshot.Limits = m.limitsOf(seat)
		budget := snapshot.Balance // some built-in players spend more than the default share
		if seat.AuctionShare != nil {
			snapshot.MaxAuctionShare = *seat.AuctionShare
			budget = snapshot.Budget()
		}
		bids := seat.Player.Bids(snapshot)
		if !snapshot.Limits.IsZero() || seat.AuctionShare != nil {
			bids = snapshot.Limits.FitBids(bids, budget)
		}
		if len(bids) > 0 && m.do(seat, game.PlaceBids{Bids: bids}, now) {
			m.memory.offered[seat.ID] = bids
		}
	}
}

func (m *Match) collectMenus(now time.Time) {
	for _, seat := range m.builtIn {
		if meddler, ok := seat.Player.(players.Meddler); ok {
			self, _ := m.Game.Restaurant(seat.ID)
			for _, call := range meddler.Meddle(self, m.Game.Restaurants()) {
				m.do(seat, call, now)
			}
		}
		self, _ := m.Game.Restaurant(seat.ID)
		menu := seat.Player.Menu(self.Inventory)
		if limits := m.limitsOf(seat); !limits.IsZero() {
			menu = limits.PadMenu(limits.FitMenu(menu, m.World.Catalogue), m.World.Catalogue, self.Inventory)
		}
		if len(menu) > 0 && m.do(seat, game.SaveMenu{Items: menu}, now) {
			m.do(seat, game.SetOpen{Open: true}, now)
		}
	}
}

// limitsOf is the rules that a built-in player keeps to. Rivals keep to all. A
// guest is told those that refusals would teach it, and must hear of the others.
func (m *Match) limitsOf(seat Guest) game.Limits {
	refusing, all := m.Game.Limits()
	if seat.rival {
		return all
	}
	return refusing.Merge(seat.Limits)
}

// do reports whether the game took the call. A refusal shows in the tally.
func (m *Match) do(seat Guest, call game.Call, now time.Time) bool {
	_, err := m.Game.Do(seat.ID, call, now)
	return err == nil
}
