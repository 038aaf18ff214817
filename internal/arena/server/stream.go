package server

import (
	"io"
	"net/http"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// maxBacklog is how many lines may wait for a client before it is dropped.
const maxBacklog = 100_000

// stream is one open GET /events. The server's mutex guards it.
type stream struct {
	backlog []string
	ready   chan struct{}
	ending  ending
	// silentUntil, if set, is when a stream that has gone dead is given up on.
	silentUntil time.Time
}

type ending int

const (
	stillOpen ending = iota
	closed           // a clean end of the reply
	broken           // the connection is cut
)

func (s *Server) events(w http.ResponseWriter, r *http.Request, c *client) {
	st := &stream{ready: make(chan struct{}, 1)}
	var refusal *problem
	s.locked(func(now time.Time) {
		if _, refusal = s.ownRestaurant(r, c); refusal != nil {
			return
		}
		if c.stream != nil || c.faults.has(Conflict, now) {
			refusal = &problem{http.StatusConflict, "A stream is already open for this restaurant"}
			return
		}
		c.stream, c.inStep = st, c.inStep || r.Header.Get(lockstepHeader) != ""
		c.write("data: connected\n\n")
	})
	if refusal != nil {
		refusal.write(w)
		return
	}
	signal(s.wake)
	defer s.locked(func(time.Time) {
		if c.stream == st {
			c.stream = nil
			signal(s.wake)
		}
	})
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-cache")
	s.pump(w, r, c, st)
}

// pump writes a stream's lines as they come, until either side ends it.
func (s *Server) pump(w http.ResponseWriter, r *http.Request, c *client, st *stream) {
	heartbeat := time.NewTicker(s.pace.Scale(heartbeatPeriod))
	defer heartbeat.Stop()
	for {
		select {
		case <-r.Context().Done():
			return
		case <-heartbeat.C:
			s.locked(func(now time.Time) {
				if c.stream == st {
					s.beat(c, now)
				}
			})
		case <-st.ready:
			var lines []string
			var end ending
			s.locked(func(time.Time) { lines, end, st.backlog = st.backlog, st.ending, nil })
			for _, line := range lines {
				_, _ = io.WriteString(w, line)
			}
			if err := http.NewResponseController(w).Flush(); err != nil || end == closed {
				return
			}
			if end == broken {
				panic(http.ErrAbortHandler)
			}
		}
	}
}

func (s *Server) beat(c *client, now time.Time) {
	if until := c.stream.silentUntil; !until.IsZero() && !now.Before(until) {
		c.drop(broken)
	}
	s.announce(c, game.Heartbeat{UnixMilli: now.UnixMilli()})
}

// dispatch hands the game's new events to the streams that are open. As in the
// real game, a client that is not connected never hears of them.
func (s *Server) dispatch() {
	for _, delivery := range s.game.Events() {
		for _, c := range s.clients {
			if !delivery.Reaches(c.ID) {
				continue
			}
			if event, ok := c.faults.applyStartFault(delivery.Event); ok {
				s.announce(c, event)
			}
		}
	}
}

// line frames an event as the real server did: bare JSON, with no "data:".
func (s *Server) line(event game.Event) string {
	return s.frame(encode(eventJSON{Type: event.Type(), Data: event}))
}

// frame adds a blank line on even seeds, since nobody knows whether one followed.
func (s *Server) frame(line []byte) string {
	if s.config.Seed%2 == 0 {
		return string(line) + "\n"
	}
	return string(line)
}

func (c *client) write(text string) {
	switch st := c.stream; {
	case st == nil || !st.silentUntil.IsZero():
	case len(st.backlog) >= maxBacklog:
		c.drop(broken)
	default:
		st.backlog = append(st.backlog, text)
		signal(st.ready)
	}
}

// drop ends the client's stream, if it has one, after what is already queued.
func (c *client) drop(how ending) {
	if st := c.stream; st != nil {
		st.ending, c.stream = how, nil
		signal(st.ready)
	}
}
