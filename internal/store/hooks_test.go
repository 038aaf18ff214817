package store

import (
	"context"
	"time"
)

// Hurry shortens a PostgreSQL lock's waits, so that a test need not sit them out.
func (l *Lock) Hurry(ping, orphan time.Duration) {
	advisory := l.lock.(*advisoryLock)
	advisory.pingTimeout, advisory.orphanAge = ping, orphan
}

// Exec runs SQL on the connection that the Store writes through.
func (s *Store) Exec(ctx context.Context, sql string) error {
	return s.apply(ctx, &change{Rows: []statement{{SQL: sql}}})
}
