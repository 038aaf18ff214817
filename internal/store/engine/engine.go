// Package engine is the database itself, SQLite or PostgreSQL: connecting,
// migrating, running SQL that both accept, and the lock that decides which of a
// team's daemons plays. It knows nothing of the game.
package engine

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/pressly/goose/v3"
	"golang.org/x/sync/semaphore"

	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/migrations"
)

var (
	// ErrNewer means that a later release made the database. It is left untouched.
	ErrNewer = errors.New("the database was made by a newer release of cucina")
	// ErrNoTransactions means that a pooler stands in the way of the team's lock.
	ErrNoTransactions = errors.New("DATABASE_URL names a pooler that allows no transactions: set its pool_mode to transaction or session, or connect to PostgreSQL itself")
	// ErrNoDatabase means that a read-only DB found nothing to read.
	ErrNoDatabase = errors.New("no match has been recorded there yet")
)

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
	// versionTableQuery counts the tables called goose_db_version.
	versionTableQuery() string
	// migrate brings the schema up to date, while no other process does.
	migrate(ctx context.Context) error
	// write runs statements in one transaction, in as few round trips as it can.
	write(ctx context.Context, statements []Statement) error
	// begin starts a transaction.
	begin(ctx context.Context, opts *sql.TxOptions) (*Tx, error)
	// rejects reports whether err is about what was written, so that writing
	// the same again cannot help.
	rejects(err error) bool
	// rowsPerInsert is how many rows it takes quickest in one statement.
	rowsPerInsert() int
	// teamLock returns a team's standby lock, not yet taken.
	teamLock(teamID int) teamLock
}

// DB is a database. It is safe for concurrent use.
type DB struct {
	pool     *sql.DB
	dialect  dialect
	readOnly bool

	suspect atomic.Bool         // a SQLite file may be damaged
	users   *semaphore.Weighted // each use takes one, and Repair takes all
	ready   atomic.Bool
	opening *semaphore.Weighted
	writing *semaphore.Weighted // writers take turns here, in order, and not in SQLite's busy loop
}

// New checks the options. It does not touch the database.
func New(opts Options) (*DB, error) {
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
	return &DB{
		pool: db, dialect: dialect, readOnly: opts.ReadOnly,
		users: semaphore.NewWeighted(maxConnections), opening: semaphore.NewWeighted(1), writing: semaphore.NewWeighted(1),
	}, nil
}

// String names the database, without its password.
func (d *DB) String() string { return d.dialect.String() }

// Close ends the DB's connections.
func (d *DB) Close() error { return d.pool.Close() }

// Ready connects and migrates, unless that is done. Every read and write calls
// it, so a database that is down at first is picked up later.
func (d *DB) Ready(ctx context.Context) error {
	return d.use(ctx, func() error { return nil })
}

// use runs work once the database is ready. All reads and writes pass here.
func (d *DB) use(ctx context.Context, work func() error) error {
	if err := d.users.Acquire(ctx, 1); err != nil {
		return err
	}
	defer d.users.Release(1)
	err := d.openOnce(ctx)
	if err == nil {
		err = work()
	}
	if isDamage(err) {
		d.suspect.Store(true)
		return fmt.Errorf("%w (%w)", err, ErrDamaged)
	}
	return err
}

// reconnect drops the idle connections, and has the next use check the schema.
func (d *DB) reconnect() {
	d.ready.Store(false)
	d.pool.SetMaxIdleConns(0)
	d.pool.SetMaxIdleConns(maxIdleConnections)
}

func (d *DB) openOnce(ctx context.Context) error {
	if d.ready.Load() {
		return nil
	}
	if err := d.opening.Acquire(ctx, 1); err != nil {
		return err
	}
	defer d.opening.Release(1)
	if d.ready.Load() {
		return nil
	}
	if err := d.open(ctx); err != nil {
		return fmt.Errorf("open %s: %w", d, err)
	}
	d.ready.Store(true)
	return nil
}

func (d *DB) open(ctx context.Context) error {
	if err := d.dialect.prepare(); err != nil {
		return err
	}
	version, err := d.schemaVersion(ctx)
	switch {
	case err != nil:
		return err
	case version == migrations.Latest:
		return nil
	case version > migrations.Latest:
		return fmt.Errorf("%w (its schema is version %d, and this release knows up to %d): upgrade cucina, or choose another DATABASE_URL or DATA_DIR",
			ErrNewer, version, migrations.Latest)
	case !d.readOnly:
		return d.dialect.migrate(ctx)
	case version == 0:
		return ErrNoDatabase
	}
	return fmt.Errorf("its schema is version %d: start `cucina run` once, to bring it up to %d", version, migrations.Latest)
}

// schemaVersion asks without goose, which would create its table to answer.
func (d *DB) schemaVersion(ctx context.Context) (int, error) {
	var tables, version int
	if err := d.pool.QueryRowContext(ctx, d.dialect.versionTableQuery()).Scan(&tables); err != nil || tables == 0 {
		return 0, err
	}
	err := d.pool.QueryRowContext(ctx, `SELECT COALESCE(MAX(version_id), 0) FROM goose_db_version`).Scan(&version)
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
