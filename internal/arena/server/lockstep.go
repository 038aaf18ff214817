package server

import (
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Lockstep ends a phase when every client has said that it is done. See
// rules.Pace for what it does to service.
type Lockstep struct {
	// Limit is the longest wait for a client that uses /lockstep. One that never
	// does, or that missed the last limit, gets the phase's usual length.
	Limit time.Duration
	// KeepPace lets no phase end before its usual length, for those who watch.
	KeepPace bool
}

// lockstepHeader is on every reply of a server in lockstep, so that a client
// learns of it without asking other servers for a route that they lack. A client
// that sends it as it opens its stream is waited for from the first phase.
const lockstepHeader = "X-Lockstep"

// lockstep answers with the phase in play. A POST also says that the client is
// done with the turn and phase that it names, so that a late one ends no other.
func (s *Server) lockstep(w http.ResponseWriter, r *http.Request, c *client) {
	namedTurn, err := strconv.Atoi(r.URL.Query().Get("turn_id"))
	namedPhase, saysDone := game.Phase(r.URL.Query().Get("phase")), r.Method == http.MethodPost
	if saysDone && (err != nil || !namedPhase.Known()) {
		(&problem{http.StatusBadRequest, fmt.Sprintf("turn_id must be an integer, and phase one of %v", game.Phases)}).write(w)
		return
	}
	var status int
	var reply any
	s.locked(func(time.Time) {
		turn, phase := s.game.Turn(), s.game.Phase()
		// The count of orders lets a client tell that it has heard of them all.
		status, reply, c.inStep = http.StatusOK, object{"turn_id": turn, "phase": phase, "orders": len(s.game.Meals(turn, c.ID))}, true
		if saysDone && (namedTurn != turn || namedPhase != phase) {
			status, reply = http.StatusConflict, problem{http.StatusConflict, fmt.Sprintf("The game is in turn %d, phase %s", turn, phase)}
		} else if saysDone {
			c.done = true
		}
	})
	signal(s.wake)
	writeJSON(w, status, encode(reply))
}

// phaseEnd is when the phase in play ends, as things stand.
func (s *Server) phaseEnd() time.Time {
	length, lockstep := s.game.Length(s.game.Phase()), s.config.Lockstep
	if lockstep == nil || s.game.Turn() == 0 { // after a reset there is no turn to be done with
		return s.began.Add(length)
	}
	var wait time.Duration
	for _, c := range s.clients {
		switch {
		case !c.done && c.inStep:
			wait = max(wait, lockstep.Limit)
		case !c.done || lockstep.KeepPace:
			wait = max(wait, length)
		}
	}
	return s.began.Add(wait)
}

// giveUpOnLaggards keeps a client that has died from holding up every later phase.
func (s *Server) giveUpOnLaggards() (warnings []error) {
	for _, c := range s.clients {
		if s.config.Lockstep != nil && c.inStep && !c.done && s.game.Turn() > 0 {
			c.inStep = false
			warnings = append(warnings, fmt.Errorf("%s was not done with %s in turn %d after %v, so the game went on",
				c.Title(), s.game.Phase(), s.game.Turn(), s.config.Lockstep.Limit))
		}
	}
	return warnings
}

func (s *Server) busy() (names []string) {
	for _, c := range s.clients {
		if s.config.Lockstep != nil && s.started && !s.over && !c.done {
			names = append(names, c.Title())
		}
	}
	return names
}
