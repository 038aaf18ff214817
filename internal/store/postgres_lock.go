package store

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	// pingTimeout is how long a silent connection is trusted. It leaves the
	// holder time to connect again before orphanAge lets a standby in.
	pingTimeout = 2 * time.Second
	// orphanAge is the silence after which the server ends the lock's session.
	orphanAge = 8 * time.Second
)

// beginLock starts the transaction that holds the lock. The first setting makes
// the lock a lease, which each ping renews; the second exists from PostgreSQL 17.
const beginLock = `BEGIN ISOLATION LEVEL READ COMMITTED;
	SET LOCAL idle_in_transaction_session_timeout = %d;
	SELECT set_config(name, '0', true) FROM pg_settings WHERE name = 'transaction_timeout'`

func (e *postgresDialect) gameLock(key int64) gameLock {
	return &advisoryLock{config: e.config, key: key, pingTimeout: pingTimeout, orphanAge: orphanAge}
}

// advisoryLock is held by an open transaction on a connection of its own. A
// pooler such as PgBouncer keeps a transaction on one server session, where it
// would hand a session's lock to the next client.
type advisoryLock struct {
	config                 *pgx.ConnConfig
	key                    int64
	pingTimeout, orphanAge time.Duration

	conn   *pgx.Conn
	held   bool
	holder transactionID // ours that last held the lock
}

// transactionID tells a transaction from any later one in the same server process.
type transactionID struct {
	pid     int
	started time.Time
}

func (l *advisoryLock) try(ctx context.Context) (bool, error) {
	if l.held {
		ping, cancel := context.WithTimeout(ctx, l.pingTimeout)
		defer cancel()
		if l.conn.Ping(ping) == nil {
			return true, nil
		}
		l.release()
	}
	err := l.take(ctx)
	if err != nil {
		l.release()
	}
	return l.held, err
}

func (l *advisoryLock) take(ctx context.Context) (err error) {
	if l.conn == nil {
		if l.conn, err = pgx.ConnectConfig(ctx, l.config); err != nil {
			return err
		}
	}
	if _, err := l.conn.Exec(ctx, fmt.Sprintf(beginLock, l.orphanAge.Milliseconds())); err != nil {
		return explainPooler(err)
	}
	if err := l.endOrphan(ctx); err != nil {
		return err
	}
	var ours transactionID
	// The simple protocol leaves no portal open, whose snapshot would hold back VACUUM.
	err = l.conn.QueryRow(ctx, fmt.Sprintf(`SELECT pg_try_advisory_xact_lock(%d), pg_backend_pid(), now()`, l.key),
		pgx.QueryExecModeSimpleProtocol).Scan(&l.held, &ours.pid, &ours.started)
	switch {
	case err != nil:
	case l.held:
		l.holder = ours
	default:
		_, err = l.conn.Exec(ctx, `ROLLBACK`)
	}
	return err
}

// endOrphan ends our earlier transaction, if the server never saw its connection
// die. It ends no other: a twin that is alive keeps its lock.
func (l *advisoryLock) endOrphan(ctx context.Context) error {
	if l.holder.pid == 0 {
		return nil
	}
	_, err := l.conn.Exec(ctx, `SELECT pg_terminate_backend(pid), pg_sleep(0.05) FROM pg_stat_activity WHERE pid = $1 AND xact_start = $2`,
		pgx.QueryExecModeSimpleProtocol, l.holder.pid, l.holder.started)
	return err
}

func (l *advisoryLock) release() {
	if l.conn != nil {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = l.conn.Close(ctx)
	}
	l.conn, l.held = nil, false
}
