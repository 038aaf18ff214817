package engine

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

// Repair says what became of a damaged SQLite file.
type Repair struct {
	Cause      error
	KeptAs     string   // the damaged file's new path
	Incomplete []string // the tables of which rows could not be copied
}

// Check looks for faults that no query may have met yet: a pooler that allows no
// transactions, or damage anywhere in a SQLite file, which Repair then knows of.
// Writers go on meanwhile.
func (d *DB) Check(ctx context.Context) error {
	if _, isFile := d.dialect.(sqliteDialect); !isFile {
		return inTransaction(ctx, d.dialect, nil, func(*Tx) error { return nil })
	}
	err := d.use(ctx, func() error { return d.check(ctx, "quick_check") })
	if errors.Is(err, ErrNoDatabase) {
		return nil
	}
	return err
}

func (d *DB) check(ctx context.Context, pragma string) error {
	var verdict string
	if err := d.pool.QueryRowContext(ctx, "PRAGMA "+pragma+"(1)").Scan(&verdict); err != nil || verdict == "ok" {
		return err
	}
	return fmt.Errorf("%w: %s", errInconsistent, strings.Join(strings.Fields(verdict), " "))
}

// Repair does nothing, and returns nil, unless a SQLite file has been found
// damaged. It then renames the file, and starts a new one with the rows that can
// still be read. Only the daemon that plays may call it. A Repair and an error
// together mean that the file was renamed, and that the copying fell short.
func (d *DB) Repair(ctx context.Context) (*Repair, error) {
	file, isFile := d.dialect.(sqliteDialect)
	if !isFile || !d.suspect.Load() {
		return nil, nil
	}
	if err := d.users.Acquire(ctx, maxConnections); err != nil {
		return nil, err
	}
	defer d.users.Release(maxConnections)

	// Look again through a new connection: another team's daemon may have
	// replaced the file already.
	d.reconnect()
	cause := d.check(ctx, "integrity_check")
	if !isDamage(cause) {
		d.suspect.Store(false)
		return nil, nil
	}
	d.reconnect()
	repair := &Repair{Cause: cause, KeptAs: file.path + time.Now().UTC().Format(".damaged-20060102-150405.000")}
	// The log goes first, since SQLite would delete one that it found beside a new file.
	for _, suffix := range []string{"-wal", "-shm", ""} {
		if err := os.Rename(file.path+suffix, repair.KeptAs+suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s is damaged (%w), and cannot be set aside: %w", d, cause, err)
		}
	}
	d.suspect.Store(false)
	if err := d.openOnce(ctx); err != nil {
		return repair, err
	}
	return repair, d.salvage(ctx, repair)
}

// salvage reads each table from its start up to any damage, and then from its end.
func (d *DB) salvage(ctx context.Context, repair *Repair) error {
	var tables []string
	err := eachRow(ctx, d.pool, `SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT IN ('goose_db_version', 'sqlite_sequence')`, nil,
		func(rows *sql.Rows) error {
			tables = append(tables, "")
			return rows.Scan(&tables[len(tables)-1])
		})
	if err != nil {
		return err
	}
	damaged, err := d.copyTables(ctx, repair.KeptAs, tables, "reverse_unordered_selects(0)")
	if err != nil {
		return err
	}
	repair.Incomplete = damaged
	_, err = d.copyTables(ctx, repair.KeptAs, damaged, "reverse_unordered_selects(1)")
	return err
}

// copyTables returns the tables that it could not read to their end.
func (d *DB) copyTables(ctx context.Context, from string, tables []string, order string) (damaged []string, err error) {
	// With writable_schema, SQLite reads a file that is shorter than its header says.
	old, err := connectSQLite(from, true, order, "writable_schema(1)")
	if err != nil {
		return nil, err
	}
	defer old.Close()
	for _, table := range tables {
		err := inTransaction(ctx, d.dialect, nil, func(tx *Tx) (writeErr error) {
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

func copyRow(ctx context.Context, from *sql.Rows, to *Tx, table string) error {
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
	return to.Run(ctx, fmt.Sprintf("INSERT OR IGNORE INTO %s (%s) VALUES (?%s)", table, strings.Join(columns, ", "), strings.Repeat(", ?", len(columns)-1)), values...)
}
