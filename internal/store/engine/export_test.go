package engine

import "time"

// Hurry shortens a PostgreSQL lock's waits, so that a test need not sit them out.
func (l *Lock) Hurry(ping, orphan time.Duration) {
	advisory := l.lock.(*advisoryLock)
	advisory.pingTimeout, advisory.orphanAge = ping, orphan
}
