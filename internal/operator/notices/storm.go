package notices

import (
	"fmt"
	"time"
)

// Of one event, burst notices in a stormWindow are sent one by one, and the rest as one at its end.
const (
	burst       = 3
	stormWindow = time.Minute
)

// storm counts one event's notices in the present window.
type storm struct {
	until      time.Time
	sent, held int
	latest     Notice // of those held
}

// tell queues a notice, or holds it back to be summed up. It never blocks.
func (w *watcher) tell(event Event, about turn, format string, args ...any) {
	notice, s := Notice{fmt.Sprintf(format, args...), event, about.match, about.number}, w.storms[event]
	if s == nil || s.held == 0 && time.Now().After(s.until) {
		s = &storm{until: time.Now().Add(w.span(stormWindow))}
		w.storms[event] = s
	}
	if s.sent < burst && s.held == 0 && len(w.outbox) < backlog {
		w.outbox <- notice
		s.sent++
	} else {
		s.held, s.latest = s.held+1, notice
	}
}

// sumUp sends one notice for each storm whose window has ended, or for all of them.
// A storm that goes on then has one notice in each window.
func (w *watcher) sumUp(all bool) {
	for _, s := range w.storms {
		if s.held == 0 || !all && time.Now().Before(s.until) || len(w.outbox) == backlog {
			continue
		}
		if s.held > 1 {
			s.latest.Text = fmt.Sprintf("%d more notices of this kind came close together. The latest: %s", s.held, s.latest.Text)
		}
		w.outbox <- s.latest
		*s = storm{until: time.Now().Add(w.span(stormWindow)), sent: burst}
	}
}

// span shortens a time to the game's speed, but not below what a chat can follow.
func (w *watcher) span(atRealSpeed time.Duration) time.Duration {
	return max(w.options.Settings.Get().Game.Scale(atRealSpeed), atRealSpeed/10)
}
