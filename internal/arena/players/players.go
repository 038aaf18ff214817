// Package players is the arena's built-in restaurants: the rivals, modelled on
// the teams of the real contest, and the baselines that can take our seat.
package players

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/arena/dice"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy"
	"github.com/brigata-di-cucina/cucina/strategy/policy"
)

// Player makes a seat's two decisions of each turn. The rules' own waiter does
// the cooking and serving.
type Player interface {
	// Bids is called first, with what the public routes have shown so far.
	Bids(strategy.Snapshot) []game.Bid
	// Menu is called next, with the stock won. An empty menu keeps the door shut.
	Menu(stock game.Stock) game.Menu
}

// Meddler is a Player that also trades or writes to its rivals.
type Meddler interface {
	// Meddle is called once the auction is settled, with the seat's own view
	// and everyone's, and returns tool calls to make.
	Meddle(self game.Restaurant, all []game.Restaurant) []game.Call
}

// Listener is a Player that hears and reads what a client would, in a match in
// memory. It is told the id of the turn in play.
type Listener interface {
	// Hear is called with each message event: the organisers' announcements, our
	// fines, auction results, and market notices that quote rivals' names. What is
	// announced as a turn starts is heard before that turn's Bids.
	Hear(turn int, notice game.Notice)
	// Read is called as a turn stops, with each news post about the next.
	Read(turn int, title, text string)
}

// Rival is a named member of the field.
type Rival struct {
	Name   string
	Player Player
}

// Usual stands, in a list of rivals, for as much of Field as fills the other seats.
const Usual = "usual"

// builtIn makes each rival that can be asked for by name.
var builtIn = map[string]func(seed uint64) Player{
	"champion": Champion, "ceiling": Ceiling, "wholesaler": wholesaler, "premium": premium, "climber": climber, "trader": newTrader,
	"trickster":    func(seed uint64) Player { return newTrickster(seed) },
	"small":        func(seed uint64) Player { return smallMenu(dice.For(seed, "small menu")) },
	"flat-climber": flatClimber,
	"idle":         func(uint64) Player { return Idle{} },
	"copycat":      func(uint64) Player { return imitator(1) },
	"undercutter":  func(uint64) Player { return imitator(undercut) },
}

// Names lists the policies, and then the built-in rivals.
func Names() []string { return append(strategy.Names(), slices.Sorted(maps.Keys(builtIn))...) }

// New returns a built-in rival, a policy or an exec: program. Nothing is
// started until the player is first asked to bid.
func New(name string, seed uint64) (Player, error) {
	err := policy.Check(name)
	if err == nil {
		return NewPolicy(name), nil
	}
	if build, ok := builtIn[name]; ok {
		return build(seed), nil
	}
	if strings.HasPrefix(name, "exec:") {
		return nil, err
	}
	return nil, &UnknownError{name, Names()}
}

// UnknownError is a name that no player has.
type UnknownError struct {
	Name    string
	Choices []string
}

func (e *UnknownError) Error() string {
	return fmt.Sprintf("there is no player named %q: choose from %s, or exec:COMMAND", e.Name, strings.Join(e.Choices, ", "))
}

var labelled = regexp.MustCompile(`^([\pL\pN_.-]+)=(.+)$`)

// SplitLabel reads LABEL=PLAYER. A player with no label is its own.
func SplitLabel(name string) (label, player string) {
	if parts := labelled.FindStringSubmatch(name); parts != nil {
		return parts[1], parts[2]
	}
	return name, name
}

// Named returns a rival for each name. If Usual is among them, Field fills
// what they leave of the seats. Repeated names are numbered.
func Named(names []string, seed uint64, seats int) ([]Rival, error) {
	var field []Rival
	for i, name := range names {
		if name == Usual {
			continue
		}
		label, name := SplitLabel(name)
		player, err := New(name, dice.For(seed, "rival", i).Uint64())
		if err != nil {
			return nil, err
		}
		field = append(field, Rival{label, player})
	}
	if slices.Contains(names, Usual) {
		field = append(field, Field(seed, max(0, seats-len(field)))...)
	}
	copies := map[string]int{}
	for i, rival := range field {
		if copies[rival.Name]++; copies[rival.Name] > 1 {
			field[i].Name = fmt.Sprintf("%s #%d", rival.Name, copies[rival.Name])
		}
	}
	return field, nil
}

// Field returns n rivals. A small field has the notable ones; a full one of 24
// adds small menus and idle seats in about the recorded proportions.
func Field(seed uint64, n int) []Rival {
	notable := []Rival{
		{"champion", Champion(seed)},
		{"trickster", newTrickster(seed)},
		{"wholesaler", wholesaler(seed)},
		{"premium", premium(seed)},
		{"classic", NewPolicy("classic")},
	}
	field := notable[:min(n, len(notable))]
	var small, idle int
	for len(field) < n {
		if (small+idle)%3 == 2 {
			idle++
			field = append(field, Rival{fmt.Sprintf("idle-%d", idle), Idle{}})
		} else {
			small++
			field = append(field, Rival{fmt.Sprintf("small-%d", small), smallMenu(dice.For(seed, "small menu", small))})
		}
	}
	return field
}

// Idle never bids and never opens.
type Idle struct{}

// Bids is always empty.
func (Idle) Bids(strategy.Snapshot) []game.Bid { return nil }

// Menu is always empty.
func (Idle) Menu(game.Stock) game.Menu { return nil }
