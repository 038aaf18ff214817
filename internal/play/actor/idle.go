package actor

import "sync/atomic"

// workCount counts an actor's messages and tasks. Both figures only rise.
type workCount struct{ begun, ended atomic.Int64 }

func (a *Actor[Message]) workCount() *workCount { return &a.count }

// Idle reports whether there was an instant at which none of the actors had a
// message waiting or in hand, or a task under way.
//
// Work may pass from one actor to another while they are looked at. Reading every
// end before any beginning makes sure that such work is seen.
func Idle(actors ...Supervised) bool {
	var open int64
	for _, a := range actors {
		open -= a.workCount().ended.Load()
	}
	for _, a := range actors {
		open += a.workCount().begun.Load()
	}
	return open == 0
}
