package server

import (
	"fmt"
	"slices"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/dice"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// phaseOdds is where faults fall, by game.Phases: most where they hurt most.
var phaseOdds = []float64{2, 2, 2, 5, 1}

// strike is a seeded fault, waiting for its time.
type strike struct {
	at     time.Time
	client *client
	kind   faultKind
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

// Calm stops the seeded faults, and disarms those that wait for a call or a
// turn's start. A spell that has begun runs its course.
func (s *Server) Calm() {
	s.locked(func(time.Time) {
		s.calm, s.strikes = true, nil
		for _, c := range s.clients {
			c.trouble.nextCalls, c.trouble.nextStart = nil, ""
		}
	})
}

// planStrikes draws the faults of the phase that begins now. Each fault has
// its own stream, so choosing fewer leaves the times of the others as they were.
func (s *Server) planStrikes(now time.Time) {
	s.strikes = nil
	phase := s.game.Phase()
	for _, kind := range faultKinds {
		if s.calm || !slices.Contains(s.config.Faults, kind.name) {
			continue
		}
		for _, c := range s.clients {
			d := dice.For(s.config.Seed, "fault "+string(kind.name), s.game.Round(), c.ID)
			if d.Chance(kind.chance) && game.Phases[d.Weighted(phaseOdds)] == phase {
				delay := time.Duration(d.Float64() * float64(s.timing.phases[phase]))
				s.strikes = append(s.strikes, strike{now.Add(delay), c, kind})
			}
		}
	}
	slices.SortStableFunc(s.strikes, func(a, b strike) int { return a.at.Compare(b.at) })
}

func (s *Server) strikeWhatIsDue(now time.Time) {
	for len(s.strikes) > 0 && !s.strikes[0].at.After(now) {
		s.strike(s.strikes[0].client, s.strikes[0].kind, now)
		s.strikes = s.strikes[1:]
	}
}

func (s *Server) strike(c *client, kind faultKind, now time.Time) {
	kind.strike(s, c, now)
	if s.config.Audit {
		c.audit.Faults = append(c.audit.Faults, AuditedFault{s.instant(now), kind.name})
	}
}
