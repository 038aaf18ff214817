package server

import (
	"fmt"
	"slices"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/dice"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// phaseOdds weighs the phases of game.Phases as the time for a fault. Serving, where one costs most, gets most.
var phaseOdds = []float64{2, 2, 2, 5, 1}

// schedule plans a seeded fault, or an event that is sent early or late.
func (s *Server) schedule(at time.Time, do func(at time.Time)) {
	s.tasks.Add(at, do)
	signal(s.wake)
}

// Inject makes a fault strike a client now, whatever Config.Faults says.
func (s *Server) Inject(id int, fault Fault) error {
	kind, err := fault.lookUp()
	if err != nil {
		return err
	}
	c := s.client(id)
	if c == nil {
		return fmt.Errorf("restaurant %d is not an outside client", id)
	}
	s.locked(func(now time.Time) { s.strike(c, kind, now) })
	return nil
}

// Calm stops the seeded faults, lifts their differences, and disarms those that
// wait for a call or a turn's start. One that has begun lasts until its end.
func (s *Server) Calm() {
	s.locked(func(time.Time) {
		s.calm = true
		s.lift(func(d *inForce) bool { return d.lastRound > 0 })
		for _, c := range s.clients {
			c.faults.nextCalls, c.faults.nextStart = nil, ""
		}
	})
}

// planStrikes draws the faults of the phase that begins now. Each fault has
// its own stream, so choosing fewer leaves the times of the others as they were.
func (s *Server) planStrikes(now time.Time) {
	phase := s.game.Phase()
	for _, kind := range linkKinds {
		if s.calm || !slices.Contains(s.config.Faults, kind.name) {
			continue
		}
		for _, c := range s.clients {
			d := dice.For(s.config.Seed, "fault "+string(kind.name), s.game.Round(), c.ID)
			if d.Chance(kind.chance) && game.Phases[d.Weighted(phaseOdds)] == phase {
				delay := time.Duration(d.Float64() * float64(s.game.Length(phase)))
				s.schedule(now.Add(delay), func(now time.Time) {
					if !s.calm {
						s.strike(c, kind, now)
					}
				})
			}
		}
	}
}

func (s *Server) strike(c *client, kind faultKind, now time.Time) {
	if kind.draw != nil {
		s.differ(c, kind, c.faults.dice, now)
		return
	}
	if kind.strike != nil {
		kind.strike(s, c, now)
	}
	if shortest, longest := kind.seconds[0], kind.seconds[1]; longest > 0 {
		c.faults.until[kind.name] = now.Add(s.pace.Scale(time.Duration(c.faults.dice.Roll(shortest, longest)) * time.Second))
	}
	if s.config.Audit {
		c.audit.Faults = append(c.audit.Faults, AuditedFault{Instant: s.instant(now), Fault: kind.name})
	}
}
