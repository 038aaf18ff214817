package store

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

// The records hold prompts, messages and our plans, so they are their owner's alone.
const privateFile, privateFolder = 0o600, 0o700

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
		// An open connection sees neither a spoilt header nor that a repair has replaced the file.
		db.SetConnMaxLifetime(30 * time.Second)
	}
	return db, err
}

func (e sqliteDialect) String() string { return "SQLite database " + e.path }

func (e sqliteDialect) prepare() error {
	if !e.readOnly {
		return e.makePrivate()
	}
	_, err := os.Stat(e.path)
	if errors.Is(err, fs.ErrNotExist) {
		return ErrNoDatabase
	}
	return err
}

// makePrivate creates the file, or closes an existing one to other users. SQLite
// gives its log the file's mode.
func (e sqliteDialect) makePrivate() error {
	if err := os.MkdirAll(filepath.Dir(e.path), privateFolder); err != nil {
		return err
	}
	// An existing file must not be opened: closing it would drop this process's locks on it.
	if file, err := os.OpenFile(e.path, os.O_CREATE|os.O_EXCL, privateFile); err == nil {
		return file.Close()
	}
	for _, suffix := range []string{"", "-wal", "-shm"} {
		if info, err := os.Stat(e.path + suffix); err == nil {
			_ = os.Chmod(e.path+suffix, info.Mode()&privateFile) // only its owner can
		}
	}
	return nil
}

func (sqliteDialect) columnsQuery() string { return `SELECT name FROM pragma_table_info($1)` }

func (sqliteDialect) stored(table string) string { return "main." + table }

func (e sqliteDialect) migrating(ctx context.Context, migrate func(goose.Dialect) error) error {
	lock := flock.New(e.path + ".migrate.lock")
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	// The mode stays with the file. It lets reports read while the daemon writes.
	if _, err := e.db.ExecContext(ctx, `PRAGMA journal_mode = WAL`); err != nil {
		return err
	}
	return migrate(goose.DialectSQLite3)
}

// begin prepares each statement once, since parsing is most of a small write's cost.
func (e sqliteDialect) begin(ctx context.Context, opts *sql.TxOptions) (*transaction, error) {
	// Each statement obeys ctx, and its caller then rolls back. Left to database/sql,
	// the rollback would start in another goroutine, and wait there for the statement.
	tx, err := e.db.BeginTx(context.WithoutCancel(ctx), opts)
	return &transaction{Tx: tx, prepared: map[string]*sql.Stmt{}}, err
}

func (e sqliteDialect) write(ctx context.Context, statements []statement) error {
	return inTransaction(ctx, e, nil, func(tx *transaction) error {
		for _, statement := range statements {
			if err := tx.run(ctx, statement.SQL, statement.Args...); err != nil {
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

func (e sqliteDialect) gameLock(key int64) gameLock {
	return fileLock{flock.New(fmt.Sprintf("%s.game-%x.lock", e.path, key))}
}

// fileLock is released by the kernel when its holder dies.
type fileLock struct{ file *flock.Flock }

func (l fileLock) try(context.Context) (bool, error) {
	if err := os.MkdirAll(filepath.Dir(l.file.Path()), privateFolder); err != nil {
		return false, err
	}
	return l.file.TryLock()
}

func (l fileLock) release() { _ = l.file.Close() }
