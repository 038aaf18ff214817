// Package store keeps the restaurant's records in SQLite or PostgreSQL, through
// one set of queries. Those who play write through a Journal, so that they
// never wait for the database.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/pressly/goose/v3"

	"github.com/brigata-di-cucina/cucina/internal/config"
	"github.com/brigata-di-cucina/cucina/migrations"
)

var (
	// ErrNewer means that a later release made the database. It is left untouched.
	ErrNewer = errors.New("the database was made by a newer release of cucina")
	// ErrNoDatabase means that a read-only Store found nothing to read.
	ErrNoDatabase = errors.New("no match has been recorded there yet")
	// ErrNotFound means that the database answered, and has no such thing.
	ErrNotFound = errors.New("not found")
)

// Options says which database to use.
type Options struct {
	URL      config.Secret // PostgreSQL; when empty, a SQLite file in Dir
	Dir      string
	ReadOnly bool // never create, migrate or write
}

// engine is what differs between the two databases.
type engine interface {
	// Stringer names the database, without its password.
	fmt.Stringer
	// prepare runs before the first connection.
	prepare() error
	// versionTableQuery counts the tables called goose_db_version.
	versionTableQuery() string
	// migrate brings the schema up to date, while no other process does.
	migrate(ctx context.Context) error
	// rejects reports whether err is about what was written, so that writing
	// the same again cannot help.
	rejects(err error) bool
	// rowsPerInsert is how many rows it takes quickest in one statement.
	rowsPerInsert() int
	// teamLock returns a team's standby lock, not yet taken.
	teamLock(teamID int) teamLock
}

// Store is a database. It is safe for concurrent use.
type Store struct {
	db       *sql.DB
	engine   engine
	readOnly bool

	ready   atomic.Bool
	opening gate
	writing gate // writers take turns here, in order, and not in SQLite's busy loop
	lastID  atomic.Int64
}

// New checks the options. It does not touch the database.
func New(opts Options) (*Store, error) {
	open := openSQLite
	if opts.URL != "" {
		open = openPostgres
	}
	db, engine, err := open(opts)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(6)
	db.SetMaxIdleConns(3)
	return &Store{db: db, engine: engine, readOnly: opts.ReadOnly, opening: newGate(), writing: newGate()}, nil
}

// String names the database, without its password.
func (s *Store) String() string { return s.engine.String() }

// Close ends the Store's connections.
func (s *Store) Close() error { return s.db.Close() }

// Ready connects and migrates, unless that is done. Every read and write calls
// it, so a database that is down at first is picked up later.
func (s *Store) Ready(ctx context.Context) error {
	if s.ready.Load() {
		return nil
	}
	if err := s.opening.enter(ctx); err != nil {
		return err
	}
	defer s.opening.leave()
	if s.ready.Load() {
		return nil
	}
	if err := s.open(ctx); err != nil {
		return fmt.Errorf("open %s: %w", s, err)
	}
	s.ready.Store(true)
	return nil
}

func (s *Store) open(ctx context.Context) error {
	if err := s.engine.prepare(); err != nil {
		return err
	}
	version, err := s.schemaVersion(ctx)
	switch {
	case err != nil:
		return err
	case version == migrations.Latest:
		return nil
	case version > migrations.Latest:
		return fmt.Errorf("%w (its schema is version %d, and this release knows up to %d): upgrade cucina, or choose another DATABASE_URL or DATA_DIR",
			ErrNewer, version, migrations.Latest)
	case !s.readOnly:
		return s.engine.migrate(ctx)
	case version == 0:
		return ErrNoDatabase
	}
	return fmt.Errorf("its schema is version %d: start `cucina run` once, to bring it up to %d", version, migrations.Latest)
}

// schemaVersion asks without goose, which would create its table to answer.
func (s *Store) schemaVersion(ctx context.Context) (int, error) {
	var tables, version int
	if err := s.db.QueryRowContext(ctx, s.engine.versionTableQuery()).Scan(&tables); err != nil || tables == 0 {
		return 0, err
	}
	err := s.db.QueryRowContext(ctx, `SELECT COALESCE(MAX(version_id), 0) FROM goose_db_version`).Scan(&version)
	return version, err
}

func migrateUp(ctx context.Context, db *sql.DB, dialect goose.Dialect, opts ...goose.ProviderOption) error {
	provider, err := goose.NewProvider(dialect, db, migrations.Files, opts...)
	if err != nil {
		return err
	}
	_, err = provider.Up(ctx)
	return err
}

// gate is a mutex that may be held during I/O, because a wait for it ends with
// the waiter's context.
type gate chan struct{}

func newGate() gate { return make(gate, 1) }

func (g gate) enter(ctx context.Context) error {
	select {
	case g <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (g gate) leave() { <-g }
