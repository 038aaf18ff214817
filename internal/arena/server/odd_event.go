package server

import (
	"slices"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// OddEvent changes how one type of event is announced. The game goes on as ever.
type OddEvent struct {
	Type   string     // such as "client_spawned"
	Phase  game.Phase // of game_phase_changed, to change only this one
	Change Change
	By     time.Duration // on the clock: how early or late the event, or its double, comes
	Name   string        // the new name: of the Phase if one is given, or else of the type
}

// Change is what happens to an event.
type Change string

// The changes.
const (
	Doubled Change = "doubled"
	Late    Change = "late"
	Early   Change = "early" // an order's event is early by holding back its row in /meals
	Missing Change = "missing"
	Renamed Change = "renamed"
)

func (o OddEvent) concerns(event game.Event) bool {
	changed, _ := event.(game.PhaseChanged)
	return o.Type == event.Type() && (o.Phase == "" || o.Phase == changed.Phase)
}

// announce sends a client an event of the game's, unless it was sent early.
func (s *Server) announce(c *client, event game.Event) {
	if i := slices.Index(c.sentEarly, event); i >= 0 {
		c.sentEarly = slices.Delete(c.sentEarly, i, i+1)
		return
	}
	s.send(c, event)
}

// send writes an event as the client's differences have it.
func (s *Server) send(c *client, event game.Event) {
	framed, delays := eventJSON{Type: event.Type(), Data: event}, []time.Duration{0}
	for _, odd := range differences[OddEvent](c) {
		switch {
		case !odd.concerns(event):
		case odd.Change == Missing:
			return
		case odd.Change == Doubled:
			delays = append(delays, delays[0]+odd.By)
		case odd.Change == Late:
			delays[0] += odd.By
		case odd.Change == Renamed && odd.Phase != "":
			framed.Data = game.PhaseChanged{Phase: game.Phase(odd.Name)}
		case odd.Change == Renamed:
			framed.Type = odd.Name
		}
	}
	line := s.frame(rewrite(encode(framed), event.Type(), differences[OddValue](c)))
	for _, delay := range delays {
		if delay == 0 {
			c.write(line)
		} else {
			s.schedule(time.Now().Add(delay), func(time.Time) { c.write(line) })
		}
	}
}

// sendEarly announces an event before it is due, if the client gets it early.
func (s *Server) sendEarly(c *client, due time.Time, event game.Event) {
	if by := c.earlyBy(event); by > 0 {
		s.schedule(due.Add(-by), func(time.Time) {
			s.send(c, event)
			c.sentEarly = append(c.sentEarly, event)
		})
	}
}

func (c *client) earlyBy(event game.Event) (by time.Duration) {
	for _, odd := range differences[OddEvent](c) {
		if odd.Change == Early && odd.concerns(event) {
			by = max(by, odd.By)
		}
	}
	return by
}

// sendNextPhaseEarly plans the next phase's event for the clients that get it early. The phase in play is over at end.
func (s *Server) sendNextPhaseEarly(end time.Time) {
	var event game.Event = game.GameStarted{Turn: s.game.NextTurn()}
	if next := slices.Index(game.Phases, s.game.Phase()) + 1; next < len(game.Phases) {
		event = game.PhaseChanged{Phase: game.Phases[next]}
	} else if s.reset != "" || s.game.Round() == s.config.Turns {
		return
	}
	for _, c := range s.clients {
		s.sendEarly(c, end, event)
	}
}
