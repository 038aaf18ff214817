package engine

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
)

// ErrRejected marks a write that would fail again however long we waited.
var ErrRejected = errors.New("rejected")

// Statement is one write.
type Statement struct {
	Table string // for errors
	SQL   string
	Args  []any
}

// NewStatement makes a Statement. Give text as plain strings, so that it is cleaned.
func NewStatement(table, sql string, args ...any) Statement {
	return Statement{Table: table, SQL: sql, Args: cleanAll(args)}
}

func (s Statement) failed(err error) error { return fmt.Errorf("write to %s: %w", s.Table, err) }

// Select runs a query, and calls scan at each row.
func (d *DB) Select(ctx context.Context, query string, args []any, scan func(*sql.Rows) error) error {
	return d.use(ctx, func() error { return eachRow(ctx, d.pool, query, cleanAll(args), scan) })
}

func eachRow(ctx context.Context, db *sql.DB, query string, args []any, scan func(*sql.Rows) error) error {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// Apply runs statements in one transaction.
func (d *DB) Apply(ctx context.Context, statements []Statement) error {
	err := d.asWriter(ctx, func() error {
		err := d.dialect.write(ctx, statements)
		if d.Rejects(err) {
			return fmt.Errorf("%w: %w", ErrRejected, err)
		}
		return err
	})
	if ctx.Err() != nil {
		d.reconnect() // if this connection died silently, so did the idle ones
	} else if err != nil {
		d.ready.Store(false) // the database that comes back may be an empty one
	}
	return err
}

// Update runs write in a transaction, which is undone if write fails.
func (d *DB) Update(ctx context.Context, write func(*Tx) error) error {
	return d.asWriter(ctx, func() error { return inTransaction(ctx, d.dialect, nil, write) })
}

// View runs read on the database as it stands at one instant.
func (d *DB) View(ctx context.Context, read func(*Tx) error) error {
	return d.use(ctx, func() error {
		return inTransaction(ctx, d.dialect, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead}, read)
	})
}

// Rejects reports whether err is about what was written, so that writing the
// same again cannot help.
func (d *DB) Rejects(err error) bool { return d.dialect.rejects(err) }

// RowsPerInsert is how many rows the database takes quickest in one statement.
func (d *DB) RowsPerInsert() int { return d.dialect.rowsPerInsert() }

// asWriter runs write when the writers before it are done.
func (d *DB) asWriter(ctx context.Context, write func() error) error {
	if d.readOnly {
		return fmt.Errorf("%s is open for reading only", d)
	}
	if err := d.writing.Acquire(ctx, 1); err != nil {
		return err
	}
	defer d.writing.Release(1)
	return d.use(ctx, write)
}

// Tx is a transaction.
type Tx struct {
	*sql.Tx
	prepared map[string]*sql.Stmt // nil if the dialect does not prepare; closed with the transaction
}

// Run runs a statement that returns no rows, and that may be run many times.
func (tx *Tx) Run(ctx context.Context, query string, args ...any) (err error) {
	if tx.prepared == nil {
		_, err = tx.ExecContext(ctx, query, args...)
		return err
	}
	if tx.prepared[query] == nil {
		if tx.prepared[query], err = tx.PrepareContext(ctx, query); err != nil {
			return err
		}
	}
	_, err = tx.prepared[query].ExecContext(ctx, args...)
	return err
}

func inTransaction(ctx context.Context, in dialect, opts *sql.TxOptions, work func(*Tx) error) error {
	tx, err := in.begin(ctx, opts)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after a commit
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// CleanText returns text as it is stored. PostgreSQL takes neither NUL nor
// invalid UTF-8, so each becomes U+FFFD.
func CleanText(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

// cleanAll applies CleanText to the strings among values, in place.
func cleanAll(values []any) []any {
	for i, value := range values {
		if text, ok := value.(string); ok {
			if clean := CleanText(text); clean != text {
				values[i] = clean
			}
		}
	}
	return values
}
