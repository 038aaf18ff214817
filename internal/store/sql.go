package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
)

// errRejected marks a write that would fail again however long we waited.
var errRejected = errors.New("rejected")

// statement is one write.
type statement struct {
	Table string // for errors
	SQL   string
	Args  []any
}

func (s statement) failed(err error) error { return fmt.Errorf("write to %s: %w", s.Table, err) }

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

// apply writes changes in one transaction.
func (s *Store) apply(ctx context.Context, changes ...*change) error {
	var statements []statement
	for _, c := range changes {
		if c.err != nil {
			return c.err
		}
		statements = append(statements, c.Rows...)
	}
	err := s.asWriter(ctx, func() error {
		err := s.dialect.write(ctx, statements)
		if s.dialect.rejects(err) {
			return fmt.Errorf("%w: %w", errRejected, err)
		}
		return err
	})
	if ctx.Err() != nil {
		s.reconnect() // if this connection died silently, so did the idle ones
	} else if err != nil {
		s.ready.Store(false) // the database that comes back may be an empty one
	}
	return err
}

// update runs write in a transaction, which is undone if write fails.
func (s *Store) update(ctx context.Context, write func(*transaction) error) error {
	return s.asWriter(ctx, func() error { return inTransaction(ctx, s.dialect, nil, write) })
}

// view runs read on the database as it stands at one instant.
func (s *Store) view(ctx context.Context, read func(*transaction) error) error {
	return s.use(ctx, func() error {
		return inTransaction(ctx, s.dialect, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead}, read)
	})
}

// asWriter runs write when the writers before it are done.
func (s *Store) asWriter(ctx context.Context, write func() error) error {
	if s.readOnly {
		return fmt.Errorf("%s is open for reading only", s)
	}
	if err := s.writing.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.writing.Release(1)
	return s.use(ctx, write)
}

// transaction can keep the statements that it has prepared.
type transaction struct {
	*sql.Tx
	prepared map[string]*sql.Stmt // nil if the dialect does not prepare; closed with the transaction
}

// run runs a statement that returns no rows, and that may be run many times.
func (tx *transaction) run(ctx context.Context, query string, args ...any) (err error) {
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

func inTransaction(ctx context.Context, in dialect, opts *sql.TxOptions, work func(*transaction) error) error {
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
