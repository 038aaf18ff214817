// Package store keeps the restaurant's records in SQLite or PostgreSQL. Each row
// is declared once, in tables.go and tables_intel.go. Play writes through a
// Journal, which never waits; the operator reads through a Query; a Lock decides
// which of a game's daemons plays; and a match can be exported to a file.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/pressly/goose/v3"
	"golang.org/x/sync/semaphore"

	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

var (
	// ErrNotFound means that the database answered, and has no such thing.
	ErrNotFound = errors.New("not found")
	// ErrNewer means that a later release made the database. It is left untouched.
	ErrNewer = errors.New("the database was made by a newer release of cucina")
	// ErrNoTransactions means that a pooler stands in the way of the game's lock.
	ErrNoTransactions = errors.New("DATABASE_URL names a pooler that allows no transactions: set its pool_mode to transaction or session, or connect to PostgreSQL itself")
	// ErrNoDatabase means that a read-only Store found nothing to read.
	ErrNoDatabase = errors.New("no match has been recorded there yet")
)

// Unusable reports whether err means that the operator must choose another
// database, since waiting for this one cannot help.
func Unusable(err error) bool { return errors.Is(err, ErrNewer) || errors.Is(err, ErrNoTransactions) }

const maxConnections, maxIdleConnections = 6, 3

// Options says which database to use.
type Options struct {
	URL      config.Secret // PostgreSQL; when empty, a SQLite file in Dir
	Dir      string
	ReadOnly bool // never create, migrate or write
}

// dialect is what differs between the two databases.
type dialect interface {
	// Stringer names the database, without its password.
	fmt.Stringer
	// prepare runs before the first connection.
	prepare() error
	// columnsQuery lists the columns of the table $1, and none if it is missing.
	columnsQuery() string
	// stored names a table in a query that also has a common table expression of that name.
	stored(table string) string
	// migrating calls migrate while no other process does.
	migrating(ctx context.Context, migrate func(goose.Dialect) error) error
	// write runs statements in one transaction, in as few round trips as it can.
	write(ctx context.Context, statements []statement) error
	// begin starts a transaction.
	begin(ctx context.Context, opts *sql.TxOptions) (*transaction, error)
	// rejects reports whether err is about what was written, so that writing
	// the same again cannot help.
	rejects(err error) bool
	// rowsPerInsert is how many rows it takes quickest in one statement.
	rowsPerInsert() int
	// gameLock returns a game's standby lock, not yet taken.
	gameLock(key int64) gameLock
}

// Store is a database with its queries. It is safe for concurrent use.
type Store struct {
	pool     *sql.DB
	dialect  dialect
	readOnly bool
	// asLatest goes before every query. It is empty unless a read-only Store
	// found an earlier schema, and is set before ready is.
	asLatest string

	suspect atomic.Bool         // a SQLite file may be damaged
	users   *semaphore.Weighted // each use takes one, and a repair takes all
	ready   atomic.Bool
	opening *semaphore.Weighted
	writing *semaphore.Weighted // writers take turns here, in order, and not in SQLite's busy loop
}

// New checks the options. It does not touch the database.
func New(opts Options) (*Store, error) {
	open := openSQLite
	if opts.URL != "" {
		open = openPostgres
	}
	db, dialect, err := open(opts)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(maxConnections)
	db.SetMaxIdleConns(maxIdleConnections)
	return &Store{
		pool: db, dialect: dialect, readOnly: opts.ReadOnly,
		users: semaphore.NewWeighted(maxConnections), opening: semaphore.NewWeighted(1), writing: semaphore.NewWeighted(1),
	}, nil
}

// String names the database, without its password.
func (s *Store) String() string { return s.dialect.String() }

// Close ends the Store's connections.
func (s *Store) Close() error { return s.pool.Close() }

// Ready connects and migrates, unless that is done. Every read and write calls
// it, so a database that is down at first is picked up later.
func (s *Store) Ready(ctx context.Context) error {
	return s.use(ctx, func() error { return nil })
}

// use runs work once the database is ready. All reads and writes pass here.
func (s *Store) use(ctx context.Context, work func() error) error {
	if err := s.users.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.users.Release(1)
	err := s.openOnce(ctx)
	if err == nil {
		err = work()
	}
	if isDamage(err) {
		s.suspect.Store(true)
		return fmt.Errorf("%w (%w)", err, ErrDamaged)
	}
	return err
}

// reconnect drops the idle connections, and has the next use check the schema.
func (s *Store) reconnect() {
	s.ready.Store(false)
	s.pool.SetMaxIdleConns(0)
	s.pool.SetMaxIdleConns(maxIdleConnections)
}

func (s *Store) openOnce(ctx context.Context) error {
	if s.ready.Load() {
		return nil
	}
	if err := s.opening.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.opening.Release(1)
	if s.ready.Load() {
		return nil
	}
	if err := s.openSchema(ctx); err != nil {
		return fmt.Errorf("open %s: %w", s, err)
	}
	s.ready.Store(true)
	return nil
}
