package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

// selectAll runs a query and makes a T of each row. Fields gives the places in
// a T that the row's columns go to.
func selectAll[T any](ctx context.Context, s *Store, fields func(*T) []any, query string, args ...any) ([]T, error) {
	if err := s.Ready(ctx); err != nil {
		return nil, err
	}
	rows, err := s.db.QueryContext(ctx, query, cleanAll(args)...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		var item T
		if err := rows.Scan(fields(&item)...); err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, rows.Err()
}

// selectOne is selectAll for the first row. It gives ErrNotFound if there is none.
func selectOne[T any](ctx context.Context, s *Store, fields func(*T) []any, query string, args ...any) (first T, err error) {
	all, err := selectAll(ctx, s, fields, query, args...)
	if err != nil {
		return first, err
	}
	if len(all) == 0 {
		return first, ErrNotFound
	}
	return all[0], nil
}

// itself is the fields of a query with one column.
func itself[T any](value *T) []any { return []any{value} }

// transact runs write in a transaction, when the writers before it are done.
func (s *Store) transact(ctx context.Context, write func(*sql.Tx) error) error {
	if err := s.Ready(ctx); err != nil {
		return err
	}
	if err := s.writing.enter(ctx); err != nil {
		return err
	}
	defer s.writing.leave()
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after a commit
	if err := write(tx); err != nil {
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

// micros is a time as the *_at columns hold it.
func micros(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMicro()
}

type scanner func(column any) error

func (scan scanner) Scan(column any) error { return scan(column) }

// asTime reads a *_at column.
func asTime(into *time.Time) sql.Scanner {
	return scanner(func(column any) error {
		var us sql.NullInt64
		err := us.Scan(column)
		if us.Int64 != 0 {
			*into = time.UnixMicro(us.Int64).UTC()
		}
		return err
	})
}

// asJSON reads a column of JSON text. An empty one leaves into as it is.
func asJSON(into any) sql.Scanner {
	return scanner(func(column any) error {
		var text sql.NullString
		if err := text.Scan(column); err != nil || text.String == "" {
			return err
		}
		if err := json.Unmarshal([]byte(text.String), into); err != nil {
			return fmt.Errorf("damaged JSON: %w", err)
		}
		return nil
	})
}
