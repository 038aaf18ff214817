package server

import (
	"slices"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Audit is all that one client did and suffered, oldest first.
type Audit struct {
	Calls  []AuditedCall
	Faults []AuditedFault
	Turns  []rules.Tally // those that have stopped
}

// Instant places something in a match.
type Instant struct {
	At    time.Time
	Round int // counts turns from 1, through skips and resets
	Turn  int
	Phase game.Phase
}

// AuditedCall is a tool call that reached the game, even if its reply was lost.
type AuditedCall struct {
	Instant
	Tool    game.Tool
	Call    game.Call // nil if the arguments broke the schema
	Reply   string
	Refused bool
}

// AuditedFault is a fault, at the time when it struck or was armed.
type AuditedFault struct {
	Instant
	Fault Fault
	// Difference is what the fault put in force, if anything, and LastRound the
	// last turn that it may last for.
	Difference Difference
	LastRound  int
}

// Audit returns a client's record so far. It is empty without Config.Audit.
func (s *Server) Audit(id int) (audit Audit) {
	s.locked(func(time.Time) {
		if c := s.client(id); c != nil && s.config.Audit {
			audit = s.auditOf(c)
		}
	})
	return audit
}

func (s *Server) auditOf(c *client) Audit {
	if c.finalAudit != nil {
		return *c.finalAudit
	}
	return Audit{slices.Clone(c.audit.Calls), slices.Clone(c.audit.Faults), slices.Concat(c.audit.Turns, s.stoppedTurn(c.ID))}
}

// auditTurn files a stopped turn as late as it can, so that its tally counts
// the calls refused during stopped.
func (s *Server) auditTurn() {
	if s.config.Audit {
		for _, c := range s.clients {
			c.audit.Turns = append(c.audit.Turns, s.stoppedTurn(c.ID)...)
		}
	}
}

// stoppedTurn is the seat's tally if a turn has just stopped, and else nothing.
func (s *Server) stoppedTurn(id int) []rules.Tally {
	if s.game.Turn() == 0 || s.game.Phase() != game.Stopped {
		return nil
	}
	return slices.DeleteFunc(s.game.Tallies(), func(t rules.Tally) bool { return t.ID != id })
}

func (s *Server) instant(now time.Time) Instant {
	return Instant{At: now, Round: s.game.Round(), Turn: s.game.Turn(), Phase: s.game.Phase()}
}
