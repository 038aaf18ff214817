package engine

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	sqlitelib "modernc.org/sqlite/lib"
)

// FileName is the SQLite database's name in the data folder.
const FileName = "cucina.db"

type sqliteDialect struct {
	db       *sql.DB
	path     string
	readOnly bool
}

func openSQLite(opts Options) (*sql.DB, dialect, error) {
	if opts.Dir == "" {
		return nil, nil, errors.New("no database: set DATA_DIR or DATABASE_URL")
	}
	path, err := filepath.Abs(filepath.Join(opts.Dir, FileName))
	if err != nil {
		return nil, nil, err
	}
	db, err := connectSQLite(path, opts.ReadOnly)
	return db, sqliteDialect{db: db, path: path, readOnly: opts.ReadOnly}, err
}

func connectSQLite(path string, readOnly bool, pragmas ...string) (*sql.DB, error) {
	// With a write-ahead log, synchronous(NORMAL) loses nothing to kill -9. Each
	// connection has a page cache of its own, on top of the kernel's, so it is small.
	params := url.Values{"_pragma": append(pragmas, "busy_timeout(2000)", "synchronous(NORMAL)", "cache_size(-512)", "journal_size_limit(8388608)")}
	if readOnly {
		params.Set("mode", "ro")
	} else {
		params.Set("_txlock", "immediate")
	}
	dsn := url.URL{Scheme: "file", Path: path, RawQuery: params.Encode()}
	db, err := sql.Open("sqlite", dsn.String())
	if err == nil {
		// An open connection sees neither a spoilt header nor that Repair has replaced the file.
		db.SetConnMaxLifetime(30 * time.Second)
	}
	return db, err
}

func (e sqliteDialect) String() string { return "SQLite database " + e.path }

func (e sqliteDialect) prepare() error {
	if !e.readOnly {
		return os.MkdirAll(filepath.Dir(e.path), 0o750)
	}
	_, err := os.Stat(e.path)
	if errors.Is(err, fs.ErrNotExist) {
		return ErrNoDatabase
	}
	return err
}

func (sqliteDialect) versionTableQuery() string {
	return `SELECT COUNT(*) FROM sqlite_master WHERE name = 'goose_db_version'`
}

func (e sqliteDialect) migrate(ctx context.Context) error {
	lock := flock.New(e.path + ".migrate.lock")
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	// The mode stays with the file. It lets reports read while the daemon writes.
	if _, err := e.db.ExecContext(ctx, `PRAGMA journal_mode = WAL`); err != nil {
		return err
	}
	return migrateUp(ctx, e.db, goose.DialectSQLite3)
}

// begin prepares each statement once, since parsing is most of a small write's cost.
func (e sqliteDialect) begin(ctx context.Context, opts *sql.TxOptions) (*Tx, error) {
	tx, err := e.db.BeginTx(ctx, opts)
	return &Tx{Tx: tx, prepared: map[string]*sql.Stmt{}}, err
}

func (e sqliteDialect) write(ctx context.Context, statements []Statement) error {
	return inTransaction(ctx, e, nil, func(tx *Tx) error {
		for _, statement := range statements {
			if err := tx.Run(ctx, statement.SQL, statement.Args...); err != nil {
				return statement.failed(err)
			}
		}
		return nil
	})
}

func (sqliteDialect) rejects(err error) bool {
	return hasCode(err, sqlitelib.SQLITE_ERROR, sqlitelib.SQLITE_CONSTRAINT, sqlitelib.SQLITE_MISMATCH, sqlitelib.SQLITE_TOOBIG) && !isDamage(err)
}

func hasCode(err error, codes ...int) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && slices.Contains(codes, failure.Code()&0xff) // the rest is an extended code
}

func (sqliteDialect) rowsPerInsert() int { return 1 }

func (e sqliteDialect) teamLock(teamID int) teamLock {
	return fileLock{flock.New(fmt.Sprintf("%s.team-%d.lock", e.path, teamID))}
}

// fileLock is released by the kernel when its holder dies.
type fileLock struct{ file *flock.Flock }

func (l fileLock) try(context.Context) (bool, error) {
	if err := os.MkdirAll(filepath.Dir(l.file.Path()), 0o750); err != nil {
		return false, err
	}
	return l.file.TryLock()
}

func (l fileLock) release() { _ = l.file.Close() }
