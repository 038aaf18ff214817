package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	sqlitelib "modernc.org/sqlite/lib"
)

// ErrDamaged is the cause of every error that a damaged SQLite file brings.
var ErrDamaged = errors.New("the file is damaged: `cucina run` keeps it under another name, and copies what it can read to a new one")

// errInconsistent is what one of SQLite's own checks found.
var errInconsistent = errors.New("integrity check failed")

func isDamage(err error) bool {
	return hasCode(err, sqlitelib.SQLITE_CORRUPT, sqlitelib.SQLITE_NOTADB) || errors.Is(err, errInconsistent) ||
		hasCode(err, sqlitelib.SQLITE_ERROR) && strings.Contains(err.Error(), "unsupported file format")
}

// repairOutcome says what became of a damaged SQLite file.
type repairOutcome struct {
	Cause      error
	KeptAs     string   // the damaged file's new path
	Incomplete []string // the tables of which rows could not be copied
}

// Check looks for faults that no query may have met yet: a pooler that allows no
// transactions, or damage anywhere in a SQLite file, which repair then knows of.
// Writers go on meanwhile.
func (s *Store) Check(ctx context.Context) error {
	if _, isFile := s.dialect.(sqliteDialect); !isFile {
		return inTransaction(ctx, s.dialect, nil, func(*transaction) error { return nil })
	}
	err := s.use(ctx, func() error { return s.check(ctx, "quick_check") })
	if errors.Is(err, ErrNoDatabase) {
		return nil
	}
	return err
}

func (s *Store) check(ctx context.Context, pragma string) error {
	var verdict string
	if err := s.pool.QueryRowContext(ctx, "PRAGMA "+pragma+"(1)").Scan(&verdict); err != nil || verdict == "ok" {
		return err
	}
	return fmt.Errorf("%w: %s", errInconsistent, strings.Join(strings.Fields(verdict), " "))
}

// repair does nothing, and returns nil, unless a SQLite file has been found
// damaged. It then renames the file, and starts a new one with the rows that can
// still be read. Only the daemon that plays may call it. An outcome and an error
// together mean that the file was renamed, and that the copying fell short.
func (s *Store) repair(ctx context.Context) (*repairOutcome, error) {
	file, isFile := s.dialect.(sqliteDialect)
	if !isFile || !s.suspect.Load() {
		return nil, nil
	}
	if err := s.users.Acquire(ctx, maxConnections); err != nil {
		return nil, err
	}
	defer s.users.Release(maxConnections)

	// Look again through a new connection: another team's daemon may have
	// replaced the file already.
	s.reconnect()
	cause := s.check(ctx, "integrity_check")
	if !isDamage(cause) {
		s.suspect.Store(false)
		return nil, nil
	}
	s.reconnect()
	repair := &repairOutcome{Cause: cause, KeptAs: file.path + time.Now().UTC().Format(".damaged-20060102-150405.000")}
	// The log goes first, since SQLite would delete one that it found beside a new file.
	for _, suffix := range []string{"-wal", "-shm", ""} {
		if err := os.Rename(file.path+suffix, repair.KeptAs+suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s is damaged (%w), and cannot be set aside: %w", s, cause, err)
		}
	}
	s.suspect.Store(false)
	if err := s.openOnce(ctx); err != nil {
		return repair, err
	}
	return repair, s.salvage(ctx, repair)
}

// salvage reads each table from its start up to any damage, and then from its end.
func (s *Store) salvage(ctx context.Context, repair *repairOutcome) error {
	var tables []string
	for _, table := range layouts {
		tables = append(tables, table.name)
	}
	damaged, err := s.copyTables(ctx, repair.KeptAs, tables, "reverse_unordered_selects(0)")
	if err != nil {
		return err
	}
	repair.Incomplete = damaged
	_, err = s.copyTables(ctx, repair.KeptAs, damaged, "reverse_unordered_selects(1)")
	return err
}

// copyTables returns the tables that it could not read to their end.
func (s *Store) copyTables(ctx context.Context, from string, tables []string, order string) (damaged []string, err error) {
	// With writable_schema, SQLite reads a file that is shorter than its header says.
	old, err := connectSQLite(from, true, order, "writable_schema(1)")
	if err != nil {
		return nil, err
	}
	defer old.Close()
	for _, table := range tables {
		err := inTransaction(ctx, s.dialect, nil, func(tx *transaction) (writeErr error) {
			readErr := eachRow(ctx, old, "SELECT * FROM "+table, nil, func(rows *sql.Rows) error {
				writeErr = copyRow(ctx, rows, tx, table)
				return writeErr
			})
			if readErr != nil {
				damaged = append(damaged, table)
			}
			return writeErr
		})
		if err != nil {
			return nil, fmt.Errorf("copy %s: %w", table, err)
		}
	}
	return damaged, nil
}

func copyRow(ctx context.Context, from *sql.Rows, to *transaction, table string) error {
	columns, err := from.Columns()
	if err != nil {
		return err
	}
	values := make([]any, len(columns))
	for i := range values {
		values[i] = new(any)
	}
	if err := from.Scan(values...); err != nil {
		return err
	}
	return to.run(ctx, fmt.Sprintf("INSERT OR IGNORE INTO %s (%s) VALUES (?%s)", table, strings.Join(columns, ", "), strings.Repeat(", ?", len(columns)-1)), values...)
}
