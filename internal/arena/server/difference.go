package server

import (
	"slices"
	"time"
)

// Difference is one way in which the server departs from the recorded game.
// Unlike a fault of the link, it holds until it is lifted.
// It is an OddValue, a PassingRefusal, a RefusalShape, a Limit or an OddEvent.
type Difference interface{ isDifference() }

func (OddValue) isDifference()       {}
func (PassingRefusal) isDifference() {}
func (RefusalShape) isDifference()   {}
func (Limit) isDifference()          {}
func (OddEvent) isDifference()       {}

// inForce is a difference that applies to one client.
type inForce struct {
	Difference
	lastRound int // of one that was drawn from the seed; 0 for no end
	refused   int // calls so far, for a PassingRefusal
}

// Differ puts a difference in force for every client, until lift is called.
func (s *Server) Differ(difference Difference) (lift func()) {
	var added []*inForce
	s.locked(func(time.Time) {
		for _, c := range s.clients {
			added = append(added, &inForce{Difference: difference})
			c.differences = append(c.differences, added[len(added)-1])
		}
	})
	return func() {
		s.locked(func(time.Time) { s.lift(func(d *inForce) bool { return slices.Contains(added, d) }) })
	}
}

func (s *Server) lift(over func(*inForce) bool) {
	for _, c := range s.clients {
		c.differences = slices.DeleteFunc(c.differences, over)
	}
}

// differences lists those of one kind that apply to a client.
func differences[D Difference](c *client) (found []D) {
	for _, d := range c.differences {
		if d, ok := d.Difference.(D); ok {
			found = append(found, d)
		}
	}
	return found
}
