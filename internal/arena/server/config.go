package server

import (
	"cmp"
	"fmt"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// The real server's habits, at its own speed.
const (
	heartbeatPeriod = 15 * time.Second
	usualRateLimit  = 5 // REST requests a second, and the most in a burst

	slowest, fastest = 0.01, 10_000
)

// Config describes a served match. Its zero value plays for ever at the real
// game's speed, with nobody outside.
type Config struct {
	arena.Setup
	Clients []Client
	Turns   int // to play in all, across resets; 0 for no end

	// Speed divides every time of the real game: phases, cooking, patience,
	// heartbeats, faults, and the gap between REST requests. 0 means 1.
	Speed float64
	// Phases overrides the lengths of some phases. Speed does not apply to them.
	Phases arena.Lengths
	// MealLag is how long after its event a /meals row appears. Speed does not
	// apply to it.
	MealLag time.Duration
	// NoRateLimit spares REST requests the 429.
	NoRateLimit bool
	// WaitForClients holds the first turn until every client's stream is open.
	WaitForClients bool
	Lockstep       *Lockstep // nil to play by the clock
	Resume         *Saved    // a match to go on from

	// Faults strike at times drawn from the seed.
	Faults []Fault
	// Differences hold from the start. See Server.Differ for one that ends.
	Differences []Difference
	// Audit keeps every client's calls, faults and tallies for Server.Audit.
	Audit bool

	// OnPhase is called as each phase begins, and OnTurn as each turn stops,
	// with every seat's tally, richest first. They run on Play's goroutine, and
	// may call the Server.
	OnPhase func(turn int, phase game.Phase)
	OnTurn  func(standings []rules.Tally)
	// OnWaiting is called in the same way before the start, whenever others are missing,
	// and OnWarning when a rival's policy fails or a client misses the lockstep's limit.
	OnWaiting func(missing []string)
	OnWarning func(error)
}

// Client is a seat that is played from outside.
type Client struct {
	ID   int    `json:"id"`
	Key  string `json:"key"`
	Name string `json:"name,omitempty"`
}

// Title is the name that the game shows for the client.
func (c Client) Title() string { return cmp.Or(c.Name, fmt.Sprintf("Restaurant %d", c.ID)) }

func (c Config) validate() error {
	switch {
	case c.Speed != 0 && !(c.Speed >= slowest && c.Speed <= fastest): // written so as to refuse NaN
		return fmt.Errorf("the speed must be from %v to %v, not %v", slowest, fastest, c.Speed)
	case c.Turns < 0:
		return fmt.Errorf("the number of turns cannot be negative, as %d is", c.Turns)
	case c.Lockstep != nil && c.Lockstep.Limit <= 0:
		return fmt.Errorf("the limit of the lockstep must be above 0, not %v", c.Lockstep.Limit)
	case c.MealLag < 0:
		return fmt.Errorf("the lag of /meals cannot be negative, as %v is", c.MealLag)
	}
	for phase, length := range c.Phases {
		if !phase.Known() || length <= 0 {
			return fmt.Errorf("phase %q cannot last %v: name one of %v, with a positive length", phase, length, game.Phases)
		}
	}
	keys := map[string]bool{}
	for _, client := range c.Clients {
		if client.Key == "" || keys[client.Key] {
			return fmt.Errorf("client %d needs a key of its own", client.ID)
		}
		keys[client.Key] = true
	}
	for _, fault := range c.Faults {
		if _, err := fault.lookUp(); err != nil {
			return err
		}
	}
	return nil
}

func (c Config) pace() rules.Pace {
	return rules.Pace{Speed: cmp.Or(c.Speed, 1), Phases: c.Phases, Lockstep: c.Lockstep != nil}
}
