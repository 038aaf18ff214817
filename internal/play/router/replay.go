package router

import (
	"hash/maphash"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

const (
	// replayWindow is how soon after a connection an event may be an old one.
	replayWindow = 250 * time.Millisecond
	// maxRemembered is several turns of events.
	maxRemembered = 2048
)

var eventSeed = maphash.MakeSeed()

// replay knows the events that a server sends again to a client that reconnects.
// Believing them would begin old turns and cook old orders.
type replay struct {
	connectedAt  time.Time
	heard, older map[uint64]time.Time // when each last came, by its hash
}

// repeats takes note of an event, and reports whether it came before this connection too.
func (r *replay) repeats(event game.Event) bool {
	if _, ok := event.(game.Heartbeat); ok {
		return false
	}
	key := maphash.Comparable(eventSeed, event)
	last, heard := r.heard[key]
	if !heard {
		last, heard = r.older[key]
	}
	if heard && last.Before(r.connectedAt) && time.Since(r.connectedAt) < replayWindow {
		return true
	}
	if r.heard == nil || len(r.heard) == maxRemembered {
		r.heard, r.older = map[uint64]time.Time{}, r.heard
	}
	r.heard[key] = time.Now()
	return false
}
