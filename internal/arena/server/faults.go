package server

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/dice"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Fault is something that goes wrong between the game and a client. Every
// fault ends by itself. Times here are at the real game's speed.
type Fault string

// The faults.
const (
	DroppedStream  Fault = "dropped-stream"  // the stream ends, cleanly or not
	SilentStream   Fault = "silent-stream"   // it stays open but dead, until the client hangs up or 75 to 90 s pass
	Conflict       Fault = "conflict"        // it ends, and reconnecting gets 409 for 5 to 20 s
	CosmicRay      Fault = "cosmic-ray"      // raggio_cosmico, and then it ends
	MissedStart    Fault = "missed-start"    // the next game_started never comes
	EmptyStart     Fault = "empty-start"     // the next game_started has no turn id
	SkippedTurn    Fault = "skipped-turn"    // the next turn's id is one higher
	RepeatedEvent  Fault = "repeated-event"  // this turn's or this phase's event comes again
	Reset          Fault = "reset"           // the match starts again after this turn
	MissedReset    Fault = "missed-reset"    // the same, with no game_reset
	LostRequest    Fault = "lost-request"    // the next tool call gets 502 or 504, and has no effect
	LostReply      Fault = "lost-reply"      // the next tool call takes effect, and gets 502 or 504
	HungRequest    Fault = "hung-request"    // the next tool call hangs for 30 s, and has no effect
	HungReply      Fault = "hung-reply"      // the next tool call takes effect, and hangs for 30 s
	ThrottledReads Fault = "throttled-reads" // REST routes answer 429 for 2 to 8 s
	ThrottledCalls Fault = "throttled-calls" // tool calls get 429 for 2 to 8 s
	FailingReads   Fault = "failing-reads"   // REST routes answer 5xx for 2 to 10 s
	MalformedEvent Fault = "malformed-event" // a line that is not a valid event
	CutOffEvent    Fault = "cut-off-event"   // half a line, and then the stream breaks
	OversizedEvent Fault = "oversized-event" // a line of 5 MiB
	UnknownEvent   Fault = "unknown-event"   // an event of a type that nobody knows
	Flood          Fault = "flood"           // 2,000 message events at once
	LateMeals      Fault = "late-meals"      // rows of /meals come 300 ms after their events, for 30 to 180 s
)

const (
	silence         = 75 * time.Second
	longestHang     = 30 * time.Second
	reportedMealLag = 300 * time.Millisecond
	floodSize       = 2000
)

type faultKind struct {
	name   Fault
	chance float64 // of striking a client in a turn
	// A fault of the link acts at once, or lasts for between so many seconds, or both.
	strike  func(s *Server, c *client, now time.Time)
	seconds [2]int
	// Any other fault puts a Difference in force.
	draw func(*Server, dice.Dice) Difference
}

var faultKinds = slices.Concat(linkKinds, differenceKinds)

