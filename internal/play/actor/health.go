package actor

import "time"

// Health is how an actor is doing.
type Health struct {
	Name     string
	Running  bool
	Depth    int           // messages waiting
	Delay    time.Duration // how long the latest message waited
	Busy     time.Duration // how long the current message has taken so far
	LastWork time.Time     // when it last finished a message
	Restarts int
	Shed     int // chatter dropped

	busySince time.Time
}

// Progressing reports whether the actor is running and not stuck on a message.
func (h Health) Progressing() bool { return h.Running && h.Busy < StallLimit/2 }

// Health reports how the actor is doing now.
func (a *Actor[Message]) Health() Health {
	a.mu.Lock()
	defer a.mu.Unlock()
	health := a.health
	health.Name, health.Depth = a.name, len(a.mail)+len(a.chatter)
	if a.current != nil {
		health.Busy = time.Since(health.busySince)
	}
	return health
}

func (a *Actor[Message]) note(change func(*Health)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	change(&a.health)
}

// begin takes over the letter that the last one failed on.
func (a *Actor[Message]) begin() (interrupted *letter[Message]) {
	a.mu.Lock()
	defer a.mu.Unlock()
	interrupted, a.current = a.current, nil
	return interrupted
}

func (a *Actor[Message]) pickUp(l *letter[Message]) {
	a.note(func(h *Health) {
		a.current, h.busySince, h.Delay = l, time.Now(), time.Since(l.posted)
	})
}

func (a *Actor[Message]) putDown(l *letter[Message]) {
	a.note(func(h *Health) {
		if a.current == l { // else this life was cut off, and has woken late
			a.current, h.LastWork = nil, time.Now()
		}
	})
}
