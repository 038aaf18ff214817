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
)

const (
	silence     = 75 * time.Second
	longestHang = 30 * time.Second
	floodSize   = 2000
)

type faultKind struct {
	name   Fault
	chance float64 // of striking a client in a turn
	strike func(s *Server, c *client, now time.Time)
}

var faultKinds = []faultKind{
	{DroppedStream, 0.4, func(_ *Server, c *client, _ time.Time) { c.drop(dice.Pick(c.trouble.dice, []ending{closed, broken})) }},
	{SilentStream, 0.15, (*Server).silence},
	{Conflict, 0.2, func(s *Server, c *client, now time.Time) {
		c.drop(broken)
		c.trouble.conflictUntil = s.lasting(c, now, 5, 20)
	}},
	{CosmicRay, 0.2, func(s *Server, c *client, _ time.Time) {
		c.write(s.line(game.CosmicRay{Reason: "raggio_cosmico"}))
		c.drop(closed)
	}},
	{MissedStart, 0.2, func(_ *Server, c *client, _ time.Time) { c.trouble.nextStart = MissedStart }},
	{EmptyStart, 0.2, func(_ *Server, c *client, _ time.Time) { c.trouble.nextStart = EmptyStart }},
	{SkippedTurn, 0.15, func(s *Server, _ *client, _ time.Time) { s.game.SkipTurnID() }},
	{RepeatedEvent, 0.4, (*Server).repeat},
	{Reset, 0.04, func(s *Server, _ *client, _ time.Time) { s.reset = Reset }},
	{MissedReset, 0.06, func(s *Server, _ *client, _ time.Time) { s.reset = MissedReset }},
	{LostRequest, 0.4, spoilNextCall(callFault{})},
	{LostReply, 0.4, spoilNextCall(callFault{happens: true})},
	{HungRequest, 0.2, spoilNextCall(callFault{hangs: true})},
	{HungReply, 0.2, spoilNextCall(callFault{happens: true, hangs: true})},
	{ThrottledReads, 0.3, func(s *Server, c *client, now time.Time) { c.trouble.readsThrottledUntil = s.lasting(c, now, 2, 8) }},
	{ThrottledCalls, 0.3, func(s *Server, c *client, now time.Time) { c.trouble.callsThrottledUntil = s.lasting(c, now, 2, 8) }},
	{FailingReads, 0.3, func(s *Server, c *client, now time.Time) { c.trouble.readsFailingUntil = s.lasting(c, now, 2, 10) }},
	{MalformedEvent, 0.4, func(_ *Server, c *client, _ time.Time) { c.write(dice.Pick(c.trouble.dice, malformedLines) + "\n") }},
	{CutOffEvent, 0.2, func(_ *Server, c *client, _ time.Time) {
		c.write(`{"type":"game_phase_changed","data":{"phase":"sto`)
		c.drop(broken)
	}},
	{OversizedEvent, 0.05, func(_ *Server, c *client, _ time.Time) { c.write(oversizedLine()) }},
	{UnknownEvent, 0.3, func(_ *Server, c *client, _ time.Time) { c.write(`{"type":"solar_wind","data":{"knots":9000}}` + "\n") }},
	{Flood, 0.15, func(s *Server, c *client, _ time.Time) {
		notice := game.Notice{Sender: "server", Text: "The restaurant: trickster has created a new market entry."}
		c.write(strings.Repeat(s.line(notice), floodSize))
	}},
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

// lasting is the end of a spell of so many seconds, at the real game's speed.
func (s *Server) lasting(c *client, now time.Time, shortest, longest int) time.Time {
	return now.Add(s.timing.Scale(time.Duration(c.trouble.dice.Roll(shortest, longest)) * time.Second))
}

func (s *Server) silence(c *client, now time.Time) {
	if c.stream != nil {
		c.stream.silentUntil = now.Add(s.timing.Scale(silence))
	}
}

func (s *Server) repeat(c *client, _ time.Time) {
	switch phase := s.game.Phase(); {
	case s.game.Turn() == 0:
	case phase == game.Speaking || c.trouble.dice.Chance(0.3):
		c.write(s.line(game.GameStarted{Turn: s.game.Turn()}))
	default:
		c.write(s.line(game.PhaseChanged{Phase: phase}))
	}
}

func spoilNextCall(fault callFault) func(*Server, *client, time.Time) {
	return func(_ *Server, c *client, _ time.Time) { c.trouble.nextCalls = append(c.trouble.nextCalls, fault) }
}