var linkKinds = []faultKind{
	{name: DroppedStream, chance: 0.4, strike: func(_ *Server, c *client, _ time.Time) { c.drop(dice.Pick(c.faults.dice, []ending{closed, broken})) }},
	{name: SilentStream, chance: 0.15, strike: (*Server).silence},
	{name: Conflict, chance: 0.2, seconds: [2]int{5, 20}, strike: func(_ *Server, c *client, _ time.Time) { c.drop(broken) }},
	{name: CosmicRay, chance: 0.2, strike: func(s *Server, c *client, _ time.Time) {
		c.write(s.line(game.CosmicRay{Reason: "raggio_cosmico"}))
		c.drop(closed)
	}},
	{name: MissedStart, chance: 0.2, strike: func(_ *Server, c *client, _ time.Time) { c.faults.nextStart = MissedStart }},
	{name: EmptyStart, chance: 0.2, strike: func(_ *Server, c *client, _ time.Time) { c.faults.nextStart = EmptyStart }},
	{name: SkippedTurn, chance: 0.15, strike: func(s *Server, _ *client, _ time.Time) { s.game.SkipTurnID() }},
	{name: RepeatedEvent, chance: 0.4, strike: (*Server).repeat},
	{name: Reset, chance: 0.04, strike: func(s *Server, _ *client, _ time.Time) { s.reset = Reset }},
	{name: MissedReset, chance: 0.06, strike: func(s *Server, _ *client, _ time.Time) { s.reset = MissedReset }},
	{name: LostRequest, chance: 0.4, strike: failNextCall(callFault{})},
	{name: LostReply, chance: 0.4, strike: failNextCall(callFault{happens: true})},
	{name: HungRequest, chance: 0.2, strike: failNextCall(callFault{hangs: true})},
	{name: HungReply, chance: 0.2, strike: failNextCall(callFault{happens: true, hangs: true})},
	{name: ThrottledReads, chance: 0.3, seconds: [2]int{2, 8}},
	{name: ThrottledCalls, chance: 0.3, seconds: [2]int{2, 8}},
	{name: FailingReads, chance: 0.3, seconds: [2]int{2, 10}},
	{name: MalformedEvent, chance: 0.4, strike: func(_ *Server, c *client, _ time.Time) { c.write(dice.Pick(c.faults.dice, malformedLines) + "\n") }},
	{name: CutOffEvent, chance: 0.2, strike: func(_ *Server, c *client, _ time.Time) {
		c.write(`{"type":"game_phase_changed","data":{"phase":"sto`)
		c.drop(broken)
	}},
	{name: OversizedEvent, chance: 0.05, strike: func(_ *Server, c *client, _ time.Time) { c.write(oversizedLine()) }},
	{name: UnknownEvent, chance: 0.3, strike: func(_ *Server, c *client, _ time.Time) { c.write(`{"type":"solar_wind","data":{"knots":9000}}` + "\n") }},
	{name: Flood, chance: 0.15, strike: func(s *Server, c *client, _ time.Time) {
		notice := game.Notice{Sender: "server", Text: "The restaurant: trickster has created a new market entry."}
		c.write(strings.Repeat(s.line(notice), floodSize))
	}},
	{name: LateMeals, chance: 0.5, seconds: [2]int{30, 180}},
}

var malformedLines = []string{
	`{"type":"client_spawned","data":{"clientName":`,
	`{"type":"game_started","data":{"turn_id":"soon"}}`,
	`{"type":"game_phase_changed","data":{"phase":7}}`,
	`{"type":"preparation_complete","data":[]}`,
	`<html><body>upstream connect error</body></html>`,
	"\x00\xff\xfe\x1b[2J",
	`[]`,
	`null`,
}

var oversizedLine = sync.OnceValue(func() string {
	return `{"type":"message","data":{"sender":"server","payload":"` + strings.Repeat("z", 5<<20) + `"}}` + "\n"
})

// AllFaults lists every fault.
func AllFaults() []Fault { return each(faultKinds, func(kind faultKind) Fault { return kind.name }) }

// LinkFaults lists the faults that leave what the server means unchanged.
func LinkFaults() []Fault { return AllFaults()[:len(linkKinds)] }

// ParseFaults reads the value of a --chaos flag: names, or "all".
func ParseFaults(names []string) ([]Fault, error) {
	var faults []Fault
	for _, name := range names {
		fault := Fault(strings.ToLower(strings.TrimSpace(name)))
		if fault == "all" {
			faults = append(faults, AllFaults()...)
			continue
		}
		if _, err := fault.lookUp(); err != nil {
			return nil, err
		}
		faults = append(faults, fault)
	}
	return faults, nil
}

func (f Fault) lookUp() (faultKind, error) {
	i := slices.IndexFunc(faultKinds, func(kind faultKind) bool { return kind.name == f })
	if i < 0 {
		names := each(faultKinds, func(kind faultKind) string { return string(kind.name) })
		return faultKind{}, fmt.Errorf("there is no fault named %q: choose all, or from %s", f, strings.Join(names, ", "))
	}
	return faultKinds[i], nil
}

func (s *Server) silence(c *client, now time.Time) {
	if c.stream != nil {
		c.stream.silentUntil = now.Add(s.pace.Scale(silence))
	}
}

func (s *Server) repeat(c *client, _ time.Time) {
	switch phase := s.game.Phase(); {
	case s.game.Turn() == 0:
	case phase == game.Speaking || c.faults.dice.Chance(0.3):
		c.write(s.line(game.GameStarted{Turn: s.game.Turn()}))
	default:
		c.write(s.line(game.PhaseChanged{Phase: phase}))
	}
}

func failNextCall(fault callFault) func(*Server, *client, time.Time) {
	return func(_ *Server, c *client, _ time.Time) { c.faults.nextCalls = append(c.faults.nextCalls, fault) }
}
